// The tabs of the project's files, and adding, renaming and deleting one.

import { askFor, attachMenu, button, element, make, menuItem } from "../dom.ts";
import type { Editor } from "../editor/editor.ts";
import { MOST_FILES, faultInName } from "../work/project.ts";
import type { Work } from "../work/work.ts";

export class FileTabs {
  private drawn = "";

  constructor(
    private work: Work,
    private editor: Editor,
  ) {
    work.on("change", () => this.draw());
    editor.onShow(() => this.draw());
    attachMenu("files", () => this.menu());
  }

  private draw(): void {
    const { work, editor } = this;
    const names = work.project.files.map(({ name }) => name);
    const stamp = JSON.stringify([names, editor.file]);
    if (stamp === this.drawn) return;
    this.drawn = stamp;
    const tabs = names.map((name) => Object.assign(button(name, () => editor.show(name)), { ariaPressed: String(name === editor.file) }));
    const foreign = work.file(editor.file) ? [] : [Object.assign(make("button", `${editor.file} (to read only)`), { ariaPressed: "true" })];
    element("tabs").replaceChildren(...tabs, ...foreign);
    element("tabs").querySelector('[aria-pressed="true"]')?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  private menu(): Node[] {
    const { files } = this.work.project;
    const shown = this.work.file(this.editor.file)?.name;
    return [
      ...(files.length < MOST_FILES ? [menuItem("New file…", "", () => this.askForName("New file"))] : []),
      ...(shown ? [menuItem(`Rename ${shown}…`, "", () => this.askForName("Rename the file", shown))] : []),
      ...(shown && files.length > 1 ? [menuItem(`Delete ${shown}`, "", () => this.remove(shown))] : []),
    ];
  }

  private askForName(title: string, old?: string): void {
    askFor(title, "Its name, such as guards.bhv or bhv.toml", old ?? "", (typed) => {
      const { files } = this.work.project;
      const name = typed.includes(".") ? typed : `${typed}.bhv`;
      const fault = faultInName(name, files.filter((file) => file.name !== old));
      if (fault) return fault;
      if (old) this.work.changeFile(old, { name });
      else this.work.change({ files: [...files, { name, text: "" }] });
      this.editor.show(name);
      return undefined;
    });
  }

  private remove(name: string): void {
    if (!confirm(`Delete ${name} for ever?`)) return;
    this.work.change({ files: this.work.project.files.filter((file) => file.name !== name) });
    this.editor.showFirst();
  }
}
