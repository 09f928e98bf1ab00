// The files in whatever was dropped or chosen.

import { unzipSync } from "fflate";
import { isHidden } from "./project.ts";

/** In bytes. */
const LARGEST_ZIP = 64 << 20;
/** Of any sort, in a folder. */
const MOST_LOOKED_AT = 20_000;
export const TOO_LARGE = "That is too large for the playground. `bhvc` on your own machine can open it.";

/** A file that has not been read yet. */
export interface Found {
  path: string;
  size: number;
  read(): Promise<Uint8Array>;
}

export function found(path: string, file: File): Found {
  return { path, size: file.size, read: async () => new Uint8Array(await file.arrayBuffer()) };
}

type Handle = { name: string } & ({ kind: "file"; getFile(): Promise<File> } | { kind: "directory"; values(): AsyncIterable<Handle> });

/** Only Chromium has handles for a drop, and on a page from disk it will not read an entry. */
function handleOf(entry: FileSystemEntry): Handle {
  const { name } = entry;
  if (entry.isFile) return { name, kind: "file", getFile: () => new Promise((...ends) => (entry as FileSystemFileEntry).file(...ends)) };
  async function* values() {
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const more = () => new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    for (let some = await more(); some.length > 0; some = await more()) yield* some.map(handleOf);
  }
  return { name, kind: "directory", values };
}

async function walk(handle: Handle, path: string, all: Found[]): Promise<void> {
  if (all.length > MOST_LOOKED_AT) throw new Error(TOO_LARGE);
  if (handle.kind === "file") {
    all.push(found(path, await handle.getFile()));
    return;
  }
  for await (const inner of handle.values()) {
    if (!isHidden(inner.name)) await walk(inner, `${path}/${inner.name}`, all);
  }
}

export async function dropped(transfer: DataTransfer): Promise<Found[]> {
  // The items are gone after the first `await`.
  const items = [...transfer.items].map((item: DataTransferItem & { getAsFileSystemHandle?(): Promise<Handle> }) => {
    const entry = item.webkitGetAsEntry();
    return { folder: entry?.isDirectory && (item.getAsFileSystemHandle?.() ?? handleOf(entry)), file: item.getAsFile() };
  });
  const all: Found[] = [];
  for (const item of items) {
    const folder = await item.folder;
    if (folder) await walk(folder, folder.name, all);
    else if (item.file) all.push(found(item.file.name, item.file));
  }
  return all;
}

export async function unzipped(zip: Found): Promise<Found[]> {
  if (zip.size > LARGEST_ZIP) throw new Error(TOO_LARGE);
  const bytes = await zip.read();
  const unzip = (filter: (file: { name: string; originalSize: number }) => boolean) => {
    try {
      return unzipSync(bytes, { filter });
    } catch (cause) {
      throw new Error(`\`${zip.path}\` cannot be unpacked here. Unpack it yourself, and open its folder.`, { cause });
    }
  };
  const all: Found[] = [];
  unzip(({ name, originalSize }) => {
    // Windows PowerShell writes backslashes, and macOS adds a folder of its own.
    const path = name.replaceAll("\\", "/").replace(/^\.\//, "");
    const read = async () => unzip((file) => file.name === name)[name];
    if (!path.endsWith("/") && !path.startsWith("__MACOSX/")) all.push({ path, size: originalSize, read });
    return false;
  });
  return all;
}
