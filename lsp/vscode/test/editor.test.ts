import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { Author, lineOf } from "./author";
import { editorTest, REPOSITORY } from "./editor";

const GUARD = readFileSync(path.join(REPOSITORY, "examples/guard.bhv"), "utf8");
const TEST = '\ntest "the guard patrols" in Keep {\n    expect doing(@shara, Patrol) within 30min\n}\n';
const FIRST = { files: { "guard.bhv": GUARD.replace("as who do Warn", "as who Warn") + TEST } };

editorTest("an author's first session in a real VS Code", FIRST, async ({ page }) => {
  const author = new Author(page);
  const replay = author.preview;

  await author.step("a missing `do` gets a squiggle", async () => {
    await page.locator(".explorer-item", { hasText: "guard.bhv" }).dblclick();
    await author.line("std.world").click();
    await author.command("View: Toggle Primary Side Bar Visibility");
    await author.goTo(GUARD, "do Warn");
    await page.locator(".squiggly-error").waitFor();
  });

  await author.step("its quick fix clears the error", async () => {
    // The bulb holds the fixes that VS Code has found. The key would start a second search, which the first may cancel.
    await page.locator(".editor-instance [class*=lightbulb]").first().click();
    await page.locator(".action-widget .monaco-list-row.focused", { hasText: "Add" }).waitFor();
    await page.keyboard.press("Enter");
    await author.line("who do Warn").waitFor();
    await page.locator(".squiggly-error").waitFor({ state: "detached" });
  });

  await author.step("completion offers a clause", async () => {
    await author.goTo(GUARD, "update { threat += 20");
    await page.keyboard.press("Control+Shift+Enter");
    await page.keyboard.type("prio");
    await page.locator(".suggest-widget .monaco-list-row.focused", { hasText: "priority" }).waitFor();
    await page.keyboard.press("Escape");
    await page.keyboard.press("Control+Shift+K");
    await page.locator(".squiggly-error").waitFor({ state: "detached" });
  });

  await author.step("the replay opens beside the source", async () => {
    await author.command("bhv: Simulate scene");
    await replay.locator("#title", { hasText: "Keep" }).waitFor();
  });

  await author.step("a click in the replay goes to its line", async () => {
    const line = lineOf(GUARD, "proactive Rest");
    await replay.locator("#scrub").fill("48000");
    await replay.locator(`#inspector [title="guard.bhv:${String(line)}"]`).first().click();
    await author.isAt("guard.bhv", line);
  });

  await author.step("saving plays it again, or shows why not", async () => {
    await page.keyboard.type("$");
    await page.keyboard.press("Control+S");
    await replay.locator("pre", { hasText: "`$` has no meaning here" }).waitFor();
    await page.keyboard.press("Backspace");
    await page.keyboard.press("Control+S");
    await replay.locator("#title", { hasText: "Keep" }).waitFor();
  });

  await author.step("a hover on `weight` gives the entry's chance", async () => {
    await author.goTo(GUARD, "eight tiredness");
    await author.command("Show or Focus Hover");
    const hover = page.locator(".monaco-hover", { hasText: "%" });
    await hover.waitFor();
    assert.match(await hover.innerText(), /15(\.\d)?\s?%/);
    if (process.env.BHV_SCREENSHOT) {
      await replay.locator("#scrub").fill("48000");
      mkdirSync(path.join(REPOSITORY, "docs/images"), { recursive: true });
      await hover.waitFor();
      await page.screenshot({ path: path.join(REPOSITORY, "docs/images/editor.png") });
    }
  });

  await author.step("a lens runs its test", async () => {
    await author.line("weight threat").click();
    await author.goTo(GUARD + TEST, 'test "the guard patrols"');
    // By the command, since a lens is drawn anew whenever it scrolls into view, and a click on the old one is lost.
    await page.locator(".codelens-decoration a", { hasText: "Run test" }).waitFor();
    await author.command("Show CodeLens Commands For Current Line");
    await author.choose("Run test");
    await page.locator(".xterm-rows", { hasText: /1\stest\spassed/ }).waitFor();
  });
});

