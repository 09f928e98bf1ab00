// The editor that shows this page beside the source, if any does: VS Code, or the playground.

export const isInPlayground = window !== parent && window.name === "bhv-playground";

/** @returns {Editor} */
function playground() {
  document.body.classList.add("framed");
  // A file is for the playground to open, wherever it is dropped.
  addEventListener("dragenter", (event) => event.dataTransfer?.types.includes("Files") && parent.postMessage({ type: "drag" }, "*"));
  return { postMessage: (message) => parent.postMessage(message, "*"), getState: () => undefined, setState() {} };
}

const vsCode = typeof acquireVsCodeApi === "function" ? acquireVsCodeApi() : undefined;

export const editor = isInPlayground ? playground() : vsCode;
