// The author's projects, in the browser's local storage. Each has a key of its own, so that tabs do not clash.

import { FORMAT_VERSION, type Project, TooNew, decode } from "./project.ts";

const PROJECT_KEY = "bhv.project.";
/** Holds what was last open. */
const BOOKMARK_KEY = "bhv.bookmark";

export type Bookmark = { project?: string; sample?: string };
export type Shelved = { id: string; project: Project; edited: number } | { id: string; fault: string; edited: 0 };

/** Even naming the storage fails where the browser forbids it. */
function attempt<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}

export class Shelf {
  /** What the browser would not store. It lasts until the page is closed. */
  private unsaved = new Map<string, string>();

  get hasUnsaved(): boolean {
    return this.unsaved.size > 0;
  }

  newId(): string {
    return [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("");
  }

  read(id: string): string | undefined {
    return this.unsaved.get(id) ?? attempt(() => localStorage.getItem(PROJECT_KEY + id)) ?? undefined;
  }

  write(id: string, json: string): void {
    try {
      localStorage.setItem(PROJECT_KEY + id, json);
      this.unsaved.delete(id);
    } catch {
      this.unsaved.set(id, json);
    }
  }

  remove(id: string): void {
    attempt(() => localStorage.removeItem(PROJECT_KEY + id));
    this.unsaved.delete(id);
    // There may be room now.
    for (const [other, json] of this.unsaved) this.write(other, json);
  }

  find(id: string): Shelved {
    try {
      const { edited, ...project } = decode(this.read(id) ?? "");
      return { id, project, edited };
    } catch (error) {
      return { id, fault: error instanceof TooNew ? "It was saved by a newer playground." : "It is damaged.", edited: 0 };
    }
  }

  /** The latest first. */
  all(): Shelved[] {
    const keys = (attempt(() => Object.keys(localStorage)) ?? []).filter((key) => key.startsWith(PROJECT_KEY));
    const ids = new Set([...keys.map((key) => key.slice(PROJECT_KEY.length)), ...this.unsaved.keys()]);
    return [...ids].map((id) => this.find(id)).sort((a, b) => b.edited - a.edited);
  }

  /** This tab's own, or else that of the last tab to be used. */
  get bookmark(): Bookmark {
    const stored = attempt(() => JSON.parse(sessionStorage.getItem(BOOKMARK_KEY) ?? localStorage.getItem(BOOKMARK_KEY) ?? ""));
    return stored?.version === FORMAT_VERSION ? stored : {};
  }

  set bookmark(bookmark: Bookmark) {
    const json = JSON.stringify({ version: FORMAT_VERSION, ...bookmark });
    attempt(() => sessionStorage.setItem(BOOKMARK_KEY, json));
    attempt(() => localStorage.setItem(BOOKMARK_KEY, json));
  }
}
