/** A position in the address, as in `#solve?rules=10x10+5,4,3,3,2+apart&shots=E5.miss,D4.hit`. */

import type { Written } from "../worker/solver.ts";

/** Undefined if the address names no position. The engine checks what this returns. */
export function readAddress(address: string): Written | undefined {
  const query = new URLSearchParams(address.slice("solve?".length));
  const stray = [...query.keys()].find(
    (key) => (key !== "rules" && key !== "shots") || query.getAll(key).length > 1,
  );
  if (stray !== undefined) {
    throw new Error(`expected rules and shots, once each, but it has “${stray.slice(0, 40)}”`);
  }
  if (!query.has("rules") && !query.has("shots")) return undefined;
  const shots = (query.get("shots") ?? "")
    .split(",")
    .map((shot) => shot.replaceAll(".", " ").trim());
  return { rules: query.get("rules") ?? "", shots: shots.filter(Boolean) };
}

export function writeAddress({ rules, shots }: Written): string {
  const query = `rules=${rules.replaceAll(" ", "+")}`;
  return `#solve?${query}${shots.length ? `&shots=${shots.join().replaceAll(" ", ".")}` : ""}`;
}