const MAIN = `use std.catalogue
use townsfolk

var zero = 0
role Idler() {
    proactive wait(5s) { weight 3 / zero + 1 }
}
cast @ann as Sweeper()
cast @bob as Loiterer()
cast @cat as Idler()

test "fails" in Yard { expect zero == 1 }

`;

const SCENES = `scene Yard { area yard { @ann = Creature(1, 1) } }
scene Lane { area lane { @bob = Creature(1, 1) } }
scene Loft { area loft { @cat = Creature(1, 1) } }
`;

const SWEEP = "use std.world\n\ntask Sweep() { animate(Animation.Crouch, 3s) }\nrole Sweeper() {\n    proactive Sweep()\n}\n";
const OLD = Buffer.from('const greeting = "Ça va, héros?"\nfn none_left() -> Bool = zero == 0\n', "latin1");

const AWKWARD = {
  files: {
    "bhv.toml": '[libraries]\ntownsfolk = "../townsfolk"\n',
    "main.bhv": MAIN,
    "scenes.bhv": SCENES,
    "old.bhv": OLD,
    "../townsfolk/sweep.bhv": SWEEP,
  },
  settings: { "bhv.path": "/nowhere/bhvc", "bhv.simulateFor": "soon" },
};

editorTest("off the happy path, in a folder with a space in its name", AWKWARD, async ({ page, project, configure }) => {
  const author = new Author(page);
  const { preview } = author;
  const watch = async (scene: string) => {
    await author.command("bhv: Choose another scene");
    await author.choose(scene);
    await preview.locator("#title", { hasText: scene }).waitFor();
    await preview.locator("#scrub").fill("1000");
  };

  await author.step("a wrong bhv.path is named", async () => {
    await page.locator(".explorer-item", { hasText: "main.bhv" }).dblclick();
    await author.notification('bhv.path is "/nowhere/bhvc"').waitFor();
    await author.line("use townsfolk").click();
    await author.command("View: Toggle Primary Side Bar Visibility");
    await author.command("bhv: Simulate scene");
    await preview.locator("h2", { hasText: "bhvc was not found" }).waitFor();
  });

  await author.step("the preview follows the settings, and names a wrong one", async () => {
    configure({ "bhv.simulateFor": "soon" });
    await preview.locator("pre", { hasText: 'bhv.simulateFor is "soon"' }).waitFor();
    configure({ "bhv.simulateFor": "20s" });
    await preview.locator("#title", { hasText: "Yard" }).waitFor();
    await author.command("Notifications: Clear All Notifications");
  });

  await author.step("a link leads into a library", async () => {
    await preview.locator("#scrub").fill("1000");
    await preview.locator('#inspector [title="townsfolk/sweep.bhv:5"]').first().click();
    await author.isAt("sweep.bhv", 5);
  });

  await author.step("a wait links to its own line, and the run's warning shows", async () => {
    await author.open("main.bhv");
    await watch("Loft");
    assert.equal(await preview.locator('#inspector [title="main.bhv:1"]').count(), 0);
    await preview.locator('#inspector [title="main.bhv:6"]').first().click();
    await author.isAt("main.bhv", 6);
    await page.locator(".notification-list-item .monaco-button", { hasText: "Show in Problems" }).click();
    await author.problem("dividing by 0").filter({ hasText: "Ln 6" }).waitFor();
  });

  await author.step("a link leads into the catalogue", async () => {
    await watch("Lane");
    await author.problem("dividing by 0").waitFor({ state: "detached" });
    const link = preview.locator('#inspector [title^="std"][title*="catalogue"]').first();
    const [, file = "", line] = /(\w+\.bhv):(\d+)$/.exec((await link.getAttribute("title")) ?? "") ?? [];
    await link.click();
    await author.isAt(file, Number(line));
  });

  await author.step("the project's tests run though the catalogue is in front, and a failure has a link", async () => {
    await author.command("bhv: Run tests");
    const row = page.locator(".xterm-rows > div", { hasText: /main\.bhv:12/ }).first();
    await page.locator(".xterm-rows", { hasText: /1\stest\sfailed[^]*exit\scode/ }).waitFor();
    // On the part before the space.
    const position = { x: 50, y: 8 };
    await row.hover({ position, force: true });
    await page.locator(".monaco-hover", { hasText: "Go to this line" }).waitFor();
    await row.click({ position, force: true, modifiers: ["Control"] });
    await author.isAt("main.bhv", 12);
  });

  await author.step("the failed test is in Problems", async () => {
    await page.keyboard.press("Control+Shift+M");
    await author.problem("expected zero == 1").filter({ hasText: "Ln 12" }).waitFor();
  });

  await author.step("the preview follows a scene that is renamed", async () => {
    await author.line("use townsfolk").click();
    await author.open("scenes.bhv");
    await author.goTo(SCENES, " { area lane");
    await page.keyboard.insertText("way");
    await page.keyboard.press("Control+S");
    await preview.locator("#title", { hasText: "Laneway" }).waitFor();
  });

  await author.step("a rename that would damage a file is refused", async () => {
    await author.open("main.bhv");
    await author.goTo(MAIN, "zero = 0");
    await page.keyboard.press("F2");
    await page.locator(".rename-box input").fill("nought");
    await page.keyboard.press("Enter");
    await author.notification("old.bhv, which is not saved as UTF-8").waitFor();
    assert.deepEqual(readFileSync(path.join(project, "old.bhv")), OLD);
  });

  await author.step("completion offers a word once, and works in a text that is not closed", async () => {
    const offered = page.locator(".suggest-widget .monaco-list-row .label-name");
    await author.line("use townsfolk").click();
    await page.keyboard.press("Control+End");
    await page.keyboard.type("cas");
    await offered.getByText("cast", { exact: true }).first().waitFor();
    assert.equal(await offered.getByText("cast", { exact: true }).count(), 1);
    await page.keyboard.press("Escape");
    await page.keyboard.press("Control+Backspace");
    await page.keyboard.insertText('fn hail() -> Text = "I have {z');
    await page.keyboard.type("e");
    await offered.getByText("zero", { exact: true }).waitFor();
  });
});

