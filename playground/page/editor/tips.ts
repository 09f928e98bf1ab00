// What the word under the pointer is, and which option the cursor is at.

import type { Extension } from "@codemirror/state";
import { EditorView, hoverTooltip } from "@codemirror/view";
import { element, make, prose, whenQuiet } from "../dom.ts";
import { markdown } from "../markdown.ts";
import type { Ask } from "./asking.ts";

export function hover(ask: Ask): Extension {
  return hoverTooltip(
    async (view, at) => {
      const found = await ask(view, "hover", at);
      if (!found) return null;
      return { pos: found.word.from, end: found.word.to, create: () => ({ dom: make("div.tip", markdown(found.markdown)) }) };
    },
    { hideOnChange: true },
  );
}

/** It goes in the line below the editor, where it covers nothing. */
export function optionHint(ask: Ask): Extension {
  let shown: EditorView;
  const show = whenQuiet(150, async () => {
    const found = await ask(shown, "signature", shown.state.selection.main.head);
    element("hint").replaceChildren(...(found ? [make("code", found.option), " ", prose(found.doc ?? "")] : []));
  });
  return EditorView.updateListener.of(({ view, docChanged, selectionSet }) => {
    shown = view;
    if (docChanged || selectionSet) show();
  });
}
