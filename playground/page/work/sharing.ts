// A project in the address's fragment: `#v1.`, then its JSON, compressed with zlib, in Base64 for URLs.

import { deflate, fromBase64, inflate, toBase64Url } from "../bytes.ts";
import { askFor, button, make, notify, reasonOf, showDialog } from "../dom.ts";
import { FORMAT_VERSION, type Project, TooNew, decode, encode } from "./project.ts";
import type { Work } from "./work.ts";

/** In characters. Every browser takes an address so long. */
const LONGEST_FRAGMENT = 500_000;
/** In bytes, once it is unpacked. */
const LARGEST_PROJECT = 4 << 20;
/** Mail and chat programs often cut a longer link. */
const SAFE_LENGTH = 2000;

const DAMAGED = "This link is damaged, or was cut short on its way. Ask for it again, or for the project as a file.";
const TOO_LARGE = "This link holds more than the playground takes from a link. Ask for the project as a file.";
const TOO_NEW = "This link was made by a newer playground than this one. Open it in the latest.";

async function projectIn(fragment: string): Promise<Project> {
  try {
    if (fragment.length > LONGEST_FRAGMENT) throw new RangeError();
    // A link is often copied with the full stop or the bracket after it.
    const [, version, packed] = /^v(\d+)\.([\w-]*)/.exec(fragment) ?? [];
    if (Number(version) > FORMAT_VERSION) throw new TooNew();
    const json = new TextDecoder("utf-8", { fatal: true }).decode(await inflate(fromBase64(packed), LARGEST_PROJECT));
    const { name, files } = decode(json);
    return { name, files };
  } catch (cause) {
    throw new Error(cause instanceof TooNew ? TOO_NEW : cause instanceof RangeError ? TOO_LARGE : DAMAGED, { cause });
  }
}

function setFragment(fragment: string): void {
  if (location.hash.slice(1) !== fragment) history.replaceState(null, "", location.href.split("#")[0] + (fragment && `#${fragment}`));
}

export class Sharing {
  constructor(private work: Work) {
    // The address would be of something else than what is shown.
    work.on("open", () => setFragment(""));
    work.on("change", () => setFragment(""));
    addEventListener("hashchange", () => void this.openAddress());
  }

  /** False if the address holds no project. */
  async openAddress(): Promise<boolean> {
    return location.hash.length > 1 && this.open(location.hash.slice(1));
  }

  private async open(fragment: string): Promise<boolean> {
    try {
      const project = await projectIn(fragment);
      const own = this.work.lastOwn();
      // The author's own link, as after a reload.
      if (own && encode({ ...own.project, origin: undefined }) === encode(project)) this.work.openOwn(own.project, own.id);
      else this.work.open(project);
      setFragment(fragment);
      return true;
    } catch (error) {
      notify("link", reasonOf(error));
      return false;
    }
  }

  /** A link from a playground on another machine's disk leads nowhere here, but its fragment is good. */
  askForLink(): void {
    askFor("Open a shared link", "Paste the whole link here", "", (link) => {
      if (!link.includes("#")) return "That is not a link from Share, which has a `#` in it.";
      void this.open(link.slice(link.lastIndexOf("#") + 1).replace(/\s/g, ""));
      return undefined;
    });
  }

  async share(): Promise<void> {
    const json = encode({ ...this.work.project, origin: undefined });
    const fragment = `v${FORMAT_VERSION}.${toBase64Url(await deflate(json))}`;
    if (fragment.length > LONGEST_FRAGMENT || new Blob([json]).size > LARGEST_PROJECT) {
      showDialog("Share", make("p", "This project is too large for a link. Download it, and send the file."));
      return;
    }
    setFragment(fragment);
    const address = Object.assign(document.createElement("input"), { value: location.href, readOnly: true, ariaLabel: "Link" });
    const copy = button("Copy", async (pressed) => {
      address.select();
      try {
        await navigator.clipboard.writeText(address.value);
        pressed.textContent = "Copied";
      } catch {
        pressed.textContent = "Press Ctrl+C";
      }
    });
    copy.className = "primary";
    const notes = ["The whole project is inside this link, as it is now. Nothing is sent anywhere."];
    if (location.protocol === "file:") {
      notes.push("This page is on your own disk, so others open the link in their playground, with My work → Open a shared link.");
    }
    if (address.value.length > SAFE_LENGTH) notes.push("It is long, and some chat programs cut long links. If so, send a download.");
    showDialog("Share", make("div.asking", make("p.row", address, copy), ...notes.map((note) => make("p.quiet", note))));
    copy.focus();
  }
}
