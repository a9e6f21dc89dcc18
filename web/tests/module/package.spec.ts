import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "@playwright/test";
import { battlesim } from "../command.ts";

const WEB = fileURLToPath(new URL("../..", import.meta.url));

test("the package runs the README's example in an empty project, and has its types", () => {
  const project = mkdtempSync(join(tmpdir(), "battlesim-"));
  const run = (command: string, ...words: string[]) =>
    execFileSync(command, words, { cwd: project, encoding: "utf8", stdio: "pipe" });
  try {
    const packed = run("npm", "pack", "--silent", WEB).trim();
    expect(`${packed.replace("-", " ")}\n`).toBe(battlesim(["--version"]).replace("\n", ".tgz\n"));
    writeFileSync(join(project, "package.json"), '{ "type": "module" }');
    run("npm", "install", "--offline", "--no-audit", `./${packed}`);

    const [, example = ""] =
      /```js\n(.*?)```/s.exec(readFileSync(`${WEB}/README.md`, "utf8")) ?? [];
    writeFileSync(join(project, "main.js"), example);
    expect(run("node", "main.js")).toMatch(/^([A-J]\d+ (miss|hit|sunk \S+)\n){17,}$/);

    writeFileSync(join(project, "typed.ts"), `${example}// @ts-expect-error\nplayer.record(7);\n`);
    run(`${WEB}/node_modules/.bin/tsc`, "--noEmit", "--strict", "--module", "nodenext", "typed.ts");
  } finally {
    rmSync(project, { recursive: true });
  }
});
