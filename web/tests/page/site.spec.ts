import { expect } from "@playwright/test";
import { test } from "../site.ts";
import { siteBytes } from "../size.ts";

test("after one load it plays and solves with no network", async ({
  site,
  page,
  context,
  baseURL,
}) => {
  const requested: string[] = [];
  context.on("request", (request) => requested.push(request.url()));
  await page.goto("./");
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await (await context.newCDPSession(page)).send("Network.clearBrowserCache");
  await context.setOffline(true);
  await page.goto("about:blank");
  await site.startGame("Champion");
  await site.fire("E5");
  await page.goto("./?from=a-friend#solve?rules=16x16+3,3,2,2");
  await expect(page.getByText("These are exact")).toBeVisible();
  expect(requested.filter((url) => !url.startsWith(baseURL as string))).toEqual([]);
});

test("it can be put on a home screen", async ({ page, context }) => {
  await page.goto("./");
  const browser = await context.newCDPSession(page);
  const { installabilityErrors } = await browser.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);
  const { errors, data } = await browser.send("Page.getAppManifest");
  expect(errors).toEqual([]);
  for (const { src } of JSON.parse(data ?? "").icons)
    expect((await page.request.get(src)).ok()).toBe(true);
});

test("it plays where storage is blocked", async ({ site, page }) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("denied", "SecurityError");
      },
    });
  });
  await site.startGame();
  await site.fire("A1");
});

test("the choice of light or dark is kept", async ({ site, page }) => {
  const paper = () =>
    page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
  await page.goto("./");
  const system = await paper();
  await site.tap("Switch light and dark");
  await page.reload();
  await expect.poll(paper).not.toBe(system);
  await site.inspect("other-theme");
});

test("the whole site is under 500 KB compressed", () => {
  expect(siteBytes()).toBeLessThan(500_000);
});

test("both seas fit side by side on a phone that is turned", async ({ site, page }) => {
  await site.startGame();
  for (const size of [
    { width: 568, height: 320 },
    { width: 844, height: 390 },
  ]) {
    await page.setViewportSize(size);
    for (const grid of ["Your fleet", "Enemy sea"]) {
      await expect(site.cell(grid, "J5")).toBeInViewport({ ratio: 0.95 });
    }
  }
});
