// Runs the WebAssembly, away from the page. The first message is the module, and each later one a request.

import type { Reply } from "./protocol.ts";

interface Exports {
  memory: WebAssembly.Memory;
  bhv_request(length: number): number;
  bhv_ask(): void;
  bhv_answer(): number;
  bhv_answer_length(): number;
}

let instance: Promise<WebAssembly.Instance> | undefined;

function lastAnswer(wasm: Exports): string {
  return new TextDecoder().decode(new Uint8Array(wasm.memory.buffer, wasm.bhv_answer() >>> 0, wasm.bhv_answer_length()));
}

function ask(wasm: Exports, request: string): Reply {
  const bytes = new TextEncoder().encode(request);
  // Making room may move the memory, so that comes first.
  const address = wasm.bhv_request(bytes.length) >>> 0;
  new Uint8Array(wasm.memory.buffer, address, bytes.length).set(bytes);
  try {
    wasm.bhv_ask();
  } catch (trap) {
    return { crash: lastAnswer(wasm) || String(trap) };
  }
  return JSON.parse(lastAnswer(wasm));
}

addEventListener("message", async ({ data }: MessageEvent<WebAssembly.Module | string>) => {
  if (typeof data !== "string") {
    instance = WebAssembly.instantiate(data);
    return;
  }
  try {
    postMessage(ask((await instance)?.exports as unknown as Exports, data));
  } catch (error) {
    postMessage({ crash: String(error) });
  }
});
