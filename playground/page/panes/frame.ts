// The replay page in a frame. It speaks as it does to VS Code, and can reach neither this page nor its storage.

export interface FrameListener {
  open(file: string, line: number): void;
  /** Files are being dragged over it. */
  drag(): void;
  exchange?(request: unknown): Promise<unknown>;
}

type FrameMessage = { type: "open"; file: string; line: number } | { type: "drag" } | { type: "exchange"; request: unknown };

export class Frame {
  private frame: HTMLIFrameElement | undefined;

  constructor(
    private holder: HTMLElement,
    private title: string,
    listener: FrameListener,
  ) {
    addEventListener("message", async ({ source, data }: MessageEvent<FrameMessage>) => {
      const inner = this.frame?.contentWindow;
      if (!inner || source !== inner) return;
      if (data.type === "open") listener.open(data.file, data.line);
      if (data.type === "drag") listener.drag();
      if (data.type === "exchange") {
        const reply = await listener.exchange?.(data.request);
        if (reply && inner === this.frame?.contentWindow) inner.postMessage({ type: "reply", reply }, "*");
      }
    });
  }

  get isShown(): boolean {
    return this.frame !== undefined;
  }

  show(html: string): void {
    // By this name the page knows where it is.
    const frame = Object.assign(document.createElement("iframe"), { name: "bhv-playground", title: this.title, srcdoc: html });
    frame.sandbox.add("allow-scripts", "allow-forms");
    this.replace(frame);
    this.frame = frame;
  }

  replace(...children: Node[]): void {
    this.frame = undefined;
    this.holder.replaceChildren(...children);
  }
}
