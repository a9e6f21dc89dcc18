/** A Vite plugin that writes the service worker, with the list of every file that was built. */

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { type Plugin, transformWithOxc } from "vite";

export function offline(source: string): Plugin {
  return {
    name: "offline",
    async writeBundle({ dir = "" }) {
      const paths = readdirSync(dir, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name))
        .sort();
      const digest = createHash("sha256");
      for (const path of paths) digest.update(readFileSync(path));
      const site = {
        version: digest.digest("hex").slice(0, 16),
        files: paths.map((path) => relative(dir, path).replaceAll(sep, "/")),
      };
      const { code } = await transformWithOxc(readFileSync(source, "utf8"), source);
      writeFileSync(
        join(dir, "service-worker.js"),
        `const SITE = ${JSON.stringify(site)};\n${code}`,
      );
    },
  };
}
