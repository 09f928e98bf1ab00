// The editor, which shows one file at a time: the project's own, or one of the standard library's to read.

import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { element, notify } from "../dom.ts";
import type { Engine } from "../engine/engine.ts";
import type { Range } from "../engine/protocol.ts";
import { showPane } from "../panes/layout.ts";
import { isSource } from "../work/project.ts";
import type { Work } from "../work/work.ts";
import { type Ask, asker } from "./asking.ts";
import { colours } from "./colours.ts";
import { completion } from "./completion.ts";
import { hover, optionHint } from "./tips.ts";
import { typing } from "./typing.ts";

export class Editor {
  readonly view = new EditorView({ parent: element("editor") });
  /** The name of the one that is shown. */
  file = "";
  /** Those of the other files, with what can be undone in them. */
  private states = new Map<string, EditorState>();
  private events = new EventTarget();

  constructor(
    private work: Work,
    private engine: Engine,
  ) {
    work.on("open", () => {
      this.states.clear();
      this.file = "";
      this.showFirst();
    });
    this.keepCursorInSight();
  }

  /** The list of errors takes its room from the editor, and must not cover the line that is being typed. */
  private keepCursorInSight(): void {
    const { view } = this;
    let height = 0;
    new ResizeObserver(() => {
      const { head } = view.state.selection.main;
      const depth = view.lineBlockAt(head).top - view.scrollDOM.scrollTop;
      if (view.hasFocus && depth >= 0 && depth < height) view.dispatch({ effects: EditorView.scrollIntoView(head) });
      height = view.scrollDOM.clientHeight;
    }).observe(view.scrollDOM);
  }

  onShow(act: () => unknown): void {
    this.events.addEventListener("show", () => void act());
  }

  showFirst(): void {
    const { files } = this.work.project;
    this.show((files.find(({ name }) => name === "main.bhv") ?? files.find(({ name }) => isSource(name)) ?? files[0]).name);
  }

  /** `text` is for a file that is not the project's. */
  show(file: string, text = this.work.file(file)?.text ?? ""): void {
    if (file === this.file) return;
    this.states.set(this.file, this.view.state);
    const kept = this.states.get(file);
    this.file = file;
    this.view.setState(kept?.doc.toString() === text ? kept : EditorState.create({ doc: text, extensions: this.extensions(file) }));
    this.view.dispatch({ effects: EditorView.scrollIntoView(this.view.state.selection.main.head, { y: "center" }) });
    element("hint").replaceChildren();
    this.events.dispatchEvent(new Event("show"));
  }

  /** Selects a range, or else a line. */
  async reveal(file: string, place: Range | { line: number }): Promise<void> {
    const text = this.work.file(file)?.text ?? (await this.engine.ask("source", { file }).catch(() => null));
    if (text === null) return;
    // A library's file has another name in the compiler than in the project.
    const own = this.work.file(file) ?? this.work.project.files.find((other) => other.text === text);
    this.show(own?.name ?? file, text);
    showPane("write");
    const { doc } = this.view.state;
    const { from, to } = "from" in place ? place : doc.line(Math.max(1, Math.min(place.line, doc.lines)));
    const selection = { anchor: Math.min(to, doc.length), head: Math.min(from, doc.length) };
    this.view.dispatch({ selection, effects: EditorView.scrollIntoView(selection.head, { y: "center" }) });
    this.view.focus();
  }

  async tidy(): Promise<void> {
    if (this.view.state.readOnly || !isSource(this.file)) return;
    const changes = await asker(this.engine, this.file)(this.view, "format");
    notify("tidy", changes === null ? "This file cannot be tidied until its errors are mended." : "");
    if (changes) this.view.dispatch({ changes, userEvent: "format" });
  }

  private extensions(file: string): Extension {
    const keep = EditorView.updateListener.of(({ docChanged, state }) => docChanged && this.work.changeFile(file, { text: state.doc.toString() }));
    const any = [typing(file), this.work.file(file) ? keep : EditorState.readOnly.of(true)];
    if (!isSource(file)) return any;
    const ask = asker(this.engine, file);
    return [this.shortcuts(ask), any, colours(ask), completion(ask), hover(ask), optionHint(ask)];
  }

  private shortcuts(ask: Ask): Extension {
    const follow = (at: number) => {
      void ask(this.view, "definition", at).then((place) => place && this.reveal(place.file, place));
      return true;
    };
    const tidy = () => {
      void this.tidy();
      return true;
    };
    return [
      keymap.of([
        { key: "F12", run: (view) => follow(view.state.selection.main.head) },
        { key: "Shift-Alt-f", run: tidy },
      ]),
      EditorView.domEventHandlers({
        mousedown: (event, view) => (event.ctrlKey || event.metaKey) && event.button === 0 && follow(view.posAtCoords(event, false)),
      }),
    ];
  }
}
