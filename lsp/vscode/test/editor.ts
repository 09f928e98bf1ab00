// A real VS Code: code-server on the loopback address, shown in a headless Chromium.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test, type TestContext } from "node:test";
import { chromium, errors, type Page } from "playwright-core";

export const REPOSITORY = path.resolve("../..");

const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "terminal.integrated.gpuAcceleration": "off",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.enableExperiments": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

function onPath(name: string): string[] {
  return (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, name));
}

const tools = process.env.BHV_EDITOR_TOOLS ?? path.join(REPOSITORY, "target/editor-tools");
const codeServer = [path.join(tools, "bin/code-server"), ...onPath("code-server")].find(existsSync);
const browser = onPath("chromium").find(existsSync);
const compiler = path.resolve(process.env.BHVC ?? path.join(REPOSITORY, "target/debug/bhvc"));

let packed = process.env.BHV_VSIX;

/** The extension with that `bhvc` in it, unless `BHV_VSIX` names one. */
function extension(): string {
  if (packed === undefined) {
    const host = execFileSync("rustc", ["--print", "host-tuple"], { encoding: "utf8" }).trim();
    execFileSync("./package", ["out/bhv.vsix", host, compiler], { stdio: "inherit" });
    packed = "out/bhv.vsix";
  }
  return path.resolve(packed);
}

/** Why the test cannot run here, if it cannot and may be skipped. */
const skip =
  !(codeServer && browser) &&
  !process.env.BHV_NO_SKIP &&
  "needs code-server and chromium: run .ci/install-editor-tools";

export interface Editor {
  page: Page;
  /** The folder that it has open. */
  project: string;
  /** Replaces bhv's settings of the user's. */
  configure: (settings: Record<string, unknown>) => void;
}

export interface Setup {
  /** By their paths from the folder. All may be run as programs. */
  files: Record<string, string | Buffer>;
  isTrusted?: boolean;
  settings?: Record<string, unknown>;
}

type Session = (editor: Editor) => Promise<void>;

/**
 * A test in a new folder, where the only `bhvc` is the extension's own. Driving VS Code is not wholly repeatable, so
 * a session in which a wait runs out is reported, and played once more from its start in a new editor. A wrong value, or
 * a second failure, fails the test.
 */
export function editorTest(name: string, setup: Setup, session: Session): void {
  void test(name, { skip, timeout: 900_000 }, async (context) => {
    try {
      await inNewEditor(context, setup, session);
    } catch (error) {
      if (!(error instanceof Error && error.cause instanceof errors.TimeoutError)) throw error;
      context.diagnostic(`FAILED ONCE, and is played again: ${String(error)}`);
      await inNewEditor(context, setup, session);
    }
  });
}

async function inNewEditor(context: TestContext, setup: Setup, session: Session): Promise<void> {
  const scratch = mkdtempSync(path.join(tmpdir(), "bhv-editor-"));
  const undo: (() => unknown)[] = [];
  const close = async () => {
    for (const step of undo.splice(0).reverse()) await step();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
  };
  // A session that outlasts the test's time ends only when its editor does.
  context.after(close);
  try {
    await session(await openEditor(setup, scratch, undo));
  } finally {
    await close();
  }
}

/** What ends each thing that it starts goes into `undo`. */
async function openEditor({ files, isTrusted = true, settings }: Setup, scratch: string, undo: (() => unknown)[]): Promise<Editor> {
  if (!codeServer || !browser) throw new Error("code-server or chromium is missing: run .ci/install-editor-tools");
  if (!existsSync(compiler)) throw new Error(`there is no ${compiler}: run \`cargo build\`, or set BHVC`);
  const project = path.join(scratch, "the keep");
  const write = (file: string, contents: string | Buffer) => {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, contents, { mode: 0o755 });
  };
  const configure = (values: Record<string, unknown> = {}) => {
    write(path.join(scratch, "data/Machine/settings.json"), JSON.stringify(values));
  };
  for (const [name, contents] of Object.entries(files)) write(path.join(project, name), contents);
  write(path.join(scratch, "data/User/settings.json"), JSON.stringify(SETTINGS));
  configure(settings);

  const withoutCompiler = onPath("bhvc").filter((file) => !existsSync(file)).map((file) => path.dirname(file));
  const env = {
    ...process.env,
    // code-server needs the Node that was installed with it.
    PATH: [path.dirname(codeServer), ...withoutCompiler].join(path.delimiter),
    HOME: scratch,
    CARGO_HOME: scratch,
    XDG_CONFIG_HOME: scratch,
    XDG_DATA_HOME: scratch,
    XDG_CACHE_HOME: scratch,
    EXTENSIONS_GALLERY: "{}",
  };
  const folders = ["--user-data-dir", path.join(scratch, "data"), "--extensions-dir", path.join(scratch, "extensions")];
  execFileSync(codeServer, [...folders, "--install-extension", extension()], { env });
  const disabled = ["telemetry", "update-check", "proxy"].map((what) => `--disable-${what}`);
  if (isTrusted) disabled.push("--disable-workspace-trust");
  const server = spawn(codeServer, [...folders, "--bind-addr", "127.0.0.1:0", "--auth", "none", ...disabled], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(server, "exit");
  undo.push(() => {
    // Its whole process group, which holds the extension host and bhvc.
    if (server.pid !== undefined && server.exitCode === null) process.kill(-server.pid, "SIGKILL");
    return ended;
  });
  const address = await new Promise<string>((resolve, reject) => {
    let log = "";
    server.stdout.on("data", (chunk) => {
      log += String(chunk);
      const found = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(log)?.[1];
      if (found) resolve(found);
    });
    server.on("exit", () => {
      reject(new Error(`code-server ended: ${log}`));
    });
  });

  const window = await chromium.launch({
    executablePath: browser,
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
  undo.push(() => window.close());
  const page = await window.newPage({ viewport: { width: 1600, height: 900 }, colorScheme: "dark" });
  page.setDefaultTimeout(90_000);
  await page.goto(`${address}/?folder=${encodeURIComponent(project)}`);
  return { page, project, configure };
}
