// The two ways in which `bhvc` runs a scene for the preview.

import { execFile, spawn } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { type Warning, warningsIn } from "./output";
import { notice } from "./page";
import { folderOf } from "./paths";

export interface Run {
  compiler: string;
  project: string;
  scene: string | undefined;
  /** Ends it. */
  signal: AbortSignal;
}

const FAILED = "The scene could not be played";

function options({ project, scene }: Run): string[] {
  return [project, ...(scene === undefined ? [] : [`--scene=${scene}`])];
}

/** The replay of a whole run, or a page that says why there is none. */
export async function simulate(run: Run, time: string): Promise<{ page: string; warnings: Warning[] }> {
  const scratch = await mkdtemp(path.join(tmpdir(), "bhv-replay-"));
  const page = path.join(scratch, "replay.html");
  const args = ["sim", ...options(run), `--for=${time}`, "--html", page];
  try {
    const settings = { cwd: folderOf(run.project), signal: run.signal, maxBuffer: 64 << 20, windowsHide: true };
    const { stderr } = await promisify(execFile)(run.compiler, args, settings);
    return { page: await readFile(page, "utf8"), warnings: warningsIn(stderr) };
  } catch (error) {
    const { stderr = "" } = error as { stderr?: string };
    const badTime = /^error: .* for '--for <TIME>': (.*)$/m.exec(stderr)?.[1];
    const why = badTime && `The setting bhv.simulateFor is "${time}": ${badTime}.`;
    return { page: notice(FAILED, why ?? (stderr || String(error))), warnings: [] };
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

export interface Viewer {
  show(page: string): void;
  reply(reply: unknown): void;
  /** It has ended by itself, and `show` has been given the reason. */
  ended(): void;
}

/** Starts a world that runs while the page asks it to. Gives the way to pass on the page's requests. */
export function play(run: Run, viewer: Viewer): (request: object) => void {
  const { signal } = run;
  const settings = { cwd: folderOf(run.project), signal, windowsHide: true };
  const child = spawn(run.compiler, ["play", ...options(run), "--stdio"], settings);
  let printed = "";
  let hasPage = false;
  const note = (text: unknown) => (printed = (printed + String(text)).slice(-1 << 16));
  child.stderr.setEncoding("utf8").on("data", note);
  child.on("error", note);
  // It has ended, and `close` says why.
  child.stdin.on("error", () => undefined);
  createInterface({ input: child.stdout }).on("line", (line) => {
    if (signal.aborted) return;
    const message: unknown = JSON.parse(line);
    if (hasPage) viewer.reply(message);
    else viewer.show((message as { page: string }).page);
    hasPage = true;
  });
  child.on("close", () => {
    if (signal.aborted) return;
    viewer.show(notice(FAILED, printed || "bhvc has ended."));
    viewer.ended();
  });
  return (request) => child.stdin.write(`${JSON.stringify(request)}\n`);
}
