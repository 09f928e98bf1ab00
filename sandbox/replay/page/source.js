// Links to lines of source.

import { byId, link, make } from "./dom.js";
import { editor } from "./host.js";
import { data } from "./model.js";

/** @param {string} file a path, and after a line break the number of its edition, if it is not the first */
function pathOf(file) {
  return file.split("\n")[0];
}

/** @param {string} path */
export function latestEdition(path) {
  return [...data.sources.keys()].findLast((file) => pathOf(file) === path) ?? path;
}

/** @param {Label} label */
function openSource({ file, line }) {
  const path = pathOf(file);
  const isLatest = file === latestEdition(path);
  // The editor has only the latest edition, in which the line may be another.
  if (editor && isLatest) return editor.postMessage({ type: "open", file: path, line });
  const texts = (data.sources.get(file) ?? "").split(/\r?\n/);
  const lines = texts.map((text, place) => make(place + 1 === line ? "li.current" : "li", text));
  byId("source-name", HTMLElement).textContent = `${path}:${line}${isLatest ? "" : ", before an edit"}`;
  byId("source-lines", HTMLElement).replaceChildren(...lines);
  byId("source", HTMLDialogElement).showModal();
  return lines[line - 1]?.scrollIntoView({ block: "center" });
}

/**
 * A name, which leads to its source where that can be shown.
 * @param {Label} label
 */
export function sourceLink(label) {
  const { name, file, line } = label;
  const element = line > 0 && (editor || data.sources.has(file)) ? link(name, () => openSource(label)) : make("span", name);
  if (line > 0) element.title = `${pathOf(file)}:${line}`;
  return element;
}

/**
 * `path:line`, in the file as it now is.
 * @param {string} path
 * @param {number} line
 */
export function placeLink(path, line) {
  return sourceLink({ name: `${path}:${line}`, file: latestEdition(path), line });
}
