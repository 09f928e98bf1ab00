// The author's text is never lost: to a reload, a link, another tab, a full disk or a crash.

import assert from "node:assert/strict";
import { test } from "node:test";
import { read } from "../assembly/samples.js";
import { checked, choose, follow, fragmentOf, hears, inPlayground, press, shows, text, workerNamed, world, write, written } from "./harness.js";

/** @param {string} words */
const saying = (words) => `use std.world\nrole Crier() {\n    proactive Cry: say("${words}") { cooldown 1s }\n}\ncast @crier as Crier()\n`;
const MINE = saying("Mine: é 旅人 🙂");

/** @param {string} text */
const linkTo = (text, name = "theirs") => fragmentOf({ version: 1, name, files: [{ name: "a.bhv", text }] });

inPlayground("keeping work", (open) => {
  test("work survives a reload, an example and a link", () =>
    open(async (page) => {
      await write(page, MINE);
      await page.reload();
      await checked(page);
      assert.equal(await written(page), MINE);

      await choose(page, "Examples", "guard");
      await page.reload();
      await shows(page, "#name", /^guard$/);
      await write(page, saying("A guard of my own"));
      await follow(page, linkTo(saying("Theirs")));
      await hears(page, "Theirs");
      await write(page, saying("Theirs, changed"));
      assert.equal(await page.evaluate(() => location.hash), "");
      for (const [name, program] of [["Welcome", MINE], ["guard", saying("A guard of my own")], ["theirs", saying("Theirs, changed")]]) {
        await choose(page, "My work", name);
        assert.equal(await written(page), program);
      }
      await choose(page, "Examples", "guard");
      assert.match(await written(page), /^\/\/ One guard/);
    }));

  test("a shared link opens elsewhere, and here it is still the author's project", async () => {
    let link = "";
    await open(async (page) => {
      await write(page, MINE);
      await press(page, "Share");
      link = await page.getByRole("textbox", { name: "Link" }).inputValue();
      assert.equal(link, await page.evaluate(() => location.href));
      await page.reload();
      await shows(page, "#saved", /^saved/);
    });
    await open(async (page) => {
      await choose(page, "My work", "Open a shared link…");
      await page.getByLabel("Paste").fill(`(${link.replace("file://", "file:///elsewhere")}).`);
      await press(page, "OK");
      await hears(page, "Mine: é 旅人 🙂");
      assert.equal(await written(page), MINE);
    });
  });

  test("markup in a link stays text", () =>
    open(async (page) => {
      const markup = "</script><b id=planted>bold</b><!--";
      await follow(page, linkTo(`/// ${markup} [more](page.html) ![picture](picture.png)\nconst A = 1\n${saying(markup)}`, markup));
      await hears(page, markup);
      assert.equal(await text(page, "#name"), markup);
      await page.locator(".token-value").first().hover();
      await shows(page, ".cm-tooltip-hover", /<b id=planted>bold/);
      for (const frame of page.frames()) assert.equal(await frame.locator("#planted, a, img[src]").count(), 0);
    }));

  test("a link that will not do says why, and leaves the work open", () =>
    open(async (page) => {
      await write(page, MINE);
      const good = linkTo(saying("Theirs"));
      const named = (/** @type {string[]} */ ...names) => fragmentOf({ version: 1, name: "", files: names.map((name) => ({ name, text: "" })) });
      /** @type {[RegExp, string[]][]} */
      const cases = [
        [/damaged/, [good.slice(0, -9), `${good.slice(0, 40)}AAAA${good.slice(44)}`, "v1.", "%%", fragmentOf(null), named(), named("../a.bhv"), named("a.bhv", "A.bhv")]],
        [/holds more than/, [`v1.${"A".repeat(600_000)}`, linkTo(" ".repeat(5 << 20))]],
        [/newer playground/, [good.replace("v1.", "v2.")]],
      ];
      for (const [message, fragments] of cases) {
        for (const fragment of fragments) {
          await page.evaluate((hash) => void (location.hash = hash), fragment);
          await shows(page, "#notices", message);
          await press(page, "Close the message");
        }
      }
      await follow(page, good.slice(0, -9));
      await shows(page, "#notices", /damaged/);
      await checked(page);
      assert.equal(await written(page), MINE);
    }));

  test("what version 1 stored and shared still opens", () =>
    open(async (page) => {
      /** @type {{ storage: Record<string, string>, fragment: string }} */
      const { storage, fragment } = JSON.parse(read("playground/browser-tests/samples/v1.json"));
      const foreign = { "bhv.project.new": '{"version":2}', "bhv.project.torn": '{"vers' };
      await page.evaluate((entries) => {
        sessionStorage.clear();
        Object.assign(localStorage, entries);
      }, { ...storage, ...foreign });
      for (const load of [() => page.reload(), () => follow(page, fragment)]) {
        await load();
        await hears(page, "Ça va, 旅人? 🙂");
        assert.equal(await text(page, "#name"), "Crieur");
        assert.deepEqual(await page.locator("#tabs button").allTextContents(), ["rue/été.bhv", "bhv.toml"]);
      }
      await write(page, MINE);
      await press(page, "My work");
      await shows(page, "#my-work-menu", /newer playground/);
      await shows(page, "#my-work-menu", /damaged/);
      assert.deepEqual(await page.evaluate((keys) => keys.map((key) => localStorage[key]), Object.keys(foreign)), Object.values(foreign));
    }));

  test("two tabs that change one project both keep their text", () =>
    open(async (page) => {
      await write(page, MINE);
      const other = await page.context().newPage();
      await other.goto(page.url());
      await checked(other);
      await write(other, saying("Second tab"));
      await page.waitForFunction(() => Object.values(localStorage).join().includes("Second tab"));
      await write(page, saying("First tab"));
      await shows(page, "#notices", /another tab/);
      await choose(page, "My work", "Welcome");
      assert.equal(await written(page), saying("Second tab"));
      await choose(page, "My work", "Welcome (copy)");
      assert.equal(await written(page), saying("First tab"));
    }));

  test("with the storage full, it says so and holds on to the text", () =>
    open(async (page) => {
      await page.evaluate(() => {
        for (let size = 1 << 23; size >= 1; size >>= 1) {
          try {
            localStorage.setItem(`ballast ${size}`, "x".repeat(size));
          } catch {
            // A smaller piece may fit.
          }
        }
      });
      await write(page, MINE);
      await shows(page, "#notices", /will not keep your work/);
      await choose(page, "Examples", "guard");
      await choose(page, "My work", "Welcome");
      assert.equal(await written(page), MINE);
    }));

  test("a panic costs a worker", () =>
    open(async (page) => {
      await world(page).getByRole("button", { name: "Pause" }).waitFor();
      // The WebAssembly panics at a request that is none.
      for (const name of ["editor", "world"]) {
        await (await workerNamed(page, name)).evaluate(() => {
          const encode = TextEncoder.prototype.encode;
          TextEncoder.prototype.encode = function (text = "") {
            return encode.call(this, self.name === "world" || text.includes('"ask":"check"') ? "{}" : text);
          };
        });
      }
      await shows(page, "#world", /had to be stopped.*panicked/);
      await press(page, "Start it again");
      await write(page, MINE);
      await shows(page, "#notices", /had to be stopped, but your text is safe.*panicked/);
      assert.equal(await written(page), MINE);
      await write(page, saying("Again"));
      await checked(page);
      assert.equal(await text(page, "#notices"), "");
      await hears(page, "Again");
    }));

  test("a runaway costs a worker", () =>
    open(async (page) => {
      await write(page, `${MINE}scene Yard { area yard { @crier = Creature(0, 0, count: 500) } }\ntest "long" in Yard { wait(500h) }\n`);
      await press(page, "Run tests");
      await shows(page, "#progress", /Testing 1 of 1/);
      await write(page, MINE);
      await press(page, "Stop");
      await press(page, "Run again");
      await shows(page, "#progress", /no tests yet/);

      await page.clock.install();
      await page.getByRole("navigation").getByRole("button", { name: "Play" }).click();
      await (await workerNamed(page, "world")).evaluate(() => {
        TextEncoder.prototype.encode = () => {
          for (;;);
        };
      });
      while (!(await text(page, "#world"))) await page.clock.fastForward("02:00");
      await shows(page, "#world", /still busy after/);
      assert.equal(await written(page), MINE);
      await press(page, "Start it again");
      await hears(page, "Mine: é 旅人 🙂");
    }));
});
