// The editor's questions about the file that it shows.

import type { EditorView } from "@codemirror/view";
import type { Engine } from "../engine/engine.ts";
import type { Questions } from "../engine/protocol.ts";

type AboutFile = "colours" | "complete" | "hover" | "signature" | "definition" | "format";

/** Gives nothing if the text has changed meanwhile. Nor after a crash, of which the next check tells. */
export type Ask = <Name extends AboutFile>(view: EditorView, name: Name, at?: number) => Promise<Questions[Name][1] | undefined>;

export function asker(engine: Engine, file: string): Ask {
  return async (view, name, at = 0) => {
    const { doc } = view.state;
    const answer = await engine.ask(name, { file, at }).catch(() => undefined);
    return view.state.doc === doc ? answer : undefined;
  };
}
