import { expect } from "@playwright/test";
import { CELLS, type Site, test } from "../site.ts";

const OWN = "Your fleet";

/** Sinks the enemy without a miss, by looking its fleet up. */
async function winAtOnce(site: Site): Promise<void> {
  await expect(site.status).toContainText("You fire first");
  for (const cell of await site.enemyCells()) await site.fire(CELLS[cell] as string);
}

async function placeInRows(site: Site): Promise<void> {
  for (const name of ["A1", "A3", "A5", "A7", "A9"]) await site.tap(site.cell(OWN, name));
  await site.tap("Ready");
}

test("ships are placed, turned and picked up, and an illegal place is explained", async ({
  site,
  page,
}) => {
  await page.goto("./");
  await site.choose("Hard", "Keep apart");
  await site.inspect("setup");
  await site.tap("Place your fleet");
  await expect(site.button("Ready")).toBeDisabled();

  await site.tap(/^Submarine \(3\)/);
  await site.tap(site.cell(OWN, "J1"));
  await expect(site.status).toHaveText(
    "The submarine cannot go at J1: it would run off the board.",
  );
  await site.tap("↻ Turn");
  await site.tap(site.cell(OWN, "J1"));
  await expect(site.cell(OWN, "J3")).toHaveAccessibleName("J3, submarine");

  await site.tap(site.cell(OWN, "I4"));
  await expect(site.status).toContainText(
    "The carrier cannot go at I4: it would touch the submarine",
  );
  await site.tap("↻ Turn");
  await site.tap(site.cell(OWN, "F2"));
  await expect(site.status).toContainText("it would overlap the submarine");
  await site.tap(site.cell(OWN, "B2"));
  await site.tap(site.cell(OWN, "J2"));
  await expect(site.button(/^Submarine/)).toHaveAttribute("aria-pressed", "true");
  await site.tap(site.cell(OWN, "B5"));
  await expect(site.cell(OWN, "B7")).toHaveAccessibleName("B7, submarine");
  await expect(site.cell(OWN, "J2")).toHaveAccessibleName("J2");

  await page.reload();
  await expect(site.cell(OWN, "F2")).toHaveAccessibleName("F2, carrier");
  await site.inspect("placing");
  await site.tap("Random");
  await expect(site.button("Ready")).toBeEnabled();
  expect((await site.labels(".placing")).filter((label) => label.includes(","))).toHaveLength(17);
});

test("a whole game by the heat map survives a reload, and ends with every ship shown", async ({
  site,
  page,
}) => {
  await site.startGame("Easy", "Keep apart");
  await site.inspect("battle-start");
  await site.tap("Heat map");
  await expect(site.cell("Enemy sea", "A1")).toHaveAccessibleName(/^A1, \d+%$/);
  await expect(page.getByText("Your estimated chance of a hit")).toBeVisible();
  const sunk: string[] = [];
  for (let shots = 1, cell = await site.byHeat(); cell; shots++, cell = await site.byHeat()) {
    await site.fire(cell);
    const [, name] = /sank their ([a-z ]+)!/.exec(await site.status.innerText()) ?? [];
    if (name) {
      sunk.push(name);
      await expect(site.cell("Enemy sea", cell)).toHaveAccessibleName(`${cell}, ${name}, sunk`);
    }
    if (shots === 20) {
      const before = await site.labels(".seas");
      await site.inspect("battle-heat");
      await expect(page.getByText("Your chance of a hit")).toBeVisible();
      await page.reload();
      await expect.poll(() => site.labels(".seas")).toEqual(before);
      await site.tap(site.cell("Enemy sea", cell));
      await expect(site.status).toContainText(`${cell} was already shot.`);
    }
  }
  await expect(page.getByRole("heading", { name: "You win!" })).toBeFocused();
  expect(sunk.sort()).toEqual(["carrier", "cruiser", "heavy cruiser", "patrol boat", "submarine"]);
  await site.inspect("won");
  await page.reload();
  await expect(page.getByText("Against Easy you have won 1 and lost 0.")).toBeVisible();
});

test("a lost game shows the ships that were never found", async ({ site, page }) => {
  await site.startGame("Expert", "Fire again");
  const ships = await site.enemyCells();
  for (const cell of CELLS.filter((_, index) => !ships.includes(index))) {
    await site.fire(cell);
    const report = await site.status.innerText();
    if (await site.isOver()) break;
    expect(report, "the enemy fires until it misses").toMatch(
      /Expert:( \w+ (hit|sank)[^.!]*.)* \w+ miss\.$/,
    );
  }
  await expect(page.getByRole("heading", { name: "Expert wins" })).toBeVisible();
  const shown = (await site.labels(".waters.enemy")).map((label) =>
    /carrier|cruiser|sub|boat/.test(label),
  );
  expect(CELLS.flatMap((_, cell) => (shown[cell] ? [cell] : []))).toEqual(
    ships.sort((a, b) => a - b),
  );
  await site.inspect("lost");
});

