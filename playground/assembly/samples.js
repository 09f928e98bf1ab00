// The tutorial, the examples and the manual, as the page shows them.

import { existsSync, readFileSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {import("../page/content.ts").Sample} Sample */

export const root = fileURLToPath(new URL("../..", import.meta.url));

const PROGRAM = /^```bhv\n(.*?)^```\n/ms;
const ONLY_FOR_BHVC = /<!-- bhvc -->.*?<!-- \/bhvc -->/gs;

/** @param {string[]} path */
export function read(...path) {
  return readFileSync(join(root, ...path), "utf8").replaceAll("\r\n", "\n");
}

/**
 * A step is a `## ` section with a `bhv` block, and the first such block is its program.
 * @param {string} markdown
 * @param {string} file what the program is called
 * @returns {Sample[]}
 */
export function stepsIn(markdown, file) {
  const sections = markdown.replace(ONLY_FOR_BHVC, "").split(/^## /m).slice(1);
  const steps = sections.flatMap((section) => {
    const [title] = section.split("\n", 1);
    const text = PROGRAM.exec(section)?.[1];
    if (text === undefined) return [];
    const words = title.replace(/^\d+\. /, "");
    const project = { name: title, files: [{ name: file, text }] };
    return [{ id: `step ${words.toLowerCase()}`, title, text: section.slice(title.length).replace(PROGRAM, ""), project }];
  });
  if (steps.length === 0) throw new Error(`no step for ${file} was found: each is a \`## \` section with a \`bhv\` block`);
  return steps;
}

/**
 * The first sentence of the comment that a file starts with.
 * @param {string} text
 */
function about(text) {
  const comment = (/^(\/\/.*\n)+/.exec(text)?.[0] ?? "").replace(/^\/\/ ?/gm, "").replaceAll("\n", " ");
  return /^.*?\.(?= |$)/.exec(comment)?.[0] ?? `A program of ${text.trim().split("\n").length} lines.`;
}

/**
 * A folder's sources, settings and translations, and nothing that a build of its host has left there.
 * @param {string} folder
 */
function filesIn(folder) {
  const paths = readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }).map((path) => path.replaceAll("\\", "/"));
  const wanted = paths.filter((path) => /(\.bhv|^bhv\.toml|\.po)$/.test(path) && !/(^|\/)(target|bin|obj|build)\//.test(path));
  return wanted.sort().map((name) => ({ name, text: read(folder, name) }));
}

/**
 * Each file and each folder in `examples/`.
 * @returns {Sample[]}
 */
export function examples() {
  const found = readdirSync(join(root, "examples"), { withFileTypes: true }).flatMap((entry) => {
    const path = join("examples", entry.name);
    const files = entry.isDirectory() ? filesIn(path) : [{ name: entry.name, text: read(path) }];
    const source = files.find((file) => file.name.endsWith(".bhv"));
    const name = basename(entry.name, ".bhv");
    return source ? [{ id: `example ${name}`, title: name, text: about(source.text), project: { name, files } }] : [];
  });
  return found.sort((a, b) => (a.title < b.title ? -1 : 1));
}

export function manual() {
  return Object.fromEntries(readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md")).sort().map((page) => [page, read("docs", page)]));
}

/** The playground's own page, and those that the tutorial leads to. */
export function helpPages() {
  const linked = [...read("docs/tutorial.md").matchAll(/\]\(([\w-]+\.md)[#)]/g)].map(([, page]) => page);
  return [...new Set(["playground.md", ...linked])].filter((page) => existsSync(join(root, "docs", page)));
}
