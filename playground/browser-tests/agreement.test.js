// The playground gives what the real `bhvc` gives.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { unzipSync } from "fflate";
import { examples, read, stepsIn } from "../assembly/samples.js";
import { bhvc, checked, choose, download, hears, inPlayground, press, screenshot, shows, text, tryBhvc, world, write } from "./harness.js";

/** @typedef {import("./harness.js").Page} Page */

const WELCOME = stepsIn(read("playground/welcome.md"), "market.bhv")[0].project.files[0].text;

/** @param {Uint8Array} zip */
function unzipped(zip) {
  return Object.fromEntries(Object.entries(unzipSync(zip)).map(([name, bytes]) => [name, Buffer.from(bytes)]));
}

/**
 * @param {Page} page
 * @param {string} name
 */
async function openExample(page, name) {
  await choose(page, "Examples", name);
  await checked(page);
  await world(page).getByRole("button", { name: "Pause" }).waitFor();
}

inPlayground("agreement with bhvc", (open, folder) => {
  test("the world's trace, for the same seed", () =>
    open(async (page) => {
      /** @type {[string, number, string?][]} */
      const runs = [["tavern.bhv", 7], ["stealth.bhv", 2], ["companion.bhv", 3], ["town.bhv", 4294967295], ["inn", 5], ["barks", 6, "fr"]];
      for (const [path, seed, language] of runs) {
        await openExample(page, path.replace(".bhv", ""));
        if (language) {
          await page.locator("#language").selectOption(language);
          await world(page).getByRole("button", { name: "Pause" }).waitFor();
        }
        const frame = world(page);
        await frame.locator("#seed").fill(String(seed));
        await press(frame, "Restart");
        await frame.locator("#title", { hasText: `seed ${seed}` }).waitFor({ state: "attached" });
        await frame.locator("#speed").selectOption("64");
        await frame.locator("#time", { hasText: /^([2-9]|\d\d):/ }).waitFor();
        await press(frame, "Pause");
        const ours = (await download(page, "Trace")).bytes.toString();
        const trace = join(folder, "trace.jsonl");
        const spoken = language ? ["--language", language] : [];
        bhvc("sim", `examples/${path}`, "--seed", String(seed), "--for", "110s", "--trace", trace, "--reasons", ...spoken);
        const theirs = readFileSync(trace, "utf8");
        const early = ours.split(/(?<=\n)/).filter((line) => JSON.parse(line).t <= 110);
        assert.ok(early.length > 50, path);
        assert.deepEqual(early, theirs.split(/(?<=\n)/), path);
      }
    }));

  test("bundles, scripts and the project itself", () =>
    open(async (page) => {
      for (const [path, language] of [["vault.bhv"], ["inn"], ["barks", "fr"]]) {
        const name = path.replace(".bhv", "");
        await openExample(page, name);
        if (language) await page.locator("#language").selectOption(language);
        /** @type {(...args: string[]) => Record<string, Buffer>} */
        const emitted = (...args) => {
          const out = mkdtempSync(join(folder, "out"));
          bhvc("emit", `examples/${path}`, "--out", out, "--target", ...args);
          return Object.fromEntries(readdirSync(out).map((file) => [file, readFileSync(join(out, file))]));
        };
        const bundle = await download(page, "Bundle");
        assert.deepEqual({ [bundle.name]: bundle.bytes }, emitted("bundle"));
        assert.deepEqual(unzipped((await download(page, "NWScript")).bytes), emitted("nwscript", ...(language ? ["--language", language] : [])));
      }
      const project = await download(page, "Project");
      const files = ["barks.bhv", "bhv.toml", "locale/fr.po"].map((name) => [name, Buffer.from(read("examples/barks", name))]);
      assert.deepEqual([project.name, unzipped(project.bytes)], ["barks.zip", Object.fromEntries(files)]);
    }));

  test("what NWScript cannot do is told at its line", () =>
    open(async (page) => {
      await write(page, WELCOME.replace("Fresh bread!", "焼きたて"));
      const file = join(folder, "market.bhv");
      writeFileSync(file, (await download(page, "Project")).bytes);
      const [code] = /E\d{4}/.exec(tryBhvc("emit", file, "--target", "nwscript", "--out", join(folder, "none")).stderr) ?? assert.fail();
      await choose(page, "Download", "NWScript");
      await shows(page, "#dialog", new RegExp(`Line 6.*${code}`));
    }));

  test("tests pass and fail in the same words, and can be watched", () =>
    open(async (page) => {
      await press(page, "Run tests");
      await shows(page, "#progress", /1 test passed/);
      const failing = WELCOME.replace('say("Good morning!")', 'say("おはよう 🙂")');
      await write(page, failing);
      await page.locator("#stale").waitFor();
      await press(page, "Run again");
      await shows(page, "#progress", /1 test failed and 0 passed/);
      await screenshot(page, "playground-tests");
      const file = join(folder, "market.bhv");
      writeFileSync(file, failing);
      const told = tryBhvc("test", file).stdout.replaceAll(file, "market.bhv").replace(/^ {4}/gm, "");
      const story = await text(page, ".result pre");
      assert.equal(told.slice(told.indexOf("\n") + 1, told.indexOf("\nTo watch it")), story);
      await press(page, /^Watch/);
      await page.frameLocator("#replay iframe").locator("#notes .failure").waitFor();
      await screenshot(page, "playground-watch");
      await press(page, /Back to the tests/);
      await press(page, /^Go to line/);
      assert.match(await page.evaluate(() => String(getSelection())), /expect said/);
    }));

  test("what is played can be kept as a test, which passes", () =>
    open(async (page) => {
      const frame = world(page);
      await frame.locator("#nearby").getByRole("button", { name: "oven" }).click();
      await frame.locator("#menu button").first().click();
      await hears(page, "Good morning!");
      await press(frame, "World");
      await press(frame, "Keep as a test");
      await frame.getByRole("checkbox", { name: /Good morning/ }).check();
      await frame.getByRole("textbox", { name: "Name" }).fill("greeted");
      await press(frame, "Keep");
      await shows(page, "#tabs", /test_greeted\.bhv/);
      await press(page, "Run tests");
      await shows(page, "#progress", /2 tests passed/);
    }));

  test("every step of the tutorial and every example is there, and plays", () =>
    open(async (page) => {
      const steps = stepsIn(read("docs/tutorial.md"), "street.bhv");
      assert.ok(steps.length >= 5);
      for (const step of steps) {
        await page.locator("#guide-buttons .primary").click();
        assert.equal(await text(page, "#guide-title"), step.title);
        await checked(page);
        await world(page).getByRole("listbox").getByRole("option").first().waitFor();
      }
      for (const { title, project } of examples()) {
        await choose(page, "Examples", title);
        await checked(page);
        assert.deepEqual(await page.locator("#tabs button").allTextContents(), project.files.map(({ name }) => name));
        await world(page).getByRole("listbox").getByRole("option").first().waitFor();
      }
    }));
});
