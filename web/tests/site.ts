/** Uses the page as a person would: by roles and names, and by touch where the device has it. */

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import type Axe from "axe-core";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

export const CELLS = Array.from(
  { length: 100 },
  (_, cell) => `${"ABCDEFGHIJ"[cell % 10]}${Math.floor(cell / 10) + 1}`,
);

export class Site {
  readonly page: Page;
  readonly isPhone: boolean;

  constructor(page: Page, isPhone: boolean) {
    this.page = page;
    this.isPhone = isPhone;
  }

  /** Seeds the page's random numbers, so that every game repeats. */
  static async on(page: Page, isPhone: boolean): Promise<Site> {
    await page.addInitScript(() => {
      Math.random = () => {
        sessionStorage.seed = (Number(sessionStorage.seed ?? 2026) * 48271) % 2147483647;
        return sessionStorage.seed / 2147483647;
      };
    });
    return new Site(page, isPhone);
  }

  get status(): Locator {
    return this.page.getByRole("status");
  }

  get alert(): Locator {
    return this.page.getByRole("alert");
  }

  grid(name: string): Locator {
    return this.page.getByRole("grid", { name });
  }

  /** A role would be looked up for all hundred cells at every tap, which is slow. */
  cell(grid: string, name: string): Locator {
    const named = `:is([aria-label="${name}"], [aria-label^="${name},"])`;
    return this.page
      .locator(`section, .position, .placing`)
      .locator(`[aria-label="${grid}"] ${named}`);
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async tap(target: Locator | string | RegExp): Promise<void> {
    const locator =
      typeof target === "string" || target instanceof RegExp ? this.button(target) : target;
    await (this.isPhone ? locator.tap() : locator.click());
  }

  async choose(...options: string[]): Promise<void> {
    for (const name of options) await this.tap(this.page.getByRole("radio", { name }));
  }

  async startGame(...options: string[]): Promise<void> {
    await this.page.goto("./");
    await this.choose(...options);
    await this.tap("Place your fleet");
    await this.tap("Random");
    await this.tap("Ready");
    await expect(this.status).toContainText("You fire first");
  }

  async fire(name: string): Promise<void> {
    await this.tap(this.cell("Enemy sea", name));
    await expect(this.status).toContainText(`You: ${name} `);
  }

  /** The cell that the heat map rates highest, or with `worst` lowest. Undefined once it is over. */
  async byHeat(worst = false): Promise<string | undefined> {
    const labels = await this.labels(".waters.enemy");
    const rated = labels.flatMap((label) => {
      const [, name, chance] = /^(\w+), [<>]?(\d+)%/.exec(label) ?? [];
      return name ? [{ name, chance: Number(chance) }] : [];
    });
    return rated.sort((a, b) => b.chance - a.chance).at(worst ? -1 : 0)?.name;
  }

  async isOver(): Promise<boolean> {
    return (
      (await this.page.locator(".waters.enemy [role=grid]").getAttribute("aria-readonly")) ===
      "true"
    );
  }

  /** The enemy's cells, from the stored game. */
  enemyCells(): Promise<number[]> {
    return this.page.evaluate(() => {
      type Ship = { bow: number; length: number; down: boolean };
      const ships: Ship[] = JSON.parse(localStorage["battlesim.game"]).fleets.enemy;
      return ships.flatMap(({ bow, length, down }) =>
        Array.from({ length }, (_, part) => bow + part * (down ? 10 : 1)),
      );
    });
  }

  /** What a screen reader would say of each cell within an element. */
  labels(within: string): Promise<string[]> {
    const cells = this.page.locator(`${within} [role=gridcell]`);
    return cells.evaluateAll((all) => all.map((cell) => cell.ariaLabel ?? ""));
  }

  /** Checks a screen with axe, and that it fits the width. It is saved if a folder is named. */
  async inspect(name: string): Promise<void> {
    const { page } = this;
    await page.evaluate(AXE);
    const faults = await page.evaluate(async () => {
      for (const animation of document.getAnimations()) {
        if (animation.effect?.getTiming().iterations !== Infinity) animation.finish();
      }
      const { violations } = await (globalThis as unknown as { axe: typeof Axe }).axe.run();
      return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
    });
    const folder = process.env.BATTLESIM_SCREENSHOTS;
    const path = `${folder}/${base.info().project.name}-${name}.png`;
    if (folder) await page.screenshot({ path, fullPage: true });
    expect.soft(faults, name).toEqual([]);
    const width = await page.evaluate(() => document.documentElement.scrollWidth);
    expect.soft(width, name).toBe(page.viewportSize()?.width);
  }
}

/** Any error that the page logs fails the test. */
export const test = base.extend<{ site: Site }>({
  site: async ({ page, hasTouch }, use) => {
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (line) => line.type() === "error" && errors.push(line.text()));
    await use(await Site.on(page, hasTouch));
    expect(errors).toEqual([]);
  },
});
