// The words above the editor: the welcome, or a step of the tutorial.

import { content } from "../content.ts";
import { button, element, make } from "../dom.ts";
import { manualLink } from "../manual.ts";
import { markdown } from "../markdown.ts";
import type { Work } from "../work/work.ts";

export function showGuide(work: Work): void {
  const steps = [content.welcome, ...content.steps];
  const at = steps.findIndex((step) => step.id === work.project.origin);
  element("guide").hidden = at < 0;
  if (at < 0) return;
  const go = (words: string, to: number) => (steps[to] ? [button(words, () => work.openSample(steps[to]))] : []);
  const onward = go(at === 0 ? "Start the tutorial" : "Next", at + 1);
  for (const next of onward) next.className = "primary";
  element("guide-title").textContent = steps[at].title;
  element("guide-buttons").replaceChildren(...go("Back", at - 1), ...onward);
  const end = at === steps.length - 1 ? [make("p", "That is the whole tutorial. Examples has more to take apart, and Help has the manual.")] : [];
  element("guide-text").replaceChildren(markdown(steps[at].text, manualLink), ...end);
  element("guide-text").scrollTop = 0;
}
