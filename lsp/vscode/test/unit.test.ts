import assert from "node:assert/strict";
import { accessSync, chmodSync, constants, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";
import { linksIn, warningsIn } from "../src/output";
import { asJump, notice } from "../src/page";
import { bundledCompiler, enclosingProject, findCompiler, pathPrefix } from "../src/paths";

const home = mkdtempSync(path.join(tmpdir(), "bhv é "));
after(() => {
  rmSync(home, { recursive: true });
});

function create(...parts: string[]): string {
  const file = path.join(home, ...parts);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, "", { mode: 0o755 });
  return file;
}

void test("bhvc is found by the setting, then on the PATH, then where cargo puts it", () => {
  const name = process.platform === "win32" ? "bhvc.exe" : "bhvc";
  const surroundings = { home, env: { PATH: path.join(home, "bin") } };
  assert.equal(findCompiler("", surroundings), undefined);
  const installed = create(".cargo", "bin", name);
  assert.equal(findCompiler("", surroundings), installed);
  const onPath = create("bin", name);
  assert.equal(findCompiler("", surroundings), onPath);
  const chosen = create("my tools", name);
  for (const setting of [chosen, `"${chosen}"`, "~/my tools"])
    assert.equal(findCompiler(setting, surroundings), chosen);
  assert.equal(findCompiler("~/nowhere", surroundings), undefined);
});

void test("the extension's own bhvc is made runnable, and goes before any other on a terminal's PATH", () => {
  const name = process.platform === "win32" ? "bhvc.exe" : "bhvc";
  assert.equal(bundledCompiler(path.join(home, "extension")), undefined);
  const own = create("extension", "bin", name);
  chmodSync(own, 0o644);
  assert.equal(bundledCompiler(path.join(home, "extension")), own);
  accessSync(own, constants.X_OK);
  const other = create("old", name);
  const env = { PATH: [other, own].map((file) => path.dirname(file)).join(path.delimiter) };
  assert.equal(pathPrefix(own, env), path.dirname(own) + path.delimiter);
  assert.equal(pathPrefix(other, env), undefined);
});

void test("a relative setting counts from the open folder only if that is given, as a trusted one is", () => {
  const inFolder = ["tool.exe", "tools/bhvc", "bhvc"].map((name) => create("opened", name));
  create("tool.exe");
  const untrusted = { home: path.join(home, "opened"), env: { PATH: ["", ".", "opened"].join(path.delimiter) } };
  const trusted = { ...untrusted, workspace: path.join(home, "opened") };
  const found = (settings: string[], surroundings: typeof untrusted) =>
    settings.map((setting) => findCompiler(setting, surroundings));
  const settings = ["tool.exe", "./tools/bhvc", "bhvc", ""];
  assert.deepEqual(found(settings, untrusted), [undefined, undefined, undefined, undefined]);
  assert.deepEqual(found(settings, trusted), [inFolder[0], inFolder[1], undefined, undefined]);
  assert.equal(findCompiler("tool.exe", { ...trusted, env: { PATH: home } }), path.join(home, "tool.exe"));
});

void test("places and warnings are found in what bhvc prints, spaces and all", () => {
  for (const file of ["/my town/a b.bhv", "C:\\My Town\\a.BHV"]) {
    const link = { file, line: 12, startIndex: 4, length: file.length + 3 };
    assert.deepEqual(linksIn(`    ${file}:12: expected 1 / 2, in a.bhv:3`), [link]);
  }
  assert.deepEqual(warningsIn("[W0103] Warning: no\r\nwarning: a b.bhv:2: by 0\r\nwarning: no @x\n"), [
    { text: "by 0", place: { file: "a b.bhv", line: 2 } },
    { text: "no @x", place: undefined },
  ]);
});

void test("a file belongs to the nearest bhv.toml, or stands alone", () => {
  const file = create("town", "people", "guard.bhv");
  assert.equal(enclosingProject(file), file);
  create("town", "bhv.toml");
  assert.equal(enclosingProject(file), path.join(home, "town"));
});

void test("the panel takes only well-formed jumps, and shows errors as text", () => {
  assert.deepEqual(asJump({ type: "open", file: "a.bhv", line: 3 }), { file: "a.bhv", line: 3 });
  for (const message of [null, "open", { type: "open", file: "a.bhv", line: 0 }, { type: "open", line: 1 }]) {
    assert.equal(asJump(message), undefined);
  }
  assert.doesNotMatch(notice("Failed", 'say("</pre><b>")'), /<b>/);
});

void test("words are coloured by their place", async () => {
  await loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const file = "syntaxes/bhv.tmLanguage.json";
  const grammar = await new Registry({
    onigLib: Promise.resolve({ createOnigScanner, createOnigString }),
    loadGrammar: () => Promise.resolve(parseRawGrammar(readFileSync(file, "utf8"), file)),
  }).loadGrammar("source.bhv");
  assert.ok(grammar);
  for (const [line, word, scope] of [
    ["role Guard(weight: Int) {", "role", "storage.type"],
    ["role Guard(weight: Int) {", "weight", "variable.parameter"],
    ["    proactive Rest() { weight 3; cooldown 2min }", "cooldown", "keyword.other.clause"],
    ["    proactive Rest() { weight 3; cooldown 2min }", "2min", "constant.numeric"],
    ["    on at(08:00) become Sentry(@café)", "become", "keyword.control"],
    ["    on at(08:00) become Sentry(@café)", "@café", "variable.other.constant.tag"],
    ["    total += 1", "total", "variable.other"],
    ['    say("Hi, {name(who)} // no")', "name", "entity.name.function"],
    ['    say("Hi, {name(who)} // no")', "// no", "string.quoted.double"],
    ['extern command f() { nwscript "if (x) { Go(); }" }', "Go", "string.quoted.double"],
    ["private task Nap() {", "private", "storage.modifier"],
    ["private task Nap() {", "task", "storage.type"],
    ["private agent var naps = 0", "agent", "storage.type"],
    ["/// A guard.", "guard", "comment.line.documentation"],
  ] as const) {
    const at = line.indexOf(word);
    const scopes: string[] | undefined = grammar
      .tokenizeLine(line, INITIAL)
      .tokens.find((token) => at < token.endIndex)?.scopes;
    assert.equal(scopes?.at(-1), `${scope}.bhv`, `${word} in ${line}`);
  }
});
