import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const PORT = Number(process.env.TEST_PORT ?? 8417);
const PHONE = { viewport: { width: 320, height: 568 }, hasTouch: true, isMobile: true };

export default defineConfig({
  testDir: "tests",
  outputDir: "../build/web-tests",
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  // Under a folder, as on GitHub Pages, so that an address that is not relative fails.
  webServer: {
    command: `vite preview --host 127.0.0.1 --port ${PORT} --strictPort --base /site/`,
    url: `http://127.0.0.1:${PORT}/site/`,
    env: { PATH: `node_modules/.bin:${process.env.PATH}` },
  },
  use: {
    baseURL: `http://127.0.0.1:${PORT}/site/`,
    actionTimeout: 20_000,
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? String(execSync("command -v chromium")).trim(),
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
  projects: [
    { name: "module", testDir: "tests/module" },
    { name: "phone", testDir: "tests/page", use: { ...PHONE, colorScheme: "dark" } },
    { name: "desktop", testDir: "tests/page", use: { viewport: { width: 1280, height: 800 } } },
    { name: "bench", testMatch: "bench.ts", use: PHONE },
    { name: "pictures", testDir: "scripts", testMatch: "pictures.ts" },
  ],
});
