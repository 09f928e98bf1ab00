// Remakes the picture in the docs, and measures the page. `BHVC` names a release build to compare it with.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { checked, choose, launch, playground, press, root, visit, workerNamed, world } from "./harness.js";

const HOUR = 3_600_000;

console.log(`${statSync(playground).size} bytes; ${gzipSync(readFileSync(playground)).length} with gzip`);
const browser = await launch();
const devtools = await browser.newBrowserCDPSession();

/** The seconds of processor time that pages and their workers have taken, which a busy machine does not inflate. */
async function spent() {
  const { processInfo } = await devtools.send("SystemInfo.getProcessInfo");
  return processInfo.filter(({ type }) => type === "renderer").reduce((sum, { cpuTime }) => sum + cpuTime, 0);
}

await visit(
  browser,
  playground,
  async (page) => {
    const frame = world(page);
    await frame.getByRole("button", { name: "Pause" }).waitFor();
    console.log(`${(await spent()).toFixed(2)} s until the world plays`);
    await checked(page);
    await frame.locator("#time", { hasText: /^0:1/ }).waitFor();
    await frame.locator("#nearby").getByRole("button", { name: "oven" }).click();
    await frame.locator("#menu button").first().click();
    await frame.locator(".bubble", { hasText: "Good morning!" }).waitFor();
    await frame.getByRole("listbox").getByRole("option", { name: "baker" }).click();
    await page.screenshot({ path: join(root, "docs/images/playground.png") });

    await choose(page, "Examples", "tavern");
    await press(frame, "Pause");
    // The page's next request becomes an hour's run, which is answered a minute at a time.
    const worker = await workerNamed(page, "world");
    const before = await spent();
    await worker.evaluate(
      (hour) =>
        new Promise((resolve) => {
          const { encode } = TextEncoder.prototype;
          TextEncoder.prototype.encode = function (text = "") {
            TextEncoder.prototype.encode = encode;
            const question = JSON.parse(text);
            question.request.commands = Array(hour / 60_000).fill({ do: "run", to: hour });
            setTimeout(resolve);
            return this.encode(JSON.stringify(question));
          };
        }),
      HOUR,
    );
    console.log(`${((await spent()) - before).toFixed(2)} s for an hour of the tavern, with its replay and its trace`);
  },
  { viewport: { width: 1280, height: 720 } },
);
await browser.close();

if (process.env.BHVC) {
  const folder = mkdtempSync(join(tmpdir(), "bhv-picture-"));
  const outputs = ["--html", join(folder, "tavern.html"), "--trace", join(folder, "tavern.jsonl"), "--reasons"];
  const sim = [process.env.BHVC, "sim", "examples/tavern.bhv", "--for", "1h", ...outputs];
  const times = execFileSync("sh", ["-c", '"$@" >/dev/null && times', "sh", ...sim], { cwd: root, encoding: "utf8" });
  console.log(`${times.trim().split("\n")[1]} (user, system) for the same in bhvc sim`);
  rmSync(folder, { recursive: true });
}
