/**
 * Measures the first load, and the time from a tap to the frame that shows its result, with the
 * processor slowed four times. Chromium slows only a page's own thread, so here the worker's script
 * runs on that thread. Each case plays a whole game, in a browser profile that is new.
 *
 * Other work on the machine can only add time, so the same game is played several times, and each
 * tap counts with its best time. The slowest tap is then held to the target. On a busy machine that
 * is not enough, so each case is also measured at full speed, as four times the thread's own time.
 */

import { type Browser, expect, type Page } from "@playwright/test";
import { cellNamed, load, type Ship, shipName } from "battlesim";
import { CELLS, Site, test } from "./site.ts";
import { siteBytes } from "./size.ts";

const SLOWDOWN = 4;
const ROUNDS = Number(process.env.ROUNDS ?? 3);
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
    console.timeStamp("tap");
    target.click();
    await changed;
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    console.timeStamp("drawn");
    return performance.now() - start;
  });
}

/** Taps unshot cells in a scattered order until the game ends. */
async function timeGame(site: Site): Promise<number[]> {
  const { page } = site;
  const times: number[] = [];
  while (!(await site.isOver())) {
    const name = CELLS[(37 * times.length + 44) % 100];
    times.push(
      await timeTap(page, `.waters.enemy :is([aria-label="${name}"], [aria-label^="${name},"])`),
    );
  }
  return times;
}

/** Follows the page's advice at a fleet that the module hides. */
async function timeSolving(site: Site, text: string): Promise<number[]> {
  const rules = engine.rules(text);
  const referee = rules.referee(rules.player("random", 1).place());
  const position = rules.position();
  const times: number[] = [];
  await site.page.goto(`./#solve?rules=${text}`);
  while (!referee.turn.won) {
    const [, best = ""] = /Best shot: (\w+)/.exec(await site.status.innerText()) ?? [];
    const shot = referee.fire(cellNamed(rules, best));
    let button = `.answers button:has(.${shot.answer})`;
    if (position.meanings({ cell: shot.cell, answer: shot.answer }).length > 1) {
      await site.page.locator(button).click();
      button = `.answers button:has-text("${shipName(rules, shot.ship as Ship)},")`;
    }
    position.record(shot);
    times.push(await timeTap(site.page, button));
  }
  return times;
}

type TimeTaps = (site: Site) => Promise<number[]>;

async function slowed(site: Site, timeTaps: TimeTaps): Promise<number[]> {
  const session = await site.page.context().newCDPSession(site.page);
  await session.send("Emulation.setCPUThrottlingRate", { rate: SLOWDOWN });
  return timeTaps(site);
}

/** It leaves out the wait for a frame, and the painting that other threads do. */
async function byThreadTime(site: Site, timeTaps: TimeTaps): Promise<number[]> {
  const browser = site.page.context().browser() as Browser;
  await browser.startTracing(site.page, { categories: ["devtools.timeline"] });
  const taps = (await timeTaps(site)).length;
  const { traceEvents } = JSON.parse(String(await browser.stopTracing()));
  const stamps = (traceEvents as { name: string; tts: number }[])
    .filter(({ name }) => name === "TimeStamp")
    .map(({ tts }) => (SLOWDOWN * tts) / 1000)
    .sort((a, b) => a - b)
    .slice(-2 * taps);
  expect(stamps).toHaveLength(2 * taps);
  return stamps.flatMap((stamp, index) => (index % 2 ? stamp - (stamps[index - 1] as number) : []));
}

const METHODS = { slowed, "by thread time": byThreadTime };

function measure(name: string, target: number, timeTaps: TimeTaps): void {
  for (const [method, time] of Object.entries(METHODS)) {
    test(`${name}, ${method}`, async ({ browser }) => {
      test.setTimeout(600_000);
      let best: number[] = [];
      for (let round = 0; round < ROUNDS; round++) {
        const context = await browser.newContext({ serviceWorkers: "block" });
        const site = await Site.on(await context.newPage(), true);
        await site.page.addInitScript(runFirstWorkerInPage);
        best = (await time(site, timeTaps)).map((taken, tap) =>
          Math.min(taken, best[tap] ?? taken),
        );
        await context.close();
      }
      const sorted = best.map(Math.round).sort((a, b) => a - b);
      const figures = `median ${sorted[sorted.length >> 1]} ms, slowest ${sorted.at(-1)} ms`;
      console.log(`${name}, ${method}: ${figures}, of ${sorted.length} taps (target ${target} ms)`);
      expect(sorted.at(-1)).toBeLessThan(target);
    });
  }
}

test("The first load", () => {
  console.log(`The first load: ${Math.round(siteBytes() / 1000)} KB with gzip (target 500 KB)`);
  expect(siteBytes()).toBeLessThan(500_000);
});

measure("A move with Champion's reply, in a rematch", 100, async (site) => {
  await site.startGame("Champion");
  await timeGame(site);
  for (const button of ["Rematch", "Random", "Ready"]) await site.tap(button);
  return timeGame(site);
});

measure("A move with Expert's reply and a heat map", 100, async (site) => {
  await site.startGame("Expert");
  return [await timeTap(site.page, ".toggle:first-child"), ...(await timeGame(site))];
});

measure("Solving the classic game", 100, (site) => timeSolving(site, ""));
measure("Solving the Russian game", 500, (site) => timeSolving(site, "4,3,3,2,2,2,1,1,1,1 apart"));
measure("Solving the German game", 500, (site) => timeSolving(site, "5,4,4,3,3,3,2,2,2,2 apart"));
