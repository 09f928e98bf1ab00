// Which pane is in front, and how the width is shared. On a wide screen the editor is always shown.

import { element, onClick } from "../dom.ts";

const PANES = ["write", "world", "tests"] as const;
type Pane = (typeof PANES)[number];

/** In percent of the width. */
const [NARROWEST, WIDEST] = [20, 75];

/** As in `page.css`. */
const isNarrow = matchMedia("(max-width: 900px)");

export function showPane(wanted: Pane): void {
  if (wanted === "write" && !isNarrow.matches) return;
  document.body.dataset.pane = wanted;
  for (const pane of PANES) element(`show-${pane}`).ariaPressed = String(pane === wanted);
}

export function layOut(): void {
  for (const pane of PANES) onClick(`show-${pane}`, () => showPane(pane));
  const begin = () => showPane(isNarrow.matches ? "write" : "world");
  isNarrow.addEventListener("change", begin);
  begin();

  const divider = element("divider");
  const moveTo = (percent: number) => {
    divider.ariaValueNow = Math.min(WIDEST, Math.max(NARROWEST, percent)).toFixed(1);
    document.body.style.setProperty("--split", `${divider.ariaValueNow}%`);
  };
  divider.addEventListener("pointerdown", (event) => divider.setPointerCapture(event.pointerId));
  divider.addEventListener("pointermove", (event) => divider.hasPointerCapture(event.pointerId) && moveTo((100 * event.clientX) / innerWidth));
  divider.addEventListener("keydown", ({ key }) => moveTo(Number(divider.ariaValueNow) + ({ ArrowLeft: -2, ArrowRight: 2 }[key] ?? 0)));

  const dark = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => (document.documentElement.dataset.theme = dark.matches ? "dark" : "light");
  dark.addEventListener("change", follow);
  follow();
}
