// With SCREENSHOTS set to a folder, every page is saved there as a picture.
import { execSync } from "node:child_process";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { expect, it, onTestFinished } from "vitest";
import { busyTeam } from "../support/busy.ts";
import { linkFor } from "../support/dashboard.ts";

const SCREENS = {
  desk: { viewport: { width: 1200, height: 800 }, colorScheme: "light" },
  phone: { viewport: { width: 360, height: 740 }, colorScheme: "dark", isMobile: true },
};

/** A signed-in page, in a browser that can reach the bot and nothing else. */
async function signedIn(team, screen) {
  const browser = await chromium.launch({
    executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim(),
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"],
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage(screen);
  const complaints = [];
  page.on("console", (message) => complaints.push(message.text()));
  await page.goto(await linkFor(team, team.ira));
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.waitForURL("**/overview");
  return { page, complaints };
}

it.each(Object.entries(SCREENS))("works in Chromium on a %s", { timeout: 240_000 }, async (name, screen) => {
  const team = await busyTeam();
  const { page, complaints } = await signedIn(team, screen);
  async function look(title) {
    await page.waitForLoadState();
    const { SCREENSHOTS } = process.env;
    if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, `${name}-${title}.png`), fullPage: true });
    expect(await page.evaluate(() => document.documentElement.scrollWidth), title).toBe(screen.viewport.width);
  }
  const menu = (label) => page.locator("nav").getByRole("link", { name: label }).click();
  const follow = (label) => page.locator("main").getByRole("link", { name: label }).first().click();

  const [red] = (await page.evaluate(() => getComputedStyle(document.body).color)).match(/\d+/);
  expect(Number(red) > 128).toBe(screen.colorScheme === "dark");
  for (const label of await page.locator("nav a").allTextContents()) {
    await menu(label);
    await look(label.split(" ")[0].toLowerCase());
  }

  await menu("Runs");
  await follow("when is the launch?");
  await page.getByText("Prompt", { exact: true }).first().click();
  await look("timeline");
  await menu("Roundtables");
  await follow("Which database");
  await look("positions");

  await menu("Memory");
  await page.getByRole("searchbox").fill("billing");
  await page.keyboard.press("Enter");
  await page.waitForURL("**/memory?q=billing");
  await look("search");
  await follow("must finish");
  await look("fact");

  await menu("Approvals");
  await page.getByRole("button", { name: "Approve", exact: true }).click();
  await expect.poll(() => team.order.runs).toEqual([{ what: "forty chairs" }]);
  expect(complaints).toEqual([]);
});
