// The language server, and the `bhvc` that it runs in.

import { homedir } from "node:os";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { locate, shareWithTerminals } from "./locate";
import { enclosingProject } from "./paths";

export class Server {
  private client: LanguageClient | undefined;
  private program: string | undefined;
  /** Starts and stops wait for each other. */
  private settled = Promise.resolve();
  private readonly log = vscode.window.createOutputChannel("bhv", { log: true });
  private readonly restarted = new vscode.EventEmitter<void>();
  readonly onRestart = this.restarted.event;

  constructor(private readonly context: vscode.ExtensionContext) {}

  async restart(): Promise<void> {
    await this.inTurn(async () => {
      await this.stopNow();
      await this.startNow();
    });
    this.restarted.fire();
  }

  async stop(): Promise<void> {
    await this.inTurn(() => this.stopNow());
    this.restarted.dispose();
    this.log.dispose();
  }

  /** Where `bhvc` is. One that was missing is looked for again, as it may have been installed since. */
  async compiler(): Promise<string | undefined> {
    await this.inTurn(async () => {
      if (this.program === undefined) await this.startNow();
    });
    return this.program;
  }

  /** The path to give `bhvc` for this file. The server decides, so that commands agree with the squiggles. */
  async projectOf(file: vscode.Uri): Promise<string> {
    return (await this.ask<string>("bhv/project", file)) ?? enclosingProject(file.fsPath);
  }

  scenesOf(project: string): Promise<string[] | undefined> {
    return this.ask("bhv/scenes", vscode.Uri.file(project));
  }

  /** The file that a trace calls `name`, which may be a library's. */
  async sourceOf(project: string, name: string): Promise<vscode.Uri | undefined> {
    const uri = await this.ask<string>("bhv/source", vscode.Uri.file(project), { name });
    return uri === undefined ? undefined : vscode.Uri.parse(uri);
  }

  private async ask<T>(method: string, about: vscode.Uri, more: object = {}): Promise<T | undefined> {
    await this.settled;
    const request = this.client?.sendRequest<T | null>(method, { uri: about.toString(), ...more });
    return (await request?.catch(() => null)) ?? undefined;
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    this.settled = this.settled.then(work).catch((error: unknown) => {
      this.log.error(String(error));
    });
    return this.settled;
  }

  private async startNow(): Promise<void> {
    this.program = await locate(this.context);
    shareWithTerminals(this.context, this.program);
    if (this.program === undefined) return;
    this.client = new LanguageClient(
      "bhv",
      { command: this.program, args: ["lsp"], options: { cwd: homedir() } },
      {
        documentSelector: [
          { language: "bhv", scheme: "file" },
          { language: "bhv", scheme: "untitled" },
          { pattern: "**/bhv.toml", scheme: "file" },
        ],
        outputChannel: this.log,
      },
    );
    await this.client.start();
  }

  private async stopNow(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (client?.isRunning()) await client.dispose();
  }
}
