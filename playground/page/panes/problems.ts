// Errors and warnings: marked in the text, and listed below it.

import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { button, byId, count, element, link, make, notify, prose, showDialog, whenQuiet } from "../dom.ts";
import type { Editor } from "../editor/editor.ts";
import { type Engine, excuse } from "../engine/engine.ts";
import type { Place, Problem } from "../engine/protocol.ts";
import { markdown } from "../markdown.ts";
import type { ProjectFile } from "../work/project.ts";
import type { Work } from "../work/work.ts";

/** In milliseconds: how long after the last key the text is checked. */
const PAUSE = 350;

function sentence(words: string): string {
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export class Problems {
  onLanguages: (languages: string[]) => void = () => {};
  private problems: Problem[] = [];
  /** The files that those are of. */
  private checked: readonly ProjectFile[] | undefined;

  constructor(
    private work: Work,
    private engine: Engine,
    private editor: Editor,
  ) {
    work.on("open", () => {
      this.tell("", "Checking…", []);
      return this.check();
    });
    work.on("change", whenQuiet(PAUSE, () => this.check()));
    editor.onShow(() => this.mark());
  }

  private get isCurrent(): boolean {
    return this.checked === this.work.project.files;
  }

  private async check(): Promise<void> {
    const { files } = this.work.project;
    try {
      const { problems, languages } = await this.engine.ask("check", {});
      if (files !== this.work.project.files) return;
      this.problems = problems;
      this.checked = files;
      notify("check");
      this.onLanguages(languages);
      this.list();
      this.mark();
    } catch (error) {
      this.tell("error", "Not checked", []);
      notify("check", excuse("Checking", error));
    }
  }

  private tell(mood: string, words: string, rows: Node[]): void {
    Object.assign(element("verdict"), { className: mood, textContent: words });
    element("problems").replaceChildren(...rows);
  }

  private list(): void {
    const errors = this.problems.filter(({ severity }) => severity === "error").length;
    const warnings = this.problems.length - errors;
    const words = [errors && count(errors, "error"), warnings && count(warnings, "warning")].filter(Boolean).join(", ");
    this.tell(this.problems[0]?.severity ?? "good", words || "No errors", this.problems.map((problem) => this.row(problem)));
  }

  private mark(): void {
    if (!this.isCurrent) return;
    const { view, file } = this.editor;
    const diagnostic = (problem: Problem): Diagnostic => ({
      from: Math.min(problem.place.from, view.state.doc.length),
      to: Math.min(problem.place.to, view.state.doc.length),
      severity: problem.severity,
      message: problem.message,
      renderMessage: () => make("div.tip", ...this.words(problem)),
    });
    view.dispatch(setDiagnostics(view.state, this.problems.filter(({ place }) => place.file === file).map(diagnostic)));
  }

  row(problem: Problem): HTMLElement {
    return make(`div.problem.${problem.severity}`, this.placeLink(problem.place), make("div", ...this.words(problem)));
  }

  private placeLink(place: Place): HTMLElement {
    const { files } = this.work.project;
    const isOnlyFile = files.length === 1 && files[0].name === place.file;
    return link(isOnlyFile ? `Line ${place.line}` : `${place.file}:${place.line}`, () => {
      byId("dialog", HTMLDialogElement).close();
      void this.editor.reveal(place.file, place);
    });
  }

  private words(problem: Problem): Node[] {
    const { message, help, labels, fix, code, place } = problem;
    const buttons = make("div.row");
    if (fix && this.work.file(place.file)) {
      const mend = button("", () => this.fix(problem));
      mend.append(prose(sentence(fix.title)));
      mend.className = "fix";
      buttons.append(mend);
    }
    if (code) buttons.append(link(`More about ${code}`, () => void this.explain(code)));
    return [
      make("p", prose(sentence(message))),
      ...labels.map((label) => make("p.quiet", this.placeLink(label.place), ": ", prose(label.text))),
      ...(help ? [make("p.quiet", prose(help))] : []),
      buttons,
    ];
  }

  private fix(problem: Problem): void {
    // Its offsets are of the text as it was checked.
    if (!problem.fix || !this.isCurrent || !this.problems.includes(problem)) return;
    this.editor.show(problem.place.file);
    this.editor.view.dispatch({ changes: problem.fix.changes, userEvent: "input.fix" });
    this.editor.view.focus();
  }

  private async explain(code: string): Promise<void> {
    const [title, ...rest] = ((await this.engine.ask("explain", { code }).catch(() => null)) ?? code).split("\n");
    showDialog(title.replaceAll("`", ""), make("div.page", markdown(rest.join("\n"))));
  }
}