const LIVE = `use std.world

var raining = false
task Remark() { say(if raining { "Wet." } else { "Dry." }); wait(2s) }
role Talker() { proactive Remark() }
cast @ann as Talker()
scene Yard { area yard { @ann = Creature(1, 1); @hero = Creature(4, 1, player: true) } }
`;
const PLAYED = { files: { "bhv.toml": "", "live.bhv": LIVE.replace("2s", "2") } };

editorTest("the preview plays a scene as `bhvc play` does", PLAYED, async ({ page, project }) => {
  const author = new Author(page);
  const { preview } = author;
  const isSaid = (words: string) => preview.locator("#bubbles", { hasText: words }).waitFor();
  const insert = async (before: string, text: string) => {
    await author.line("use std.world").click();
    await author.goTo(LIVE, before);
    await page.keyboard.insertText(text);
    await page.keyboard.press("Control+S");
  };

  await author.step("a program with an error starts when it is mended", async () => {
    await page.locator(".explorer-item", { hasText: "live.bhv" }).dblclick();
    await author.line("use std.world").click();
    await author.command("View: Toggle Primary Side Bar Visibility");
    await page.locator(".squiggly-error").waitFor();
    await author.command("bhv: Play scene");
    await preview.locator("pre", { hasText: "needs a unit of time" }).waitFor();
    await insert("s) }", "s");
    await isSaid("Dry.");
    await preview.locator("#play").click();
  });

  await author.step("a flag is set from the page", async () => {
    await preview.locator("#show-game").click();
    await preview.locator('#flags select[name="raining"]').selectOption("true");
    await isSaid("Wet.");
  });

  await author.step("a saved edit takes effect in place", async () => {
    await insert('." } else', " through");
    // A new world would not be raining.
    await isSaid("Wet through.");
  });

  await author.step("an error shows, and its link leads to its line", async () => {
    await insert("Talker()\nscene", "No");
    await preview.locator('#errors [title="live.bhv:6"]').click();
    await author.isAt("live.bhv", 6);
    await page.keyboard.press("Control+Z");
    await page.keyboard.press("Control+S");
    await preview.locator("#errors .failure").waitFor({ state: "detached" });
  });

  await author.step("what was done is kept as a test", async () => {
    await preview.locator("#keep-test").click();
    await preview.locator("#keep input[type=checkbox]:enabled").first().check();
    await preview.locator("#keep input[required]").fill("it rains");
    await preview.locator("#keep button.primary").click();
    const file = await preview.locator("#keep p", { hasText: "Written to" }).locator("code").innerText();
    assert.match(readFileSync(path.resolve(project, file), "utf8"), /test "it rains" in Yard[^]*raining = true/);
  });
});

