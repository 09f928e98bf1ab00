// Suggestions as the author types.

import { type Completion, type CompletionSource, autocompletion, pickedCompletion, snippet } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { make } from "../dom.ts";
import type { Suggestion } from "../engine/protocol.ts";
import { markdown } from "../markdown.ts";
import type { Ask } from "./asking.ts";

const WORD = /^@?[\p{L}\p{N}_]*$/u;

/** CodeMirror wants braces round every place to fill in, and takes them in the order of their numbers. */
function template(textMate: string): string {
  return textMate.replace(/\$(\d+)/g, "$${$1}").replaceAll("${0", "${99");
}

function option(suggestion: Suggestion, rank: number): Completion {
  const { label, filter, kind, detail, note, doc, text, use } = suggestion;
  return {
    label: filter ?? label,
    displayLabel: filter ? label : undefined,
    type: kind,
    detail: note ?? undefined,
    boost: Math.max(-99, -rank),
    info: detail || doc ? () => make("div.tip", ...(detail ? [make("pre", detail)] : []), markdown(doc ?? "")) : undefined,
    apply(view, completion, wordFrom, wordTo) {
      const used = view.state.changes(use ?? []);
      view.dispatch({ changes: used, userEvent: "input.complete" });
      const [from, to] = [used.mapPos(wordFrom, 1), used.mapPos(wordTo, 1)];
      if (suggestion.snippet) return snippet(template(suggestion.snippet))(view, completion, from, to);
      const selection = { anchor: from + text.length };
      view.dispatch({ changes: { from, to, insert: text }, selection, userEvent: "input.complete", annotations: pickedCompletion.of(completion) });
    },
  };
}

export function completion(ask: Ask): Extension {
  const source: CompletionSource = async (context) => {
    const isWanted = context.explicit || context.matchBefore(/(@|[\p{L}_][\p{L}\p{N}_]*\.?)$/u);
    const found = isWanted && context.view && (await ask(context.view, "complete", context.pos));
    if (!found) return null;
    return { from: found.word.from, options: found.items.map(option), validFor: found.isCut ? undefined : WORD };
  };
  return autocompletion({ override: [source] });
}
