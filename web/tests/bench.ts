/**
 * Measures the first load, and the time from a tap to the frame that shows its result, with the
 * processor slowed four times. Chromium slows only a page's own thread, so here the worker's script
 * runs on that thread. Each case plays whole games, from a page that has just loaded.
 */

import { expect, type Page } from "@playwright/test";
import { cellNamed, load, type Ship, shipName } from "battlesim";
import { CELLS, type Site, test } from "./site.ts";
import { siteBytes } from "./size.ts";

const SLOWDOWN = 4;
const engine = await load();

/** Later workers stay workers: they only refine odds that are already on the screen. */
function runFirstWorkerInPage(): void {
  const RealWorker = Worker;
  class InPage extends EventTarget {
    readonly #loaded: Promise<unknown>;

    constructor(url: URL) {
      super();
      window.Worker = RealWorker;
      window.postMessage = (data) => InPage.#deliver(this, data);
      this.#loaded = import(String(url));
    }

    static #deliver(target: EventTarget, value: unknown): void {
      const data = structuredClone(value);
      queueMicrotask(() => target.dispatchEvent(new MessageEvent("message", { data })));
    }

    postMessage(data: unknown): void {
      this.#loaded.then(() => InPage.#deliver(window, data));
    }
  }
  window.Worker = InPage as unknown as typeof Worker;
}

/** The milliseconds from a click until the boards have changed and a frame has been drawn. */
function timeTap(page: Page, selector: string): Promise<number> {
  return page.locator(selector).evaluate(async (target: HTMLElement) => {
    await new Promise((resolve) => setTimeout(resolve, 50));
    const changed = new Promise((resolve) => {
      const options = { subtree: true, attributeFilter: ["aria-label"] };
      new MutationObserver(resolve).observe(document.body, options);
    });
    const start = performance.now();
    target.click();
    await changed;
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - start;
  });
}

function judge(name: string, times: number[], target: number): void {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number) => sorted[Math.ceil(share * sorted.length) - 1] as number;
  const figures = `median ${at(0.5).toFixed(0)}, 95% ${at(0.95).toFixed(0)}, worst ${at(1).toFixed(0)}`;
  console.log(`${name}, ${times.length} taps: ${figures} ms (target ${target})`);
  expect.soft(at(0.95), name).toBeLessThan(target);
}

/** Taps unshot cells in a scattered order until the game ends. */
async function timeGame({ page }: Site): Promise<number[]> {
  const times: number[] = [];
  while (!(await page.locator(".outcome").count())) {
    const name = CELLS[(37 * times.length + 44) % 100];
    times.push(
      await timeTap(page, `.waters.enemy :is([aria-label="${name}"], [aria-label^="${name},"])`),
    );
  }
  return times;
}

test.describe.configure({ timeout: 600_000 });
test.use({ serviceWorkers: "block" });

test.beforeEach(async ({ page, context }) => {
  await page.addInitScript(runFirstWorkerInPage);
  const browser = await context.newCDPSession(page);
  await browser.send("Emulation.setCPUThrottlingRate", { rate: SLOWDOWN });
});

test("first load", () => {
  console.log(`First load: ${(siteBytes() / 1000).toFixed(0)} KB with gzip (target 500)`);
  expect(siteBytes()).toBeLessThan(500_000);
});

test("moves against Champion", async ({ site }) => {
  await site.startGame("Champion");
  const times = await timeGame(site);
  for (const button of ["Rematch", "Random", "Ready"]) await site.tap(button);
  judge("A move and Champion's reply", [...times, ...(await timeGame(site))], 100);
});

test("moves with a heat map", async ({ site, page }) => {
  await site.startGame("Expert");
  const first = await timeTap(page, ".toggle:first-child");
  judge("The first heat map", [first], 100);
  judge("A move, Expert's reply and the heat map", await timeGame(site), 100);
});

const SOLVED = [
  ["classic", "", 100],
  ["Russian", "4,3,3,2,2,2,1,1,1,1 apart", 500],
  ["German", "5,4,4,3,3,3,2,2,2,2 apart", 500],
] as const;

for (const [name, text, target] of SOLVED) {
  test(`solving the ${name} game`, async ({ site, page }) => {
    const rules = engine.rules(text);
    const referee = rules.referee(rules.player("random", 1).place());
    const position = rules.position();
    const times: number[] = [];
    await page.goto(`./#solve?rules=${text}`);
    while (!referee.turn.won) {
      const [, best = ""] = /Best shot: (\w+)/.exec(await site.status.innerText()) ?? [];
      const shot = referee.fire(cellNamed(rules, best));
      let button = `.answers button:has(.${shot.answer})`;
      if (position.meanings({ cell: shot.cell, answer: shot.answer }).length > 1) {
        await page.locator(button).click();
        button = `.answers button:has-text("${shipName(rules, shot.ship as Ship)},")`;
      }
      position.record(shot);
      times.push(await timeTap(page, button));
    }
    judge(`An answer, its heat map and the best shot, ${name} fleet`, times, target);
  });
}
