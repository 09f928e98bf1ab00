// Finding the compiler and the project on disk.

import { accessSync, chmodSync, constants, existsSync, statSync } from "node:fs";
import path from "node:path";

const PROGRAM = process.platform === "win32" ? "bhvc.exe" : "bhvc";

export interface Surroundings {
  env: NodeJS.ProcessEnv;
  home: string;
  /** What a relative setting counts from. A folder that is not trusted must not be given. */
  workspace?: string | undefined;
}

/** The extension's own `bhvc`. Whatever unpacked it may have dropped its permission to run. */
export function bundledCompiler(extension: string): string | undefined {
  const file = path.join(extension, "bin", PROGRAM);
  try {
    if (!isProgram(file)) chmodSync(file, 0o755);
    return file;
  } catch {
    return undefined;
  }
}

/** What must go before the `PATH` for a shell to find this program as `bhvc`, if anything. */
export function pathPrefix(program: string, { PATH = "" }: NodeJS.ProcessEnv): string | undefined {
  const found = PATH.split(path.delimiter).map((folder) => path.join(folder, PROGRAM));
  if (path.basename(program).toLowerCase() !== PROGRAM || found.find(isProgram) === program) return undefined;
  return path.dirname(program) + path.delimiter;
}

/** The setting may name the program or its folder, or be a name to look for. If it is set, nothing else will do. */
export function findCompiler(setting: string, { env, home, workspace }: Surroundings): string | undefined {
  // Windows' "Copy as path" adds quotes.
  const unquoted = setting.trim().replace(/^"(.*)"$/, "$1");
  const chosen = unquoted.replace(/^~(?=$|[\\/])/, () => home) || PROGRAM;
  const cargo = path.join(env.CARGO_HOME ?? path.join(home, ".cargo"), "bin");
  // A relative entry of the PATH would run whatever an opened folder holds.
  const searched = [...(env.PATH ?? "").split(path.delimiter), cargo].filter((folder) => path.isAbsolute(folder));
  const places = path.basename(chosen) === chosen ? searched.map((folder) => path.join(folder, chosen)) : [];
  if (path.isAbsolute(chosen)) places.push(chosen);
  else if (workspace !== undefined && chosen !== PROGRAM && chosen !== "bhvc") places.push(path.join(workspace, chosen));
  return places.flatMap((place) => [place, `${place}.exe`, path.join(place, PROGRAM)]).find(isProgram);
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The nearest folder with a `bhv.toml`, or else the file on its own. */
export function enclosingProject(file: string): string {
  for (let folder = path.dirname(file); ; folder = path.dirname(folder)) {
    if (existsSync(path.join(folder, "bhv.toml"))) return folder;
    if (folder === path.dirname(folder)) return file;
  }
}

export function folderOf(project: string): string {
  return statSync(project, { throwIfNoEntry: false })?.isDirectory() ? project : path.dirname(project);
}

export function isSource(file: string): boolean {
  return /\.bhv$/i.test(file) || path.basename(file).toLowerCase() === "bhv.toml";
}

/** Whether it is the read-only copy of a standard library file, which belongs to no project. */
export function isStandard(file: string): boolean {
  return /[\\/]bhv-std-\d[^\\/]*[\\/]/.test(file);
}
