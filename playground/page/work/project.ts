// A project, and the form in which it is stored and shared. What is stored must open in every later release.

export const FORMAT_VERSION = 1;
export const MOST_FILES = 500;
export const LONGEST_NAME = 200;

export interface ProjectFile {
  /** Its path in the project, with `/` between folders. */
  readonly name: string;
  readonly text: string;
}

export interface Project {
  readonly name: string;
  readonly files: readonly ProjectFile[];
  /** The id of the sample that it began as. */
  readonly origin?: string;
}

/** Stored by a later release than this page's. */
export class TooNew extends Error {}

export function isSource(name: string): boolean {
  return /\.bhv$/i.test(name);
}

/** Whether `bhvc` passes over a file of this path in a project's folder. */
export function isHidden(path: string): boolean {
  return path.split("/").some((part) => /^(\.|~\$|target$|node_modules$)/.test(part));
}

/** Why a file cannot be called so, beside those others. The name must be safe to unpack on any system. */
export function faultInName(name: string, others: readonly ProjectFile[]): string | undefined {
  if (name.length > LONGEST_NAME) return "That name is too long.";
  if (/[\p{Cc}\\:*?"<>|]/u.test(name)) return 'A name cannot have any of \\ : * ? " < > | in it.';
  if (name.split("/").includes("") || isHidden(name)) return "A name cannot start with a dot or a slash, or be in `target`.";
  const [path, paths] = [`${name.toLowerCase()}/`, others.map((other) => `${other.name.toLowerCase()}/`)];
  if (paths.some((other) => other.startsWith(path) || path.startsWith(other))) return `There is already a \`${name}\`.`;
  return undefined;
}

/** As the editor would hold it, and as `bhvc` would read it: so both count the same offsets. */
export function plainText(text: string): string {
  return text.replace(/\r\n?/g, "\n").replaceAll("\0", "").replace(/^\ufeff+/, "");
}

export function encode({ name, origin, files }: Project, more: object = {}): string {
  return JSON.stringify({ version: FORMAT_VERSION, name, origin, files, ...more });
}

/** Trusts nothing in it. */
export function decode(json: string): Project & { edited: number } {
  const { version, name, origin, files, edited }: Record<string, unknown> = JSON.parse(json);
  if (typeof version === "number" && version > FORMAT_VERSION) throw new TooNew();
  const hasFiles = Array.isArray(files) && files.length > 0 && files.length <= MOST_FILES;
  if (version !== FORMAT_VERSION || typeof name !== "string" || !hasFiles) throw new TypeError("it is no project");
  const checked: ProjectFile[] = [];
  for (const file of files) {
    if (typeof file.name !== "string" || typeof file.text !== "string" || faultInName(file.name, checked)) throw new TypeError("it is no file");
    checked.push({ name: file.name, text: plainText(file.text) });
  }
  return {
    name: name.slice(0, LONGEST_NAME),
    files: checked,
    origin: typeof origin === "string" ? origin : undefined,
    edited: typeof edited === "number" ? edited : 0,
  };
}
