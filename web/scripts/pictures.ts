/** Draws the icons from icon.svg, and takes the manual's picture of the page. */

import { readFileSync } from "node:fs";
import { test } from "../tests/site.ts";

test("icons", async ({ page }) => {
  const icon = readFileSync("page/public/icon.svg", "utf8");
  await page.setContent(`<body style="margin: 0; display: grid">${icon}`);
  for (const size of [192, 512]) {
    await page.setViewportSize({ width: size, height: size });
    await page.screenshot({ path: `page/public/icon-${size}.png` });
  }
});

test("a game", async ({ site, page }) => {
  await page.setViewportSize({ width: 1040, height: 780 });
  await site.startGame("Expert");
  await site.tap("Heat map");
  await page.locator(".heated").first().waitFor();
  for (let shots = 0; shots < 22; shots++) await site.fire((await site.byHeat()) as string);
  await page.mouse.move(0, 0);
  await page.screenshot({ path: "../docs/web.png", animations: "disabled" });
});
