// The controls of `bhvc play`. Every command acts on the present, wherever the playhead is.

import { formatTime } from "./clock.js";
import { Region, byId, make, prose } from "./dom.js";
import { editor } from "./host.js";
import { keepTest } from "./keeping.js";
import { momentLink } from "./links.js";
import { data } from "./model.js";
import { Player } from "./player.js";
import { Settings } from "./settings.js";
import { placeLink } from "./source.js";
import { TakeOver } from "./takeover.js";

/** In milliseconds: a step of the sandbox, and how long a message stays on the map. */
const [STEP, MESSAGE_STAYS] = [100, 6000];

/** @implements {Game} */
export class PlayControls {
  /**
   * @param {import("./live.js").LiveRun} run
   * @param {import("./map.js").AreaMap} areaMap
   */
  constructor(run, areaMap) {
    this.run = run;
    this.view = run.view;
    this.controls = run.controls;
    this.player = new Player(this, areaMap);
    this.settings = new Settings(this);
    this.takeOver = new TakeOver(this);
    this.errors = new Region("errors");
    this.notices = new Region("notices");
    this.stop = new Region("stopped");
    /** The id of the last notice that was told on the map. */
    this.told = -1;
    this.messageTimer = 0;
    document.body.classList.add("playing");
    byId("step", HTMLElement).addEventListener("click", () => this.step());
    byId("to-present", HTMLElement).addEventListener("click", () => this.controls.seek(data.to));
    byId("rewind", HTMLElement).addEventListener("click", () => void this.order({ do: "rewind", to: STEP * Math.floor(this.view.time / STEP) }));
    byId("keep-test", HTMLElement).addEventListener("click", () => void keepTest(this));
  }

  state() {
    return this.run.state;
  }

  /** @param {Command} command */
  ask(command) {
    return this.run.send(command);
  }

  /** @param {Command} command */
  async order(command) {
    const answer = await this.run.send(command);
    if (answer.error) this.complain(answer.error);
    else if (!this.run.isAtPresent) this.controls.seek(data.to);
    return answer;
  }

  pause() {
    this.run.playback.pause();
  }

  resume() {
    const { playback } = this.run;
    if (playback.speed < 0) playback.speedChoice.value = "1";
    playback.play();
  }

  step() {
    this.pause();
    if (this.view.time < data.to) this.controls.seek(this.view.time + STEP);
    else void this.run.step(STEP);
  }

  /** @param {string} words */
  complain(words) {
    this.tell(make("p.bad", prose(words)));
  }

  /** @param {HTMLElement[]} messages */
  tell(...messages) {
    const place = byId("message", HTMLElement);
    place.replaceChildren(...messages);
    clearTimeout(this.messageTimer);
    this.messageTimer = setTimeout(() => place.replaceChildren(), MESSAGE_STAYS);
  }

  draw() {
    const state = this.state();
    if (!state) return;
    byId("past", HTMLElement).hidden = this.run.isAtPresent || this.run.ending !== "";
    this.drawMessages(state);
    this.takeOver.draw(state);
    if (!byId("character", HTMLElement).hidden) this.settings.drawMotives();
    if (byId("game", HTMLElement).hidden) return;
    this.player.draw(state);
    this.settings.draw(state);
  }

  /** @param {PlayState} state */
  drawMessages({ errors, notices, stopped, time }) {
    this.errors.show([JSON.stringify(errors)], () => {
      const lines = errors.map(({ file, line, message, help }) => {
        // The page has only the sources of the program that runs, in which that line is another.
        const place = line === 0 ? file : editor ? placeLink(file, line) : `${file}:${line}`;
        return make("div", place, file ? ": " : "", prose(message), ...(help ? [make("div.quiet", prose(help))] : []));
      });
      return lines.length ? [make("div.failure", make("b", "Your edit has errors, so the old program runs on."), ...lines)] : [];
    });
    this.notices.show([data.generation, notices.map(({ id }) => id)], () => {
      const rows = notices.map(({ time, text }) => make("tr", make("td", prose(text)), make("td.when", momentLink(time, this.controls))));
      return rows.length ? [make("h3", "Messages"), make("table", ...rows.reverse())] : [];
    });
    this.stop.show([stopped && time], () => (stopped ? [`Stopped at ${formatTime(time)}: ${stopped.who} started ${stopped.entry}.`] : []));
    const fresh = notices.filter(({ id }) => id > this.told).slice(-3).map(({ text }) => text);
    this.told = notices.at(-1)?.id ?? -1;
    if (fresh.length) this.tell(...fresh.map((text) => make("p", prose(text))));
  }
}
