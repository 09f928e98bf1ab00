// The pages of the manual that come with the playground.

import { content } from "./content.ts";
import { link, make, menuItem, showDialog } from "./dom.ts";
import { markdown } from "./markdown.ts";

function titleOf(page: string): string {
  return /^# (.*)/m.exec(content.manual[page])?.[1].replaceAll("`", "") ?? page;
}

function anchorOf(heading: string): string {
  return heading.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-");
}

/** For Markdown on the page `from`. */
export function manualLink(target: string, words: string, from = ""): HTMLElement | undefined {
  const [file, anchor] = target.split("#");
  const page = file || from;
  return Object.hasOwn(content.manual, page) ? link(words, () => showManual(page, anchor)) : undefined;
}

function showManual(page: string, anchor?: string): void {
  const text = markdown(content.manual[page].replace(/^# .*/, ""), (target, words) => manualLink(target, words, page));
  showDialog(titleOf(page), make("div.page", text));
  [...text.querySelectorAll("h3, h4")].find((heading) => anchorOf(heading.textContent) === anchor)?.scrollIntoView();
}

export function helpMenu(): Node[] {
  const licences = () => showDialog("Licences", make("div.page", make("pre.licences", content.licences)));
  return [
    ...content.helpPages.map((page) => menuItem(titleOf(page), "", () => showManual(page))),
    make("hr"),
    menuItem("Licences", `bhv ${content.version}`, licences),
  ];
}
