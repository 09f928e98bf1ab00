// Files as people save them, and screens as they have them.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { zipSync } from "fflate";
import { read } from "../assembly/samples.js";
import { bhvc, checked, choose, download, drop, hears, inPlayground, playground, press, root, screenshot, shows, text, world, write, written } from "./harness.js";

/** @param {string} words */
const saying = (words) => `use std.world\nrole Crier() {\n    proactive Cry: say("${words}") { cooldown 1s }\n}\ncast @crier as Crier()\n`;
const ODD = saying("Ça va, 旅人? 🙂");

inPlayground("opening", (open, folder) => {
  /** @type {(name: string, bytes: string | Uint8Array) => string} */
  const saved = (name, bytes) => {
    writeFileSync(join(folder, name), bytes);
    return join(folder, name);
  };

  test("a dropped file is read as bhvc reads it, and replaces nothing", () =>
    open(async (page) => {
      await write(page, saying("Mine"));
      const crlf = ODD.replaceAll("\n", "\r\n");
      /** @type {[string, Buffer, string][]} */
      const files = [
        ["marked.bhv", Buffer.from(`\ufeff${crlf}`), ODD],
        ["wide.BHV", Buffer.from(`\ufeff${crlf}`, "utf16le"), ODD],
        ["big été.bhv", Buffer.from(`\ufeff${ODD}`, "utf16le").swap16(), ODD],
        ["old mac.bhv", Buffer.from(`${ODD.replaceAll("\n", "\r")}\x1a`), ODD],
        ["latin.bhv", Buffer.from(saying("Ça va"), "latin1"), saying("Ça va")],
      ];
      for (const [name, bytes, program] of files) {
        const path = saved(name, bytes);
        await drop(page, [path]);
        await shows(page, "#tabs", new RegExp(`^${name}$`));
        assert.equal(await written(page), program);
        bhvc("emit", path, "--target", "bundle", "--out", folder);
        const bundle = await download(page, "Bundle");
        assert.deepEqual(bundle.bytes, readFileSync(join(folder, bundle.name)));
      }
      assert.match(await text(page, "#notices"), /read as Windows-1252/);
      await choose(page, "My work", "Welcome");
      assert.equal(await written(page), saying("Mine"));
    }));

  test("what cannot be opened says why", () =>
    open(async (page) => {
      /** @type {[string, string | Uint8Array, RegExp][]} */
      const files = [
        ["word.bhv", "{\\rtf1 use", /word processor/],
        ["notes.docx", "PK", /is not a .bhv file/],
        ["torn.zip", "PK\x03\x04", /cannot be unpacked/],
        ["huge.bhv", Buffer.alloc(9 << 20, " "), /too large/],
        ["huge.zip", zipSync({ "a.bhv": Buffer.alloc(9 << 20, " ") }), /too large/],
      ];
      for (const [name, bytes, message] of files) {
        await drop(page, [saved(name, bytes)]);
        await shows(page, "#notices", message);
        await press(page, "Close the message");
      }
      assert.equal(await text(page, "#name"), "Welcome");
    }));

  test("a project's folder opens when it is dropped on the world, or chosen, or zipped", () =>
    open(async (page) => {
      const barks = join(root, "examples/barks");
      const names = ["barks.bhv", "bhv.toml", "locale/fr.po"];
      const zip = zipSync(Object.fromEntries([...names.map((name) => [`barks\\${name}`, Buffer.from(read("examples/barks", name))]), ["__MACOSX/._barks", Buffer.of(0)]]));
      const ways = [
        () => drop(page, [barks], { x: 800, y: 300 }),
        () => page.locator("#choose-folder").setInputFiles(barks),
        () => page.locator("#choose-files").setInputFiles(saved("sent.zip", zip)),
      ];
      for (const way of ways) {
        await choose(page, "Examples", "street");
        await world(page).getByRole("button", { name: "Pause" }).waitFor();
        await way();
        await shows(page, "#name", /^barks$/);
        await checked(page);
        assert.deepEqual(await page.locator("#tabs button").allTextContents(), names);
        assert.deepEqual(await page.locator("#language option").allTextContents(), ["As written", "fr"]);
      }
    }));

  test("the manual and the licences are in the page", () =>
    open(async (page) => {
      await choose(page, "Help", "The playground");
      await shows(page, "#dialog", /Share/);
      await screenshot(page, "playground-manual");
      await press(page, "Close");
      await choose(page, "Help", "Licences");
      const licences = await text(page, "#dialog");
      for (const part of ["@codemirror/view", "fflate", "marked", "salsa", "Apache License", "Permission is hereby granted"]) assert.ok(licences.includes(part), part);
    }));

  test("it works from a static host", async () => {
    const host = createServer((_, response) => response.writeHead(200, { "Content-Type": "text/html" }).end(readFileSync(playground)));
    await once(host.listen(0, "127.0.0.1"), "listening");
    const { port } = /** @type {import("node:net").AddressInfo} */ (host.address());
    await open((page) => hears(page, /Fresh bread|Hot from the oven/), { address: `http://127.0.0.1:${port}/bhv/` }).finally(() => host.close());
  });

  test("a phone's screen shows one pane at a time, and nothing sticks out", () =>
    open(
      async (page) => {
        await screenshot(page, "playground-small-write");
        await write(page, ODD);
        await page.getByRole("navigation").getByRole("button", { name: "Play" }).click();
        assert.equal(await page.locator("#editor").isVisible(), false);
        await world(page).locator(".bubble", { hasText: "旅人" }).waitFor();
        await screenshot(page, "playground-small-play");
        for (const frame of page.frames()) assert.ok(await frame.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
        await press(page, "Help");
        const menu = (await page.locator("#help-menu").boundingBox()) ?? assert.fail();
        assert.ok(menu.x >= 0 && menu.x + menu.width <= 390);
      },
      { viewport: { width: 390, height: 844 }, dark: true },
    ));
});
