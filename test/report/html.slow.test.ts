import { spawnSync } from "node:child_process";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { renderHtml } from "../../src/report/html.ts";
import { planned, planOf } from "../support/plans.ts";
import { ESCAPES, MARKUP, sample } from "./sample.ts";

const executablePath = spawnSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).stdout.trim();

describe.skipIf(!executablePath)("the page in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath });
  });
  afterAll(() => browser?.close());

  async function show(plan, sources = new Map(), width = 1280) {
    const page = await browser.newPage({ viewport: { width, height: 800 }, offline: true });
    const noise = [];
    page.on("request", (request) => noise.push(request.url()));
    page.on("console", (message) => noise.push(message.text()));
    await page.setContent(renderHtml(plan, false, sources));
    expect(noise).toEqual([]);
    return page;
  }

  test("refusals and warnings come first, then each diff side by side under its reasons", async () => {
    const { plan, sources } = sample();
    const page = await show(plan, sources);
    const box = (text) => page.getByText(text).first().boundingBox();
    const order = ["Would change 1 file", "cannot edit", "restart the master", "edit salt/web.sls", "runas"];
    const tops = (await Promise.all(order.map(box))).map(({ y }) => y);
    expect(tops).toEqual(tops.toSorted((a, b) => a - b));
    const [left, right] = [await page.locator("del").boundingBox(), await page.locator("ins").boundingBox()];
    expect(right.y).toBe(left.y);
    expect(right.x).toBeGreaterThan(640);
  });

  test("markup and escapes in names and contents stay text", async () => {
    const { plan, sources } = sample(MARKUP + ESCAPES);
    const page = await show(plan, sources, 420);
    expect(await page.locator("img, script").count()).toBe(0);
    for (const part of ["section h2", ".reasons", ".error p", ".error pre", ".d2h-diff-table"]) {
      expect(await page.locator(part).textContent()).toContain(`${MARKUP}\\x1b]0;title`);
    }
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(420);
  });

  test("each of 500 files can be reached from the list", async () => {
    const files = Array.from({ length: 500 }, (_, n) => planned("edit", `${n}.sls`, "-- a\n", `++ b${n}\n`));
    const page = await show(planOf("/srv", files));
    await page.getByText("Files (500)").click();
    await page.locator(".contents a").last().click();
    const last = page.locator("section:target");
    expect(await last.textContent()).toContain("++ b499");
    expect((await last.boundingBox()).y).toBeLessThan(800);
  });
});
