// Puts the parts together.

import { attachMenu, element, notify, onClick, reasonOf } from "./dom.ts";
import { Editor } from "./editor/editor.ts";
import { Engine, compileModule } from "./engine/engine.ts";
import { helpMenu } from "./manual.ts";
import { FileTabs } from "./panes/files.ts";
import type { FrameListener } from "./panes/frame.ts";
import { showGuide } from "./panes/guide.ts";
import { layOut, showPane } from "./panes/layout.ts";
import { Problems } from "./panes/problems.ts";
import { Tests } from "./panes/tests.ts";
import { World } from "./panes/world.ts";
import { Downloads } from "./work/downloads.ts";
import { examplesMenu, tutorialMenu, workMenu } from "./work/menus.ts";
import { Opening } from "./work/opening.ts";
import { Sharing } from "./work/sharing.ts";
import { Work } from "./work/work.ts";

/** In seconds: how long the compiler may take over one of the editor's questions. */
const PATIENCE = 30;

function showTitle({ project, id, shelf }: Work): void {
  document.title = `${project.name} · bhv playground`;
  element("name").textContent = project.name;
  const own = shelf.hasUnsaved ? "not saved" : "saved in this browser";
  element("saved").textContent = id === undefined ? "edit it to get your own copy" : own;
}

async function start(): Promise<void> {
  layOut();
  const work = new Work();
  const engine = new Engine("editor", () => work.project.files, PATIENCE);
  const editor = new Editor(work, engine);
  const problems = new Problems(work, engine, editor);
  const opening = new Opening(work, engine);
  const listener: FrameListener = { open: (file, line) => void editor.reveal(file, { line }), drag: () => opening.showTarget() };
  const world = new World(work, listener);
  const tests = new Tests(work, listener);
  const sharing = new Sharing(work);
  const downloads = new Downloads(work, world, problems);
  new FileTabs(work, editor);

  problems.onLanguages = (languages) => world.offerLanguages(languages);
  work.on("change", () => {
    notify("tidy");
    showTitle(work);
  });
  work.on("open", () => {
    for (const topic of ["tidy", "download", "opening", "work"]) notify(topic);
    showTitle(work);
    showGuide(work);
    showPane("world");
    showPane("write");
  });

  attachMenu("tutorial", () => tutorialMenu(work));
  attachMenu("examples", () => examplesMenu(work));
  attachMenu("my-work", () => workMenu(work, sharing));
  attachMenu("download", () => downloads.menu());
  attachMenu("help", helpMenu);
  onClick("run-tests", () => tests.run());
  onClick("share", () => sharing.share());
  onClick("tidy", () => editor.tidy());
  onClick("guide-fold", () => (element("guide-fold").ariaExpanded = String(!element("guide").classList.toggle("folded"))));
  // The browser would save this page, which does not hold the project.
  addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.key !== "s") return;
    event.preventDefault();
    downloads.project();
  });

  if (!(await sharing.openAddress())) work.resume();
  work.on("open", () => notify("link"));
  await compileModule();
}

start().catch((error) => {
  notify("start", `The playground cannot run in this browser. It needs a recent Chrome, Edge, Firefox or Safari. The cause: ${reasonOf(error)}`);
});
