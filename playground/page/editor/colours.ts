// Highlighting. Until the compiler has answered, the old colours move with the text.

import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin } from "@codemirror/view";
import type { Ask } from "./asking.ts";

const recolour = StateEffect.define<DecorationSet>();

const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, changes }) => effects.find((effect) => effect.is(recolour))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export function colours(ask: Ask): Extension {
  const painter = ViewPlugin.define((view) => {
    let isAsking = false;
    let isShown = true;
    // One question at a time, however fast the typing.
    const paint = async () => {
      if (isAsking) return;
      isAsking = true;
      const { doc } = view.state;
      const tokens = await ask(view, "colours");
      isAsking = false;
      if (!isShown) return;
      if (view.state.doc !== doc) void paint();
      if (!tokens) return;
      const ranges = tokens.map(([from, to, kind]) => Decoration.mark({ class: `token-${kind}` }).range(from, to));
      view.dispatch({ effects: recolour.of(Decoration.set(ranges)) });
    };
    void paint();
    return { update: ({ docChanged }) => docChanged && void paint(), destroy: () => (isShown = false) };
  });
  return [marks, painter];
}
