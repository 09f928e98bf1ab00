// Makes pages with `bhvc`, and opens them in Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, describe } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

export const root = fileURLToPath(new URL("../../..", import.meta.url));

/** `CHROMIUM`, or else the first on the path. */
export const browserPath =
  process.env.CHROMIUM ??
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
    .find((path) => existsSync(path));

export function launch() {
  return chromium.launch({ executablePath: browserPath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * A suite with a browser and a folder of its own. Without Chromium it is skipped.
 * @param {string} name
 * @param {(setting: { browser: import("playwright-core").Browser, folder: string }) => void} define
 */
export function inBrowser(name, define) {
  if (!browserPath && process.env.BHV_NO_SKIP) throw new Error("Chromium is not on the path; install it, or set CHROMIUM");
  describe(name, { skip: !browserPath && "Chromium is not on the path" }, () => {
    const setting = /** @type {Parameters<typeof define>[0]} */ ({ folder: mkdtempSync(join(tmpdir(), "bhv replay ")) });
    before(async () => {
      setting.browser = await launch();
    });
    after(async () => {
      await setting.browser?.close();
      rmSync(setting.folder, { recursive: true });
    });
    define(setting);
  });
}

/**
 * Builds a program with the features of the workspace's tests, so that nothing is built twice, and gives its path.
 * @param {"bin" | "example"} kind
 * @param {string} name
 * @returns {string}
 */
function build(kind, name) {
  const workspace = ["--workspace", "--exclude", "bhv-bench", "--exclude", "bhv-fuzz"];
  const args = ["build", "--quiet", "--message-format=json-render-diagnostics", ...workspace, "--example", "witness", `--${kind}`, name];
  const messages = execFileSync("cargo", args, { cwd: root, encoding: "utf8", maxBuffer: 1 << 28 }).trim().split("\n");
  return messages.map((line) => JSON.parse(line)).find((message) => message.executable && message.target.name === name).executable;
}

/** The program that `BHVC` names, or else the one that cargo builds. */
function bhvcPath() {
  return (process.env.BHVC ??= build("bin", "bhvc"));
}

/** @param {string[]} args */
export function bhvc(...args) {
  return execFileSync(bhvcPath(), args, { cwd: root, encoding: "utf8", stdio: "pipe" });
}

/**
 * For when the exit code or the warnings matter.
 * @param {string[]} args
 */
export function tryBhvc(...args) {
  return spawnSync(bhvcPath(), args, { cwd: root, encoding: "utf8" });
}

/**
 * Runs `examples/witness.rs`.
 * @param {string} folder
 */
export function witness(folder) {
  return execFileSync(build("example", "witness"), [folder], { encoding: "utf8", maxBuffer: 1 << 30 });
}

/**
 * Starts a command that serves a page, for as long as `use` takes.
 * @param {string[]} args
 * @param {(address: string, stop: () => Promise<void>) => Promise<void>} use
 */
export async function serve(args, use) {
  const server = spawn(bhvcPath(), [...args, "--no-open"], { cwd: root });
  let errors = "";
  server.stderr.on("data", (text) => (errors += text));
  const ended = once(server, "close");
  const stop = async () => {
    server.kill();
    await ended;
  };
  try {
    const [address] = await Promise.race([once(createInterface(server.stdout), "line"), ended.then(() => assert.fail(errors))]);
    await use(address, stop);
  } finally {
    await stop();
  }
}

/**
 * Opens a page for `use`, and fails if it asks for anything else or writes to the console.
 * @param {import("playwright-core").Browser} browser
 * @param {string} file or the address that `serve` gave
 * @param {(page: import("playwright-core").Page) => Promise<void>} use
 * @param {{ dark?: boolean, prepare?: () => void, viewport?: { width: number, height: number } }} [options] `prepare` runs in the page, before its own script
 */
export async function visit(browser, file, use, { dark = false, prepare, viewport = { width: 1360, height: 860 } } = {}) {
  const isServed = file.startsWith("http:");
  const url = isServed ? file : pathToFileURL(file).href;
  const context = await browser.newContext({ viewport, colorScheme: dark ? "dark" : "light" });
  const page = await context.newPage();
  /** @param {string} address */
  const isOwn = (address) => address === url || address.startsWith("blob:") || (isServed && address === `${url}exchange`);
  /** @type {string[]} */
  const faults = [];
  page.on("request", (request) => isOwn(request.url()) || faults.push(`asked for ${request.url()}`));
  page.on("console", (message) => (isServed && message.text().includes("net::ERR_")) || faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(String(error)));
  if (prepare) await page.addInitScript(prepare);
  try {
    await page.goto(url);
    assert.deepEqual(faults, []);
    await use(page);
    assert.deepEqual(faults, []);
  } finally {
    await context.close();
  }
}

/**
 * Chooses a character and scrubs to a second.
 * @param {import("playwright-core").Page} page
 * @param {string} who
 * @param {number} seconds
 */
export async function look(page, who, seconds) {
  await page.getByRole("listbox").getByRole("option", { name: who, exact: true }).click();
  await page.getByRole("slider", { name: "Time" }).fill(String(Math.round(seconds * 1000)));
}

/**
 * @param {import("playwright-core").Page} page
 * @param {string} selector
 */
export async function text(page, selector) {
  return (await page.locator(selector).textContent()) ?? "";
}

/**
 * Waits for a live page to show something.
 * @param {import("playwright-core").Page} page
 * @param {string} selector
 * @param {RegExp} pattern
 */
export async function shows(page, selector, pattern) {
  /** @param {string[]} args */
  const matches = ([selector, source]) => new RegExp(source, "s").test(document.querySelector(selector)?.textContent ?? "");
  await page.waitForFunction(matches, [selector, pattern.source]).catch(async (cause) => {
    const [shown, messages] = await Promise.all([selector, "#message"].map((part) => page.locator(part).allTextContents()));
    throw new Error(`${selector} does not come to match ${pattern}: ${shown}\n${messages}`, { cause });
  });
}

/**
 * Keeps a picture of the page, if `BHV_SCREENSHOTS` names a folder for them.
 * @param {import("playwright-core").Page} page
 * @param {string} name
 */
export async function screenshot(page, name) {
  if (process.env.BHV_SCREENSHOTS) await page.screenshot({ path: join(process.env.BHV_SCREENSHOTS, `${name}.png`) });
}
