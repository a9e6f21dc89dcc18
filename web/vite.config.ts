import { defineConfig } from "vite";
import { offline } from "./scripts/offline.ts";
import { presets } from "./scripts/presets.ts";

export default defineConfig({
  root: "page",
  base: "./",
  appType: "mpa",
  define: { PRESETS: JSON.stringify(presets()) },
  plugins: [offline("page/offline/service-worker.ts")],
  worker: { format: "es" },
  build: { outDir: "../../build/web", emptyOutDir: true, modulePreload: false },
});