const TASK = { label: "Which", type: "shell", command: "bhvc", args: ["--version"], problemMatcher: [] };
const TASKS = { version: "2.0.0", tasks: [{ ...TASK, group: { kind: "build", isDefault: true } }] };
const TASKED = { files: { ".vscode/tasks.json": JSON.stringify(TASKS), "../mine/bhvc": "#!/bin/sh\necho bhvc of-my-own\n" } };

editorTest("terminals and tasks find the extension's bhvc, or the one that the setting names", TASKED, async (editor) => {
  const { page, project, configure } = editor;
  const author = new Author(page);
  const shows = (text: RegExp) => page.locator(".xterm-rows", { hasText: text }).waitFor();
  const openTerminal = async () => {
    await author.command("Terminal: Create New Terminal");
    await shows(/[$#]\s/);
  };
  const killTerminals = async () => {
    await author.command("Terminal: Kill All Terminals");
    await page.locator(".xterm-rows").first().waitFor({ state: "hidden" });
  };
  // Only this page shows that the extension has started, or read a setting. An earlier terminal would be restarted.
  const pathGets = async (folder: string) => {
    await openTerminal();
    for (let hasIt = false; !hasIt; ) {
      await author.command("Terminal: Show Environment Contributions");
      await author.line("Terminal Environment Changes").waitFor();
      hasIt = (await author.line(folder).count()) > 0;
      await author.command("View: Close All Editors");
    }
    await killTerminals();
  };

  await author.step("a terminal starts a project, in a folder that has no bhv yet", async () => {
    await page.locator(".explorer-item", { hasText: ".vscode" }).waitFor();
    await pathGets("extensions/bhv.bhv");
    await openTerminal();
    await page.locator(".terminal-wrapper.active .xterm").click();
    await page.keyboard.type("bhvc new village\n");
    await page.locator(".explorer-item", { hasText: "village" }).waitFor();
  });

  await author.step("a task runs the bhvc that the setting names", async () => {
    configure({ "bhv.path": path.join(project, "../mine") });
    await killTerminals();
    await pathGets("/mine");
    await author.command("Tasks: Run Build Task");
    await shows(/bhvc\sof-my-own/);
  });
});

const UNTRUSTED = {
  files: { "bhv.toml": "", "a.bhv": "", "bhvc.exe": '#!/bin/sh\ntouch "$0.ran"\n' },
  isTrusted: false,
  settings: { "bhv.path": "bhvc.exe" },
};

editorTest("nothing is run from a folder that is not trusted", UNTRUSTED, async ({ page, project }) => {
  const author = new Author(page);
  await author.step("the setting is refused", async () => {
    await author.notification("not trusted is not searched").waitFor();
    assert.ok(!existsSync(path.join(project, "bhvc.exe.ran")));
  });
});
