// node assemble.js WASM LICENCES OUT.html
// Puts the page's code, its WebAssembly and its content in one file.

import { buildSync } from "esbuild";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { deflateSync } from "node:zlib";
import { examples, helpPages, manual, read, root, stepsIn } from "./samples.js";

/** In bytes. It must be small enough to send by mail. */
const LARGEST_PAGE = 4_000_000;

/** @param {string} entry */
function bundle(entry) {
  const entryPoints = [join(root, "playground/page", entry)];
  const { outputFiles } = buildSync({ entryPoints, bundle: true, minify: true, write: false, format: "iife", target: "es2022", legalComments: "none" });
  return outputFiles[0].text;
}

/** @param {string | Buffer} contents */
function packed(contents) {
  return deflateSync(contents, { level: 9 }).toString("base64");
}

const [wasm, licences, out] = process.argv.slice(2);

/** @type {import("../page/content.ts").Content} */
const content = {
  version: /^version = "(.*)"/m.exec(read("Cargo.toml"))?.[1] ?? "",
  welcome: stepsIn(read("playground/welcome.md"), "market.bhv")[0],
  steps: stepsIn(read("docs/tutorial.md"), "street.bhv"),
  examples: examples(),
  manual: manual(),
  helpPages: helpPages(),
  licences: readFileSync(licences, "utf8"),
  worker: bundle("engine/worker.ts"),
};

/** @type {Record<string, string>} */
const parts = {
  style: bundle("page.css"),
  content: packed(JSON.stringify(content)),
  wasm: packed(readFileSync(wasm)),
  script: bundle("main.ts"),
};
// After `<!--`, a `<script` would make the browser pass over the script's end.
if (/<\/?script/i.test(parts.script)) throw new Error("the script cannot stand in a page: it has a script's tag in it");

const html = read("playground/page/page.html").replace(/\/\* (\w+) \*\//g, (_, part) => parts[part]);
const size = Buffer.byteLength(html);
if (size > LARGEST_PAGE) throw new Error(`the page has ${size} bytes, and may have ${LARGEST_PAGE}`);
mkdirSync(dirname(out), { recursive: true });
writeFileSync(`${out}.part`, html);
renameSync(`${out}.part`, out);
console.log(`${out}: ${(size / 1e6).toFixed(2)} MB`);
