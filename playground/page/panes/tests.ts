// Running the project's tests, and watching one.

import { button, count, element, link, make, prose } from "../dom.ts";
import { Engine, Stopped, excuse } from "../engine/engine.ts";
import type { Verdict } from "../engine/protocol.ts";
import type { ProjectFile } from "../work/project.ts";
import type { Work } from "../work/work.ts";
import { Frame, type FrameListener } from "./frame.ts";
import { showPane } from "./layout.ts";

const SAMPLE = `test "she greets the player" in Market {
    direct @hero { move_to(@baker) }
    expect said(@baker, "Good morning!") within 5s
}`;

export class Tests {
  /** As they were when the tests began. */
  private files: readonly ProjectFile[] = [];
  /** A test may rightly take long, so the author stops it, and no clock does. */
  private engine = new Engine("tests", () => this.files);
  private replay: Frame;

  constructor(
    private work: Work,
    private listener: FrameListener,
  ) {
    this.replay = new Frame(element("replay"), "The test, as it was played", listener);
    work.on("open", () => {
      this.clear();
      this.tell(make("span.quiet", "A test plays a scene, and checks what comes of it."), this.runButton("Run tests"));
    });
    work.on("change", () => (element("stale").hidden = element("results").childElementCount === 0 || this.files === work.project.files));
  }

  private runButton(words: string): HTMLElement {
    return button(words, () => void this.run());
  }

  private tell(...children: Node[]): void {
    element("progress").replaceChildren(...children);
  }

  private clear(): void {
    this.engine.stop();
    this.replay.replace();
    element("results").replaceChildren();
    element("stale").hidden = true;
  }

  async run(): Promise<void> {
    this.clear();
    this.files = this.work.project.files;
    showPane("tests");
    const stop = button("Stop", () => {
      this.engine.stop();
      this.tell(make("b", "Stopped."), this.runButton("Run again"));
    });
    this.tell(make("span", "Testing…"), stop);
    try {
      const names = await this.engine.ask("tests", {});
      let failed = 0;
      for (const [index, name] of names.entries()) {
        this.tell(make("span", `Testing ${index + 1} of ${names.length}…`), stop);
        const verdict = await this.engine.ask("test", { index });
        if (verdict.failure) failed += 1;
        element("results").append(this.row(name, index, verdict));
      }
      this.conclude(names.length, failed);
    } catch (error) {
      this.complain(error);
    }
  }

  private conclude(total: number, failed: number): void {
    if (total === 0) {
      this.tell(make("b", "This project has no tests yet."), this.runButton("Run again"));
      const how = 'Play a little in the world and press "Keep as a test", or write one like this:';
      element("results").append(make("div.markdown", make("p", how), make("pre", SAMPLE)));
      return;
    }
    const words = failed === 0 ? `${count(total, "test")} passed.` : `${count(failed, "test")} failed and ${total - failed} passed.`;
    this.tell(make(failed === 0 ? "b.good" : "b.bad", words), this.runButton("Run again"));
  }

  private complain(error: unknown): void {
    if (!(error instanceof Stopped)) this.tell(make("span.bad", prose(excuse("Testing", error))), this.runButton("Run again"));
  }

  private row(name: string, index: number, { seeds, failure, warnings }: Verdict): HTMLElement {
    const watch = Object.assign(button("Watch", () => void this.watch(index)), { ariaLabel: `Watch ${name}` });
    const outcome = failure ? make("span.bad", "Failed") : make("span.good", "Passed");
    outcome.title = `Each test is played up to ${seeds} times, with different luck`;
    const row = make("div.result", make("div.row", outcome, make("b.grow", name), watch));
    if (failure) {
      const { file, line, story } = failure;
      row.append(make("pre", story));
      if (file) row.append(link(`Go to line ${line}`, () => this.listener.open(file, line)));
    }
    row.append(...warnings.map((warning) => make("p.quiet", prose(warning))));
    return row;
  }

  private async watch(index: number): Promise<void> {
    try {
      this.replay.show(await this.engine.ask("watch", { index }));
      element("replay").prepend(make("p", button("← Back to the tests", () => this.replay.replace())));
    } catch (error) {
      this.complain(error);
    }
  }
}
