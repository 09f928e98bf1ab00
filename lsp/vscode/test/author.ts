// What an author does in VS Code. Each step waits for what it needs to see, and none is tried twice.

import type { FrameLocator, Locator, Page } from "playwright-core";

const TELLING = ".quick-input-widget, .notification-toast, .codelens-decoration, .xterm-rows, .statusbar";

export class Author {
  readonly preview: FrameLocator;

  constructor(readonly page: Page) {
    this.preview = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  /** With `BHV_STEPS=FOLDER`, a picture of each step's end goes there. */
  async step(name: string, work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (cause) {
      await this.page.screenshot({ path: "out/failure.png" });
      // Node's report leaves a cause out, and a log may be all that is kept.
      const why = cause instanceof Error ? cause.message : String(cause);
      const shown = await this.page.locator(TELLING).filter({ visible: true }).allInnerTexts();
      throw new Error([`${name}: see out/failure.png`, why, "On the screen:", ...shown].join("\n"), { cause });
    }
    const folder = process.env.BHV_STEPS;
    if (folder) await this.page.screenshot({ path: `${folder}/${name.replace(/\W+/g, "-")}.png` });
  }

  /** Takes what the list that is open offers under this text. */
  async choose(offered: string, typed = offered): Promise<void> {
    await this.page.locator(".quick-input-box input").fill(typed);
    await this.page.locator(".quick-input-list .monaco-list-row.focused", { hasText: offered }).waitFor();
    await this.page.keyboard.press("Enter");
  }

  private async quickInput(typed: string, offered: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.choose(offered, typed);
    await this.page.locator(".quick-input-list .monaco-list-row.focused", { hasText: offered }).waitFor({ state: "hidden" });
  }

  command(title: string): Promise<void> {
    return this.quickInput(`>${title}`, title);
  }

  async open(file: string): Promise<void> {
    await this.quickInput(file, file);
    await this.page.locator(".editor-group-container.active .tab.active", { hasText: file }).waitFor();
  }

  /** Puts the cursor at the start of `text`, in the file in front, which holds `source`. */
  async goTo(source: string, text: string): Promise<void> {
    const line = String(lineOf(source, text));
    const column = source.indexOf(text) - source.lastIndexOf("\n", source.indexOf(text));
    await this.quickInput(`:${line}:${String(column)}`, line);
  }

  async isAt(file: string, line: number): Promise<void> {
    await this.page.locator(".editor-group-container.active .tab.active", { hasText: file }).waitFor();
    await this.page.locator(".statusbar", { hasText: `Ln ${String(line)}, Col 1` }).waitFor();
  }

  /** A line of the source. VS Code draws spaces as another character. */
  line(text: string): Locator {
    const pattern = text.replace(/[^\w ]/g, "\\$&").replaceAll(" ", "\\s");
    return this.page.locator(".view-line", { hasText: new RegExp(pattern) });
  }

  problem(text: string): Locator {
    return this.page.locator(".markers-panel .monaco-list-row", { hasText: text });
  }

  notification(text: string): Locator {
    return this.page.locator(".notification-list-item-message", { hasText: text });
  }
}

export function lineOf(source: string, text: string): number {
  return source.slice(0, source.indexOf(text)).split("\n").length;
}
