// The project that is open. A sample or a shared link becomes a project of the author's own at its first change.

import { type Sample, content, sampleWithId } from "../content.ts";
import { notify } from "../dom.ts";
import { type Project, type ProjectFile, encode } from "./project.ts";
import { Shelf } from "./shelf.ts";

const NOT_SAVED =
  "This browser will not keep your work: its storage is full or switched off. Download your project before you close the page.";
const FORKED = "This project was also changed in another tab. Nothing is lost: My work has both, and this one is a copy.";

/** `open`: another project. `change`: anything in this one. */
type Happening = "open" | "change";

export class Work {
  readonly shelf = new Shelf();
  project: Project = content.welcome.project;
  /** On the shelf. None until it is the author's own. */
  id: string | undefined;
  /** What the shelf held when this tab last looked. */
  private stored: string | undefined;
  private events = new EventTarget();

  constructor() {
    addEventListener("beforeunload", (event) => this.shelf.hasUnsaved && event.preventDefault());
  }

  on(happening: Happening, act: () => unknown): void {
    this.events.addEventListener(happening, () => void act());
  }

  file(name: string): ProjectFile | undefined {
    return this.project.files.find((file) => file.name === name);
  }

  /** What was open stays on the shelf. */
  open(project: Project, id?: string): void {
    this.project = project;
    this.id = id;
    this.stored = id && this.shelf.read(id);
    this.events.dispatchEvent(new Event("open"));
  }

  openSample(sample: Sample): void {
    this.shelf.bookmark = { sample: sample.id };
    this.open({ ...sample.project, origin: sample.id });
  }

  openOwn(project: Project, id: string): void {
    this.shelf.bookmark = { project: id };
    this.open(project, id);
  }

  /** Opens a new project of the author's own. */
  begin(project: Project): void {
    this.open(project);
    this.change({});
  }

  /** The author's project that was last open, if it was one. */
  lastOwn(): { project: Project; id: string } | undefined {
    const { project: id } = this.shelf.bookmark;
    const found = id === undefined ? undefined : this.shelf.find(id);
    return found && "project" in found ? found : undefined;
  }

  resume(): void {
    const own = this.lastOwn();
    if (own) this.openOwn(own.project, own.id);
    else this.openSample(sampleWithId(this.shelf.bookmark.sample) ?? content.welcome);
  }

  change(changes: Partial<Project>): void {
    this.project = { ...this.project, ...changes };
    this.save();
    this.events.dispatchEvent(new Event("change"));
  }

  changeFile(name: string, changes: Partial<ProjectFile>): void {
    this.change({ files: this.project.files.map((file) => (file.name === name ? { ...file, ...changes } : file)) });
  }

  remove(id: string): void {
    this.shelf.remove(id);
    this.warnIfUnsaved();
    if (id === this.id) this.openSample(content.welcome);
  }

  private save(): void {
    const now = this.id && this.shelf.read(this.id);
    if (now !== undefined && now !== this.stored) {
      this.id = undefined;
      this.project = { ...this.project, name: `${this.project.name} (copy)` };
      notify("work", FORKED);
    }
    this.id ??= this.shelf.newId();
    this.stored = encode(this.project, { edited: Date.now() });
    this.shelf.write(this.id, this.stored);
    this.shelf.bookmark = { project: this.id };
    this.warnIfUnsaved();
  }

  private warnIfUnsaved(): void {
    notify("storage", this.shelf.hasUnsaved ? NOT_SAVED : "");
  }
}
