import * as vscode from "vscode";
import { registerCommands } from "./commands";
import { Server } from "./compiler";
import { candidates, shareWithTerminals } from "./locate";
import { isSource } from "./paths";
import { registerTerminalLinks } from "./places";
import { Preview } from "./preview";

let server: Server | undefined;

/** Every window's terminals get `bhvc`, so that `bhvc new` works. The server waits until there is some bhv to serve. */
export function activate(context: vscode.ExtensionContext): void {
  server = new Server(context);
  const preview = new Preview(server);
  let isNeeded = false;
  const refresh = () => {
    if (isNeeded) void server?.restart();
    else shareWithTerminals(context, candidates(context)[0]);
  };
  const startIf = (holds: boolean) => {
    if (!holds || isNeeded) return;
    isNeeded = true;
    refresh();
  };
  context.subscriptions.push(
    preview,
    ...registerCommands(server, preview),
    registerTerminalLinks(),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("bhv.path")) refresh();
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(refresh),
    vscode.workspace.onDidOpenTextDocument((document) => {
      startIf(isServed(document));
    }),
  );
  refresh();
  startIf(vscode.workspace.textDocuments.some(isServed));
  void vscode.workspace.findFiles("**/bhv.toml", "**/node_modules/**", 1).then((found) => {
    startIf(found.length > 0);
  });
}

function isServed(document: vscode.TextDocument): boolean {
  return document.languageId === "bhv" || isSource(document.uri.fsPath);
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
