// What any editor does, with no help from the compiler.

import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentService, indentUnit } from "@codemirror/language";
import { lintGutter } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { isSource, plainText } from "../work/project.ts";

/** As the line before, and a step more after an opening bracket or less before a closing one. */
const indentation = indentService.of((context, at) => {
  const line = context.lineAt(at);
  const isBreak = context.simulatedBreak === line.from;
  let before = line.from === 0 ? undefined : context.lineAt(isBreak ? line.from : line.from - 1, -1);
  while (before && before.from > 0 && !before.text.trim()) before = context.lineAt(before.from - 1, -1);
  if (!before) return 0;
  const opens = /[{([]\s*(\/\/.*)?$/.test(before.text);
  const closes = /^\s*[})\]]/.test(context.textAfterPos(line.from));
  return Math.max(0, context.lineIndent(before.from, -1) + (Number(opens) - Number(closes)) * context.unit);
});

export function typing(file: string): Extension {
  const language = {
    commentTokens: { line: isSource(file) ? "//" : "#" },
    closeBrackets: { brackets: ["(", "[", "{", '"'] },
    indentOnInput: /^\s*[})\]]$/,
  };
  return [
    EditorState.languageData.of(() => [language]),
    EditorView.contentAttributes.of({ "aria-label": `The text of ${file}` }),
    EditorView.clipboardInputFilter.of(plainText),
    EditorView.lineWrapping,
    lintGutter(),
    lineNumbers(),
    highlightActiveLine(),
    highlightSpecialChars(),
    history(),
    indentUnit.of("    "),
    indentation,
    indentOnInput(),
    bracketMatching(),
    closeBrackets(),
    keymap.of([{ key: "Tab", run: acceptCompletion }, indentWithTab, ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
  ];
}
