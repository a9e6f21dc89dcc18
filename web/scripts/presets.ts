/** Reads the house rules from the repository's presets, so that the page has no list of its own. */

import { readdirSync, readFileSync } from "node:fs";
import { parse } from "smol-toml";
import type { Preset } from "../page/solve/preset.ts";

const FOLDER = new URL("../../configs/", import.meta.url);
const RULE_KEYS = ["board", "fleet", "touching", "sunk"];

/** A preset that names strategies is a tournament, and not a set of rules. */
export function presets(): Preset[] {
  const files = readdirSync(FOLDER).filter((file) => file.endsWith(".toml"));
  return files.sort().flatMap((file) => {
    const text = readFileSync(new URL(file, FOLDER), "utf8");
    const settings = parse(text);
    if ("strategy" in settings) return [];
    return {
      name: file.replace(/\.toml$/, ""),
      summary: /^# *(.*)/.exec(text)?.[1] ?? "",
      rules: RULE_KEYS.flatMap((key) => settings[key]?.toString() ?? []).join(" "),
    };
  });
}
