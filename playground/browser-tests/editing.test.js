// The editor, on text in which bytes, characters and UTF-16 units all differ.

import assert from "node:assert/strict";
import { test } from "node:test";
import { checked, choose, hears, inPlayground, press, screenshot, shows, text, world, write, written } from "./harness.js";

const ODD = "Ça va, 旅人? 🙂👩‍🍳";
const HEAD = `// ${ODD}\nuse std.catalogue\n\ncast @a as Loiterer(text: "${ODD}"`;

inPlayground("editing", (open) => {
  test("colours, an error and its fix are at the right letters", () =>
    open(async (page) => {
      await write(page, `${HEAD}, rnge: 3m)\n`);
      await checked(page, /^1 error$/);
      assert.deepEqual(await page.locator(".cm-lintRange-error").allTextContents(), ["rnge"]);
      for (const [kind, words] of [["comment", `// ${ODD}`], ["text", `"${ODD}"`], ["value", "3m"], ["role", "Loiterer"], ["tag", "@a"]]) {
        assert.deepEqual(await page.locator(`.token-${kind}`).allTextContents(), [words]);
      }
      await world(page).getByText("the old program runs on").waitFor();
      await screenshot(page, "playground-error");
      await press(page, /^More about/);
      await shows(page, "#dialog", /Wrong.*Right/);
      await press(page, "Close");
      await page.locator("#problems .fix").click();
      await checked(page);
      assert.equal(await written(page), `${HEAD}, range: 3m)\n`);
    }));

  test("the list of errors does not cover the line that is being typed", () =>
    open(async (page) => {
      await write(page, `${"\n".repeat(80)}const last = 1`);
      await checked(page);
      await page.keyboard.insertText(" + nothing");
      await checked(page, /^1 error$/);
      await page.waitForFunction(() => {
        const [mistake, editor] = [".cm-lintRange-error", ".cm-scroller"].map((it) => document.querySelector(it)?.getBoundingClientRect());
        return mistake && editor && mistake.bottom <= editor.bottom;
      });
    }));

  test("completion, hover, going to a definition and tidying", () =>
    open(async (page) => {
      await write(page, `${HEAD})\n`);
      await page.keyboard.press("ArrowLeft");
      await page.keyboard.press("ArrowLeft");
      await page.keyboard.type(",   ran");
      await page.locator(".cm-completionInfo").waitFor();
      await screenshot(page, "playground-completion");
      await page.getByRole("option", { name: "range", exact: true }).click();
      await page.keyboard.type("4m");
      await shows(page, "#hint", /^range: /);
      await press(page, "Tidy");
      await shows(page, ".cm-content", /", range: 4m/);
      assert.equal(await written(page), `${HEAD}, range: 4m)\n`);

      await page.locator(".token-role").hover();
      await shows(page, ".cm-tooltip-hover", /role Loiterer\(.*From std.catalogue/);
      await screenshot(page, "playground-hover");
      await page.locator(".token-role").click({ modifiers: ["ControlOrMeta"] });
      await shows(page, "#tabs", /to read only/);
      assert.equal(await page.evaluate(() => String(getSelection())), "Loiterer");
      await page.keyboard.type("x");
      assert.equal(await page.evaluate(() => String(getSelection())), "Loiterer");
    }));

  test("a name from a library brings its `use`, and blocks indent", () =>
    open(async (page) => {
      await write(page, `// ${ODD}\n\ntask Rest() `);
      await page.keyboard.type("{\nmove_t");
      await page.getByRole("option", { name: "move_to", exact: true }).click();
      await page.keyboard.type("@bed");
      await page.keyboard.press("Escape");
      assert.match(await written(page), /use std.world\n.*task Rest\(\) \{\n {4}move_to\(@bed\)\n\}$/s);
    }));

  test("half a character does no harm", () =>
    open(async (page) => {
      await write(page, "");
      await page.evaluate(() => document.execCommand("insertText", false, "// \ud83d\nnonsense"));
      await checked(page, /1 error/);
      assert.deepEqual(await page.locator(".cm-lintRange-error").allTextContents(), ["nonsense"]);
    }));

  test("an edit takes effect in the running world, and one to the scene begins it again", () =>
    open(async (page) => {
      /** @type {(words: string, more?: string) => string} */
      const crier = (words, more = "") =>
        `use std.world\nrole Crier() {\n proactive Cry: say("${words}") { cooldown 1s }\n}\ncast @crier as Crier()\n${more}`;
      await choose(page, "My work", "New project");
      await shows(page, "#world", /as soon as somebody is in it/);
      await write(page, crier("Hear ye"));
      await hears(page, "Hear ye");
      await write(page, crier(ODD));
      await hears(page, ODD);
      assert.match((await world(page).locator("#transcript").textContent()) ?? "", /Hear ye/);
      await write(page, crier(ODD, "cast @echo as Crier()"));
      await world(page).getByRole("option", { name: "echo", exact: true }).last().waitFor();
      await write(page, crier(ODD, "scene Yard { area yard { @crier = Creature(0, 0, count: 2) } }"));
      await world(page).locator("#title", { hasText: "Yard" }).waitFor({ state: "attached" });
      await hears(page, ODD);
      assert.doesNotMatch((await world(page).locator("#transcript").textContent()) ?? "", /Hear ye/);
    }));

  test("settings count, and files can be added, renamed and deleted", () =>
    open(async (page) => {
      /** @type {(item: string, name: string) => Promise<void>} */
      const name = async (item, name) => {
        await choose(page, "Files", item);
        await page.getByLabel("Its name").fill(name);
        await press(page, "OK");
      };
      await name("New file…", "Market.bhv");
      await shows(page, "#dialog", /There is already/);
      await press(page, "Close");
      await name("New file…", "bhv.toml");
      await write(page, `# ${ODD}\nmodule = "town.mod"\n[libraries]\nfolk = "shared/folk"\n`);
      await checked(page, /^1 error, 1 warning$/);
      assert.match(await text(page, "#problems"), /library folk cannot be found.*game module cannot be read here/s);
      assert.deepEqual(await page.locator(".cm-lintRange-error").allTextContents(), ['"shared/folk"']);
      await name("New file…", "été");
      await write(page, "const LOUD = 3\n");
      await name("Rename été.bhv…", "shared/folk/été.bhv");
      await checked(page, /^1 warning$/);
      page.once("dialog", (dialog) => void dialog.accept());
      await choose(page, "Files", "Delete shared/folk/été.bhv");
      await checked(page, /^1 error, 1 warning$/);
    }));
});
