// The menus from which a project is opened.

import { type Sample, content } from "../content.ts";
import { askFor, button, element, make, menuItem, notify } from "../dom.ts";
import { LONGEST_NAME } from "./project.ts";
import type { Sharing } from "./sharing.ts";
import type { Shelved } from "./shelf.ts";
import type { Work } from "./work.ts";

const BLANK = "use std.catalogue\nuse std.world\n\n";

function sampleItem(work: Work, sample: Sample, about = ""): HTMLElement {
  const item = menuItem(sample.title, about, () => work.openSample(sample));
  if (work.id === undefined && work.project.origin === sample.id) item.ariaCurrent = "true";
  return item;
}

export function tutorialMenu(work: Work): Node[] {
  return [content.welcome, ...content.steps].map((step) => sampleItem(work, step));
}

export function examplesMenu(work: Work): Node[] {
  return content.examples.map((example) => sampleItem(work, example, example.text));
}

function shelvedRow(work: Work, shelved: Shelved): HTMLElement {
  const name = "project" in shelved ? shelved.project.name : "A project that cannot be opened";
  const when = new Date(shelved.edited).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const open =
    "project" in shelved
      ? menuItem(name, when, () => work.openOwn(shelved.project, shelved.id))
      : menuItem(name, shelved.fault, () => notify("work", `That project cannot be opened. ${shelved.fault}`));
  if (shelved.id === work.id) open.ariaCurrent = "true";
  const remove = button("Delete", () => confirm(`Delete "${name}" for ever?`) && work.remove(shelved.id));
  remove.ariaLabel = `Delete ${name}`;
  return make("div.shelved", open, remove);
}

export function workMenu(work: Work, sharing: Sharing): Node[] {
  const shelved = work.shelf.all().map((project) => shelvedRow(work, project));
  const rename = () =>
    askFor("Rename this project", "Its name", work.project.name, (name) => {
      if (!name || name.length > LONGEST_NAME) return `A name has from 1 to ${LONGEST_NAME} letters.`;
      work.change({ name });
      return undefined;
    });
  return [
    menuItem("New project", "", () => work.begin({ name: "Untitled", files: [{ name: "main.bhv", text: BLANK }] })),
    menuItem("Open files…", "", () => element("choose-files").click()),
    menuItem("Open a folder…", "", () => element("choose-folder").click()),
    menuItem("Open a shared link…", "", () => sharing.askForLink()),
    menuItem("Rename this project…", "", rename),
    make("hr"),
    ...(shelved.length > 0 ? shelved : [make("p.quiet", "Whatever you change is kept here, in this browser.")]),
  ];
}
