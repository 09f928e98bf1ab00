// Remakes the picture in the docs, and measures the page. `BHVC` should name a release build.

import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { bhvc, checked, choose, launch, playground, press, root, visit, workerNamed, world } from "./harness.js";

const HOUR = 3_600_000;

/** @param {() => unknown} act */
async function milliseconds(act) {
  const start = performance.now();
  await act();
  return Math.round(performance.now() - start);
}

console.log(`${statSync(playground).size} bytes; ${gzipSync(readFileSync(playground)).length} with gzip`);
const browser = await launch();
await visit(
  browser,
  playground,
  async (page) => {
    const frame = world(page);
    await frame.getByRole("button", { name: "Pause" }).waitFor();
    console.log(`${Math.round(await page.evaluate(() => performance.now()))} ms until the world plays`);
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
    const taken = await worker.evaluate(
      (hour) =>
        new Promise((resolve) => {
          const { encode } = TextEncoder.prototype;
          TextEncoder.prototype.encode = function (text = "") {
            TextEncoder.prototype.encode = encode;
            const question = JSON.parse(text);
            question.request.commands = Array(hour / 60_000).fill({ do: "run", to: hour });
            const start = performance.now();
            setTimeout(() => resolve(Math.round(performance.now() - start)));
            return this.encode(JSON.stringify(question));
          };
        }),
      HOUR,
    );
    console.log(`${taken} ms for an hour of the tavern, with its replay and its trace`);
  },
  { viewport: { width: 1280, height: 720 } },
);
await browser.close();

const folder = mkdtempSync(join(tmpdir(), "bhv-picture-"));
const outputs = ["--html", join(folder, "tavern.html"), "--trace", join(folder, "tavern.jsonl"), "--reasons"];
console.log(`${await milliseconds(() => bhvc("sim", "examples/tavern.bhv", "--for", "1h", ...outputs))} ms for the same in bhvc sim`);
rmSync(folder, { recursive: true });