test("the fleet is on the left, or behind a button on a narrow screen", async ({ site }) => {
  await site.startGame("Normal");
  await site.fire("E5");
  if (site.isPhone) {
    await expect(site.grid(OWN)).toBeHidden();
    await site.tap("Show Your fleet");
    await expect(site.grid("Enemy sea")).toBeHidden();
  } else {
    const [own, enemy] = [
      await site.grid(OWN).boundingBox(),
      await site.grid("Enemy sea").boundingBox(),
    ];
    expect(own && enemy && own.x + own.width < enemy.x && own.y === enemy.y).toBe(true);
  }
  await expect(site.grid(OWN).getByRole("gridcell", { name: /miss|hit/ })).toHaveCount(1);
  await site.tap("Leave game");
  await site.tap("Really leave?");
  await expect(site.button("Place your fleet")).toBeVisible();
});

test("Champion remembers a fleet over rematches and a reload, and says so", async ({
  site,
  page,
}) => {
  await page.goto("./");
  await site.choose("Champion", "Fire again");
  await site.tap("Place your fleet");
  for (let games = 1; games <= 3; games++) {
    await placeInRows(site);
    await winAtOnce(site);
    if (games === 2) await page.reload();
    await expect(page.getByText(`From ${games} layout`)).toBeVisible();
    if (games === 3) {
      await expect(page.getByText("noticed that you use a whole layout again.")).toBeVisible();
      await site.inspect("champion");
    }
    await site.tap("Rematch");
  }
  await placeInRows(site);
  await page.reload();
  await site.tap("Enemy's belief");
  await expect(site.cell(OWN, "A1")).toHaveAccessibleName(/^A1, carrier, >?[5-9]\d%$/);
  await site.inspect("belief");

  await site.tap("Leave game");
  await site.tap("Really leave?");
  await site.tap("Make it forget");
  await site.tap("Place your fleet");
  await placeInRows(site);
  await expect(site.cell(OWN, "A1")).toHaveAttribute("aria-label", /^A1, carrier, \d%$/);
});

test("a game needs only the keyboard", async ({ site, page }) => {
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const tabTo = async (selector: string) => {
    for (let tabs = 0; !(await page.locator(`${selector}:focus`).count()); tabs++) {
      expect(tabs, `Tab reaches ${selector}`).toBeLessThan(12);
      await press("Tab");
    }
  };
  await page.goto("./");
  await tabTo("[name=level]");
  await press("ArrowDown");
  await tabTo(".primary");
  await press("Enter");
  await expect(page.getByRole("heading", { name: "Place your fleet" })).toBeFocused();
  await tabTo("[role=gridcell]");
  await press("r", "Enter", ...Array(4).fill(["ArrowRight", "Enter"]).flat());
  await expect(site.cell(OWN, "E2")).toHaveAccessibleName("E2, patrol boat");
  await tabTo(".primary");
  await press("Enter");
  await expect(page.getByRole("heading", { name: "You against Hard" })).toBeFocused();
  await tabTo(".enemy [role=gridcell]");
  await press("End", "PageDown", "ArrowUp", "ArrowLeft", " ");
  await expect(site.status).toContainText("You: I9 ");
  await expect(site.cell("Enemy sea", "I9")).toBeFocused();
});

test("a stored game that cannot be played is reported, and can be dropped", async ({
  site,
  page,
}) => {
  await site.startGame();
  await page.evaluate(() => {
    const game = JSON.parse(localStorage["battlesim.game"]);
    localStorage["battlesim.game"] = JSON.stringify({ ...game, shots: { you: [500], enemy: [] } });
    localStorage["battlesim.settings"] = "{";
  });
  await page.reload();
  await expect(site.alert).toContainText("cell 500 is off the 10x10 board");
  await site.inspect("breakdown");
  await site.tap("Drop the game and reload");
  await expect(site.button("Place your fleet")).toBeVisible();
});

test("alone with a limit, unnamed sinkings show no ship, and the shots run out", async ({
  site,
  page,
}) => {
  await page.goto("./");
  await site.choose("Says only", "Solo, with a limit");
  await page.getByRole("spinbutton").fill("17");
  await site.inspect("setup-solo");
  await site.tap("Start");
  await expect(site.status).toContainText("17 shots left");
  const ships = await site.enemyCells();
  for (const cell of ships.slice(0, 5)) await site.fire(CELLS[cell] as string);
  await expect(site.status).toContainText("sank a ship!");
  await expect(page.getByText("carrier (5), afloat")).toBeAttached();
  await page.reload();
  await expect(site.status).toContainText("12 shots left");
  await site.inspect("battle-solo");
  const water = CELLS.filter((_, cell) => !ships.includes(cell));
  for (const name of water.slice(0, 12)) await site.fire(name);
  await expect(page.getByRole("heading", { name: "Out of shots" })).toBeVisible();
  await expect(page.getByText("Expert would run out.")).toBeVisible();
  await site.inspect("battle-out-of-shots");
});

test("under equal turns the opponent has its last shot, and may draw", async ({ site, page }) => {
  await site.startGame("Equal turns");
  // The stored game is given shots with which neither side ever misses.
  await page.evaluate(
    (you) => {
      type Ship = { bow: number; length: number; down: boolean };
      const game = JSON.parse(localStorage["battlesim.game"]);
      const enemy = game.fleets.you.flatMap(({ bow, length, down }: Ship) =>
        Array.from({ length }, (_, part) => bow + part * (down ? 10 : 1)),
      );
      const shots = { you, enemy };
      localStorage["battlesim.game"] = JSON.stringify({ ...game, shots });
    },
    await site.enemyCells(),
  );
  await page.reload();
  await expect(page.getByRole("heading", { name: "A draw" })).toBeVisible();
  await site.inspect("battle-draw");
});
