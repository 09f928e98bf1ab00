// The replay page's helpers, and a few more. Nothing here takes markup.

import { button, byId, make, prose } from "../../sandbox/replay/page/dom.js";

export { button, byId, link, make, prose } from "../../sandbox/replay/page/dom.js";

export function element(id: string): HTMLElement {
  return byId(id, HTMLElement);
}

export function onClick(id: string, act: () => unknown): void {
  element(id).addEventListener("click", () => void act());
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** Calls `act` once things have been quiet for so many milliseconds. */
export function whenQuiet(milliseconds: number, act: () => unknown): () => void {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = window.setTimeout(act, milliseconds);
  };
}

/** A bar across the page, which stays until it is closed or another of its topic comes. With no words, it goes. */
export function notify(topic: string, words = ""): void {
  document.getElementById(`notice-${topic}`)?.remove();
  if (!words) return;
  const close = Object.assign(button("×", () => notify(topic)), { ariaLabel: "Close the message" });
  element("notices").append(Object.assign(make("p", prose(words), close), { id: `notice-${topic}` }));
}

export function showDialog(title: string, ...children: (Node | string)[]): HTMLDialogElement {
  const dialog = byId("dialog", HTMLDialogElement);
  element("dialog-title").textContent = title;
  element("dialog-body").replaceChildren(...children);
  if (!dialog.open) dialog.showModal();
  element("dialog-body").scrollTop = 0;
  return dialog;
}

/** Asks for a line of text. `take` gives the reason if it will not do. */
export function askFor(title: string, label: string, value: string, take: (text: string) => string | undefined): void {
  const input = Object.assign(document.createElement("input"), { value, required: true, spellcheck: false });
  const complaint = Object.assign(make("p.bad"), { role: "alert" });
  const form = make("form.asking", make("label", label, input), complaint, make("button.primary", "OK"));
  const dialog = showDialog(title, form);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const reason = take(input.value.trim());
    if (reason) complaint.replaceChildren(prose(reason));
    else dialog.close();
  });
  input.focus();
  input.select();
}

/** The button opens a menu below it, which is filled afresh each time. */
export function attachMenu(id: string, fill: () => Node[]): void {
  const opener = byId(id, HTMLButtonElement);
  const menu = Object.assign(make("div.menu"), { popover: "auto", id: `${id}-menu` });
  opener.after(menu);
  opener.popoverTargetElement = menu;
  menu.addEventListener("beforetoggle", () => {
    if (menu.matches(":popover-open")) return;
    const { left, bottom } = opener.getBoundingClientRect();
    menu.style.setProperty("--left", `${left}px`);
    menu.style.setProperty("--top", `${bottom + 4}px`);
    menu.replaceChildren(...fill());
  });
  menu.addEventListener("click", (event) => {
    if (event.target instanceof Element && event.target.closest("button")) menu.hidePopover();
  });
}

export function menuItem(title: string, about: string, act: () => unknown): HTMLElement {
  const item = make("button.item", make("b", title), ...(about ? [make("span.quiet", prose(about))] : []));
  item.addEventListener("click", () => void act());
  return item;
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
