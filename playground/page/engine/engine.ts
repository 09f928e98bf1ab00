// A worker that answers questions about the project. It holds only a copy of the text, so it can be thrown away.

import { fromBase64, inflate } from "../bytes.ts";
import { content } from "../content.ts";
import { element, reasonOf } from "../dom.ts";
import type { ProjectFile } from "../work/project.ts";
import type { Questions, Reply } from "./protocol.ts";

/** The worker has gone, and all that it knew. The next question starts another. */
export class Crash extends Error {}

/** The question was dropped on purpose. */
export class Stopped extends Error {}

let compiled: Promise<WebAssembly.Module> | undefined;
let script: string | undefined;

export function compileModule(): Promise<WebAssembly.Module> {
  return (compiled ??= inflate(fromBase64(element("wasm").textContent), Infinity).then((bytes) => WebAssembly.compile(bytes)));
}

/** Rust cannot hold half a character. Its stand-in is as long, so offsets stay right. */
function wellFormed(_: string, value: unknown): unknown {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
}

export class Engine {
  private worker: Worker | undefined;
  /** Those that the worker has. */
  private sent: readonly ProjectFile[] | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private abandon: ((reason: Error) => void) | undefined;
  private stops = 0;

  /**
   * @param files gives another array whenever the project has changed
   * @param patience how many seconds one answer may take
   */
  constructor(
    private name: string,
    private files: () => readonly ProjectFile[],
    private patience?: number,
  ) {}

  /** It fails with a `Crash`, a `Stopped`, or a plain error that says why it was refused. */
  ask<Name extends keyof Questions>(ask: Name, args: Questions[Name][0]): Promise<Questions[Name][1]> {
    const stops = this.stops;
    const answer = this.queue.then(async () => {
      const module = await compileModule();
      if (stops !== this.stops) throw new Stopped();
      return this.send(module, { ask, ...args });
    });
    this.queue = answer.catch(() => {});
    return answer as Promise<Questions[Name][1]>;
  }

  /** Drops every question that has no answer yet. */
  stop(): void {
    this.stops += 1;
    this.abandon?.(new Stopped());
  }

  private send(module: WebAssembly.Module, question: object): Promise<unknown> {
    const worker = (this.worker ??= this.start(module));
    const files = this.files();
    worker.postMessage(JSON.stringify({ ...question, files: files === this.sent ? undefined : files }, wellFormed));
    this.sent = files;
    return new Promise((resolve, reject) => {
      const tooLong = () => abandon(new Crash(`it was still busy after ${this.patience} seconds`));
      const timer = this.patience && setTimeout(tooLong, this.patience * 1000);
      const finish = () => {
        clearTimeout(timer);
        this.abandon = undefined;
      };
      const abandon = (reason: Error) => {
        finish();
        worker.onmessage = worker.onerror = null;
        worker.terminate();
        this.worker = this.sent = undefined;
        reject(reason);
      };
      this.abandon = abandon;
      worker.onerror = (event) => abandon(new Crash(event.message || "the browser would not run it"));
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        if ("crash" in data) return abandon(new Crash(data.crash));
        finish();
        return "refusal" in data ? reject(new Error(data.refusal)) : resolve(data.answer);
      };
    });
  }

  private start(module: WebAssembly.Module): Worker {
    script ??= URL.createObjectURL(new Blob([content.worker], { type: "text/javascript" }));
    const worker = new Worker(script, { name: this.name });
    worker.postMessage(module);
    return worker;
  }
}

/** What to tell the author. `what` starts a sentence. */
export function excuse(what: string, error: unknown): string {
  if (error instanceof Crash) return `${what} had to be stopped, but your text is safe. The cause: ${error.message}`;
  return reasonOf(error);
}
