// What the author can take away.

import { strToU8, zipSync } from "fflate";
import { make, menuItem, notify, showDialog } from "../dom.ts";
import { Engine, excuse } from "../engine/engine.ts";
import type { Problems } from "../panes/problems.ts";
import type { World } from "../panes/world.ts";
import { isSource } from "./project.ts";
import type { Work } from "./work.ts";

/** In seconds. */
const PATIENCE = 60;

function save(name: string, contents: string | Uint8Array): void {
  const href = URL.createObjectURL(new Blob([contents as BlobPart], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export class Downloads {
  private engine: Engine;

  constructor(
    private work: Work,
    private world: World,
    private problems: Problems,
  ) {
    this.engine = new Engine("downloads", () => work.project.files, PATIENCE);
  }

  /** The project's only file, if it has just one. `bhvc` takes that as a project. */
  private get soleFile() {
    const { files } = this.work.project;
    return files.length === 1 && isSource(files[0].name) && !files[0].name.includes("/") ? files[0] : undefined;
  }

  /** What `bhvc` would call the project once it is downloaded. */
  private get name(): string {
    return this.soleFile?.name.slice(0, -".bhv".length) ?? (this.work.project.name.replace(/[\p{Cc}\\/:*?"<>|]+|^\.+/gu, "_").trim() || "project");
  }

  menu(): Node[] {
    const item = (title: string, about: string, make: () => unknown) =>
      menuItem(title, about, async () => {
        notify("download");
        try {
          await make();
        } catch (error) {
          notify("download", excuse("The download", error));
        }
      });
    return [
      item("Project", `\`${this.soleFile?.name ?? `${this.name}.zip`}\`, to keep, or to go on with in \`bhvc\``, () => this.project()),
      item("NWScript", "Scripts for Neverwinter Nights, in a zip", () => this.emit("nwscript")),
      item("Bundle", "One file, for a game that runs bhv", () => this.emit("bundle")),
      item("Trace", "All that has happened in this run, and why", async () => save(`${this.name}.jsonl`, await this.world.trace())),
    ];
  }

  project(): void {
    const sole = this.soleFile;
    if (sole) save(sole.name, sole.text);
    else save(`${this.name}.zip`, zipSync(Object.fromEntries(this.work.project.files.map(({ name, text }) => [name, strToU8(text)]))));
  }

  private async emit(target: "nwscript" | "bundle"): Promise<void> {
    const { name } = this;
    const answer = await this.engine.ask("emit", { name, target, language: this.world.language });
    if ("problems" in answer) {
      showDialog("Neverwinter Nights cannot do all of this", make("div.page", ...answer.problems.map((problem) => this.problems.row(problem))));
      return;
    }
    const files = answer.files.map((file) => [file.name, new Uint8Array(file.bytes)] as const);
    if (target === "bundle") save(...files[0]);
    else save(`${name}-nwscript.zip`, zipSync(Object.fromEntries(files)));
  }
}
