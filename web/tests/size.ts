import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

/** Every file of the site, each with gzip. The first load fetches them all, to work offline. */
export function siteBytes(): number {
  const site = new URL("../../build/web", import.meta.url);
  const entries = readdirSync(site, { recursive: true, withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile())
    .map((entry) => gzipSync(readFileSync(join(entry.parentPath, entry.name))).length)
    .reduce((total, bytes) => total + bytes);
}
