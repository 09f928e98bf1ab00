// Files from the author's machine, dropped or chosen: sources, a project's folder, or a zip of one.

import { byId, element, notify } from "../dom.ts";
import { type Engine, excuse } from "../engine/engine.ts";
import { type Found, TOO_LARGE, dropped, found, unzipped } from "./finding.ts";
import { MOST_FILES, type Project, type ProjectFile, faultInName, isHidden, isSource } from "./project.ts";
import type { Work } from "./work.ts";

/** In bytes, of all the files together. */
const LARGEST_PROJECT = 8 << 20;

function isSettings(path: string): boolean {
  return /(^|\/)bhv\.toml$/i.test(path);
}

function stem(path: string): string {
  return path.replace(/\.[^.]*$/, "");
}

export class Opening {
  constructor(
    private work: Work,
    private engine: Engine,
  ) {
    for (const id of ["choose-files", "choose-folder"]) {
      const input = byId(id, HTMLInputElement);
      input.addEventListener("change", () => {
        const files = [...(input.files ?? [])].map((file) => found(file.webkitRelativePath || file.name, file));
        input.value = "";
        void this.open(async () => files);
      });
    }
    this.listenForDrops();
  }

  showTarget(): void {
    element("drop").hidden = false;
  }

  private listenForDrops(): void {
    const target = element("drop");
    const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
    addEventListener("dragenter", (event) => hasFiles(event) && this.showTarget());
    addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
    for (const end of ["dragleave", "pointermove"]) target.addEventListener(end, () => (target.hidden = true));
    const drop = (event: DragEvent) => {
      target.hidden = true;
      if (!event.dataTransfer || !hasFiles(event)) return;
      // The editor would paste the file's bytes.
      event.stopPropagation();
      event.preventDefault();
      const dropping = dropped(event.dataTransfer);
      void this.open(() => dropping);
    };
    addEventListener("drop", drop, { capture: true });
  }

  private async open(find: () => Promise<Found[]>): Promise<void> {
    try {
      const doubts: string[] = [];
      this.work.begin(await this.projectOf(await find(), doubts));
      notify("opening", doubts.slice(0, 5).join(" "));
    } catch (error) {
      const unread = "The browser would not read that. Try My work → Open files, or Open a folder.";
      notify("opening", error instanceof DOMException ? unread : excuse("Opening", error));
    }
  }

  private async projectOf(given: Found[], doubts: string[]): Promise<Project> {
    const zip = given.length === 1 && /\.zip$/i.test(given[0].path) ? given[0] : undefined;
    let all = zip ? await unzipped(zip) : given;
    // Notepad adds `.txt` to a name without showing it.
    all = all.map((file) => ({ ...file, path: file.path.replace(/(\.bhv|\.toml)\.txt$/i, "$1") }));
    const top = all[0]?.path.split("/")[0];
    const isFolder = all.every(({ path }) => path.startsWith(`${top}/`));
    if (isFolder) all = all.map((file) => ({ ...file, path: file.path.slice(top.length + 1) }));
    all = all.filter(({ path }) => !isHidden(path)).sort((a, b) => (a.path < b.path ? -1 : 1));

    const sources = all.filter(({ path }) => isSource(path));
    if (sources.length === 0) {
      const what = given.length === 1 && !zip ? `\`${given[0].path}\` is not a \`.bhv\` file.` : "There is no `.bhv` file in that.";
      throw new Error(`${what} The playground opens \`.bhv\` files, a project's folder, or a zip of one.`);
    }
    const files: ProjectFile[] = [];
    let size = 0;
    const take = async (wanted: Found[]) => {
      size += wanted.reduce((sum, file) => sum + file.size, 0);
      if (size > LARGEST_PROJECT || files.length + wanted.length > MOST_FILES) throw new Error(TOO_LARGE);
      for (const { path: name, read } of wanted) {
        const fault = faultInName(name, files);
        if (fault) throw new Error(`\`${name}\` cannot be opened. ${fault}`);
        const { text, doubt } = await this.engine.ask("decode", { name, bytes: [...(await read())] });
        files.push({ name, text });
        if (doubt) doubts.push(doubt);
      }
    };
    await take([...sources, ...all.filter(({ path }) => isSettings(path))]);
    // Translations and learned tables, which the settings name.
    const settings = files.filter(({ name }) => isSettings(name)).map(({ text }) => text.replace(/^\s*(#|module\b).*/gm, "")).join("\n");
    const named = new Set([...settings.matchAll(/["']([^"'\n]+)["']/g)].map(([, path]) => path.replace(/\\+/g, "/").replace(/^\.\//, "")));
    await take(all.filter(({ path }) => named.has(path) && !isSource(path) && !isSettings(path)));
    return { name: isFolder ? top : stem((zip ?? sources[0]).path), files };
  }
}
