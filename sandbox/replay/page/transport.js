// How a page on a run that is still going reaches whatever runs it. Nothing else in the page knows.

import { editor } from "./host.js";

/**
 * Sends one request, when the last has been answered. It fails if nothing is there any more.
 * @param {LiveRequest} request
 * @returns {Promise<LiveReply | { error: string }>}
 */
export async function exchange(request) {
  if (editor) {
    return new Promise((resolve) => {
      /** @param {MessageEvent} event */
      const listen = (event) => {
        if (event.data?.type !== "reply") return;
        removeEventListener("message", listen);
        resolve(event.data.reply);
      };
      addEventListener("message", listen);
      editor?.postMessage({ type: "exchange", request });
    });
  }
  const response = await fetch("exchange", { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(request) });
  return response.json();
}
