// The running world: the page of `bhvc play`, with a worker in place of its server.

import { button, byId, element, make, prose, whenQuiet } from "../dom.ts";
import { Crash, Engine, Stopped, excuse } from "../engine/engine.ts";
import type { ProjectFile } from "../work/project.ts";
import type { Work } from "../work/work.ts";
import { Frame, type FrameListener } from "./frame.ts";

/** In milliseconds: how long after the last key an edit reaches the world. */
const PAUSE = 600;
/** In seconds. Keeping a test plays the whole run eleven times. */
const PATIENCE = 60;

export class World {
  private files: readonly ProjectFile[] = [];
  private engine = new Engine("world", () => this.files, PATIENCE);
  private frame: Frame;
  private languages = byId("language", HTMLSelectElement);

  constructor(
    private work: Work,
    listener: FrameListener,
  ) {
    this.frame = new Frame(element("world"), "The running world", { ...listener, exchange: (request) => this.exchange(request) });
    const takeEdit = () => {
      if (this.files === work.project.files) return;
      this.files = work.project.files;
      if (!this.frame.isShown) void this.start();
    };
    work.on("change", whenQuiet(PAUSE, takeEdit));
    work.on("open", () => {
      this.languages.value = "";
      return this.restart();
    });
    this.languages.addEventListener("change", () => void this.restart());
  }

  /** The translation that is spoken, if any. */
  get language(): string | undefined {
    return this.languages.value || undefined;
  }

  offerLanguages(names: string[]): void {
    const { languages, language = "" } = this;
    if (String([...languages.options].map((option) => option.value)) === String(["", ...names])) return;
    languages.replaceChildren(new Option("As written", ""), ...names.map((name) => new Option(name, name, false, name === language)));
    languages.hidden = names.length === 0;
  }

  trace(): Promise<string> {
    return this.engine.ask("trace", {});
  }

  private restart(): Promise<void> {
    this.frame.replace(make("div.empty", make("p.quiet", "Starting the world…")));
    this.files = this.work.project.files;
    return this.start();
  }

  private async start(): Promise<void> {
    this.engine.stop();
    try {
      this.frame.show(await this.engine.ask("start", { language: this.language }));
    } catch (error) {
      this.end(error);
    }
  }

  private async exchange(request: unknown): Promise<unknown> {
    try {
      const { reply, added } = await this.engine.ask("exchange", { request });
      const fresh = added.filter(({ name }) => !this.work.file(name));
      if (fresh.length > 0) this.work.change({ files: [...this.work.project.files, ...fresh] });
      return reply;
    } catch (error) {
      return this.end(error);
    }
  }

  private end(error: unknown): void {
    if (error instanceof Stopped) return;
    const again = error instanceof Crash ? [button("Start it again", () => void this.restart())] : [];
    this.frame.replace(make("div.empty", make("p", prose(excuse("The world", error))), ...again));
  }
}
