// Which `bhvc` to run: the one that the setting names, or else the extension's own.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { bundledCompiler, findCompiler, pathPrefix } from "./paths";

const CHOOSE = "Choose bhvc…";

const NONE_RUNS =
  "The program bhvc that came with the bhv extension does not run on this computer. Install the .vsix that is made " +
  "for your system, or choose another bhvc.";

function setting(): unknown {
  return vscode.workspace.getConfiguration("bhv").get("path") ?? "";
}

/** In order. With no setting, one that the user installed stands in if the extension's own does not run here. */
export function candidates(context: vscode.ExtensionContext): string[] {
  const chosen = setting();
  if (typeof chosen !== "string") return [];
  const { isTrusted, workspaceFolders } = vscode.workspace;
  const workspace = isTrusted ? workspaceFolders?.[0]?.uri.fsPath : undefined;
  const bundled = chosen.trim() === "" ? bundledCompiler(context.extensionPath) : undefined;
  const found = findCompiler(chosen, { env: process.env, home: homedir(), workspace });
  return [bundled, found].filter((program) => program !== undefined);
}

/** The first candidate that works. If none does, the user is told what to do. */
export async function locate(context: vscode.ExtensionContext): Promise<string | undefined> {
  const programs = candidates(context);
  for (const program of programs) {
    if (await isCompiler(program)) return program;
  }
  void offerToChoose(whyNone(setting(), programs[0]));
  return undefined;
}

function whyNone(chosen: unknown, tried: string | undefined): string {
  if (typeof chosen === "string" && chosen.trim() === "") return NONE_RUNS;
  if (tried !== undefined) return `${tried} does not work as bhvc. Correct the setting bhv.path, or empty it.`;
  const named = `The setting bhv.path is ${typeof chosen === "string" ? `"${chosen}"` : JSON.stringify(chosen)}`;
  const isUnsought = !vscode.workspace.isTrusted && typeof chosen === "string" && !path.isAbsolute(chosen);
  const lack = isUnsought ? "a folder that is not trusted is not searched for it" : "there is no program there";
  return `${named}, but ${lack}. Empty it to use the bhvc that came with the extension.`;
}

/** Makes `bhvc` mean this program in the editor's terminals and tasks. */
export function shareWithTerminals(context: vscode.ExtensionContext, program: string | undefined): void {
  const variables = context.environmentVariableCollection;
  const prefix = program === undefined ? undefined : pathPrefix(program, process.env);
  variables.description = "Puts bhvc on the PATH";
  // A shell's own start-up files may set the PATH anew.
  if (prefix) variables.prepend("PATH", prefix, { applyAtProcessCreation: true, applyAtShellIntegration: true });
  else variables.delete("PATH");
}

async function isCompiler(program: string): Promise<boolean> {
  const asked = promisify(execFile)(program, ["--version"], { cwd: homedir(), timeout: 60_000, windowsHide: true });
  asked.child.stdin?.end();
  return asked.then(
    ({ stdout }) => stdout.startsWith("bhvc "),
    () => false,
  );
}

async function offerToChoose(message: string): Promise<void> {
  if ((await vscode.window.showErrorMessage(message, CHOOSE)) !== CHOOSE) return;
  const [file] = (await vscode.window.showOpenDialog({ title: "Where is bhvc?" })) ?? [];
  if (file) await vscode.workspace.getConfiguration("bhv").update("path", file.fsPath, true);
}
