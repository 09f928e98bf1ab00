// Puts the parts together.

import { formatElapsed, formatTime, gameClock } from "./clock.js";
import { Region, byId, clamp, make, prose } from "./dom.js";
import { PlayControls } from "./game.js";
import { editor, isInPlayground } from "./host.js";
import { Inspector } from "./inspector.js";
import { bindKeys } from "./keys.js";
import { drawLearning } from "./learning.js";
import { LiveRun } from "./live.js";
import { AreaMap } from "./map.js";
import { MemoryPanel } from "./memory.js";
import { characters, data, indexAt, subjectNamed, subjects } from "./model.js";
import { Playback } from "./playback.js";
import { drawMotives } from "./plot.js";
import { SpeechPanel } from "./speech.js";
import { SummaryPanel, failureWords } from "./summary.js";
import { followTheme } from "./theme.js";
import { Timeline } from "./timeline.js";

const PANELS = ["game", "character", "memory", "transcript", "summary"];

const scrub = byId("scrub", HTMLInputElement);
const notes = new Region("notes");

/** Where the page opens: on a failure, or where the reader was before VS Code loaded it afresh. @returns {View} */
function firstView() {
  const remembered = data.failure || data.live ? undefined : editor?.getState();
  const names = [remembered?.who ?? [], data.failure?.concerned ?? []].flat();
  const time = data.failure?.time ?? remembered?.time ?? (data.live ? data.to : data.from);
  return { time: clamp(time, data.from, data.to), chosen: names.map((name) => subjectNamed.get(name)).find(Boolean) ?? characters[0] };
}

const view = firstView();
// A newcomer sees the timeline fill at once.
if (isInPlayground && data.live) byId("span", HTMLSelectElement).value = "20000";

/** @type {Controls} */
const controls = {
  seek(time) {
    view.time = clamp(time, data.from, data.to);
    render();
  },
  choose(subject) {
    view.chosen = subject;
    areaMap.follow(subject);
    showPanel("character");
  },
  chooseNamed(name) {
    const subject = subjectNamed.get(name);
    if (subject) controls.choose(subject);
  },
  refresh() {
    view.chosen = (view.chosen && subjectNamed.get(view.chosen.name)) ?? characters[0];
    drawHeader();
    controls.seek(view.time);
  },
};
const areaMap = new AreaMap(view, controls);
const timeline = new Timeline(view, controls);
const playback = new Playback(view, controls);
const liveRun = data.live ? new LiveRun(view, controls, playback) : undefined;
const playControls = liveRun && data.live === "play" ? new PlayControls(liveRun, areaMap) : undefined;
/** @type {{ draw(): void }[]} */
const parts = [timeline, areaMap, new Inspector(view, controls), new MemoryPanel(view, controls), new SpeechPanel(view, controls), new SummaryPanel(controls)];

function render() {
  scrub.valueAsNumber = view.time;
  scrub.ariaValueText = byId("time", HTMLElement).textContent = formatTime(view.time);
  const clock = gameClock(view.time);
  byId("clock", HTMLElement).textContent = clock ? `day ${clock.day}, ${clock.face}` : "";
  parts.forEach((part) => part.draw());
  playControls?.draw();
  drawMotives(view, timeline.from, timeline.span);
  drawLearning(view, timeline.from, timeline.span);
  if (!playback.isPlaying) editor?.setState({ time: view.time, who: view.chosen?.name });
}

function drawHeader() {
  const state = liveRun?.state;
  const title = state ? `${state.scene}, seed ${state.seed}` : data.title || data.scene || "Replay";
  document.title = `${title} · bhv ${playControls ? "play" : "replay"}`;
  byId("title", HTMLElement).textContent = title;
  byId("facts", HTMLElement).textContent = [
    data.scene && !title.includes(data.scene) && data.scene,
    `${data.heads} character${data.heads === 1 ? "" : "s"}`,
    data.from > 0 ? `from ${formatElapsed(data.from)} to ${formatElapsed(data.to)}` : formatElapsed(data.to),
  ].filter(Boolean).join(" · ");
  const isEmpty = data.live === "follow" && subjects.length === 0;
  const notices = [...data.notices, liveRun?.ending || liveRun?.trouble || (isEmpty && "Waiting for the trace's first line.") || []].flat();
  notes.show([data.generation, notices], () => [
    ...(data.failure ? [make("p.failure", ...failureWords(data.failure, controls))] : []),
    ...notices.map((notice) => make("p", prose(notice))),
  ]);
  byId("show-memory", HTMLElement).hidden = !subjects.some(({ memory }) => memory.length > 0);
  byId("show-transcript", HTMLElement).hidden = !subjects.some(({ speech }) => speech.length > 0);
  [scrub.min, scrub.max] = [String(data.from), String(data.to)];
}

/** @param {string} wanted */
function showPanel(wanted) {
  for (const panel of PANELS) {
    byId(panel, HTMLElement).hidden = panel !== wanted;
    byId(`show-${panel}`, HTMLElement).ariaPressed = String(panel === wanted);
  }
  render();
}

/** @param {number} by */
function chooseNeighbour(by) {
  const neighbour = characters[view.chosen?.lane ? characters.indexOf(view.chosen) + by : 0];
  if (neighbour) controls.choose(neighbour);
}

/** @param {number} by */
function seekChange(by) {
  const states = view.chosen?.states ?? [];
  const row = states[by > 0 ? indexAt(states, view.time) + 1 : indexAt(states, view.time - 1)];
  if (row) controls.seek(row[0]);
}

/** @param {PlayControls} game */
function playKeys(game) {
  const choices = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((digit) => [digit, () => game.takeOver.choose(digit - 1)]);
  return { s: () => game.step(), ...Object.fromEntries(choices) };
}

bindKeys({
  " ": () => playback.toggle(),
  ArrowLeft: (event) => controls.seek(view.time - (event.shiftKey ? 10000 : 1000)),
  ArrowRight: (event) => controls.seek(view.time + (event.shiftKey ? 10000 : 1000)),
  ArrowUp: () => chooseNeighbour(-1),
  ArrowDown: () => chooseNeighbour(1),
  Home: () => controls.seek(data.from),
  End: () => controls.seek(data.to),
  ",": () => seekChange(-1),
  ".": () => seekChange(1),
  "+": () => areaMap.magnify(1.4),
  "=": () => areaMap.magnify(1.4),
  "-": () => areaMap.magnify(1 / 1.4),
  0: () => areaMap.magnify(0),
  ...(playControls && playKeys(playControls)),
  "?": () => byId("keys", HTMLDialogElement).showModal(),
});
scrub.addEventListener("input", () => controls.seek(scrub.valueAsNumber));
byId("show-keys", HTMLElement).addEventListener("click", () => byId("keys", HTMLDialogElement).showModal());
PANELS.forEach((panel) => byId(`show-${panel}`, HTMLElement).addEventListener("click", () => showPanel(panel)));
followTheme(byId("theme", HTMLElement), render);
controls.refresh();
new ResizeObserver(render).observe(byId("stage", HTMLElement));
if (playControls) showPanel("game");
const startsByItself = isInPlayground && !data.failure && !matchMedia("(prefers-reduced-motion: reduce)").matches;
if (data.live === "follow" || startsByItself) playback.play();
void liveRun?.keepUp();
