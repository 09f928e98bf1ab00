// Opens the playground from disk, and uses it as an author does.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { deflateSync } from "node:zlib";
import { inBrowser, root, shows, visit } from "../../sandbox/replay/browser-tests/harness.js";

export { bhvc, launch, root, screenshot, serve, shows, text, tryBhvc, visit } from "../../sandbox/replay/browser-tests/harness.js";

/** @typedef {import("../../sandbox/replay/browser-tests/harness.js").Page} Page */

/** @typedef {Parameters<typeof visit>[3] & { address?: string }} Options */

/** The one that `PLAYGROUND` names, or else the one that `./run-tests playground` builds. */
export const playground = resolve(process.env.PLAYGROUND ?? join(root, "target/playground.html"));

const LAPTOP = { width: 1366, height: 768 };

/**
 * @param {string} name
 * @param {(open: (use: (page: Page) => Promise<void>, options?: Options) => Promise<void>, folder: string) => void} define
 */
export function inPlayground(name, define) {
  inBrowser(name, (setting) => {
    /** @type {Parameters<typeof define>[0]} */
    const open = (use, options) => {
      /** @param {Page} page */
      const whenReady = async (page) => {
        await checked(page);
        await use(page);
      };
      return visit(setting.browser, options?.address ?? playground, whenReady, { viewport: LAPTOP, ...options });
    };
    define(open, setting.folder);
  });
}

/**
 * @param {Page} page
 * @param {RegExp} verdict
 */
export function checked(page, verdict = /No errors/) {
  return shows(page, "#verdict", verdict);
}

/** @param {Page} page */
export function world(page) {
  return page.frameLocator("#world iframe");
}

/**
 * @param {Page | ReturnType<typeof world>} page
 * @param {string | RegExp} name
 */
export function press(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}

/**
 * @param {Page} page
 * @param {string} menu
 * @param {string} item
 */
export async function choose(page, menu, item) {
  await press(page, menu);
  await page.locator(".menu:popover-open .item").filter({ has: page.getByText(item, { exact: true }) }).first().click();
}

/**
 * Replaces the whole text, as a paste does.
 * @param {Page} page
 * @param {string} text
 */
export async function write(page, text) {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

/**
 * The editor draws only the lines in view, so this is for short texts.
 * @param {Page} page
 */
export async function written(page) {
  return (await page.locator(".cm-line").allTextContents()).join("\n");
}

/**
 * @param {Page} page
 * @param {string} item
 */
export async function download(page, item) {
  const [file] = await Promise.all([page.waitForEvent("download"), choose(page, "Download", item)]);
  return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
}

/**
 * Drops files or folders from the disk, as the desktop does.
 * @param {Page} page
 * @param {string[]} files
 * @param {{ x: number, y: number }} at
 */
export async function drop(page, files, at = { x: 300, y: 500 }) {
  const devtools = await page.context().newCDPSession(page);
  const drag = { ...at, data: { items: [], files, dragOperationsMask: 1 } };
  await page.evaluate(() => addEventListener("dragover", () => (document.body.dataset.dragged = "over"), { once: true }));
  // Over the world's frame, it takes a moment for the page to put its own target in front.
  for (let tries = 0; !(await page.evaluate(() => document.body.dataset.dragged)); tries++) {
    assert.ok(tries < 300, "the drag never reached the page");
    await devtools.send("Input.dispatchDragEvent", { type: "dragEnter", ...drag });
    await devtools.send("Input.dispatchDragEvent", { type: "dragOver", ...drag });
  }
  await page.evaluate(() => delete document.body.dataset.dragged);
  await devtools.send("Input.dispatchDragEvent", { type: "drop", ...drag });
}

/** @param {unknown} project */
export function fragmentOf(project) {
  return `v1.${deflateSync(JSON.stringify(project)).toString("base64url")}`;
}

/**
 * Loads the page afresh, as from a link.
 * @param {Page} page
 * @param {string} fragment
 */
export async function follow(page, fragment) {
  const address = `${page.url().split("#")[0]}#${fragment}`;
  await page.goto("about:blank");
  await page.goto(address);
}

/**
 * Waits until somebody has said it.
 * @param {Page} page
 * @param {string | RegExp} words
 */
export async function hears(page, words) {
  await press(world(page), "Speech");
  await world(page).locator("#transcript").getByText(words).first().waitFor();
}

/**
 * @param {Page} page
 * @param {string} name
 */
export function workerNamed(page, name) {
  const named = page.workers().map(async (worker) => ((await worker.evaluate(() => self.name)) === name ? worker : assert.fail()));
  return Promise.any(named);
}
