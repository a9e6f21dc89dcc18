import { effect } from "@preact/signals";
import { stored } from "./storage.ts";

/** Empty while the page follows the system. */
const chosen = stored("theme", "");

effect(() => {
  document.documentElement.dataset.theme = chosen.value;
});

function switchTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = system === "dark" ? "light" : "dark";
  chosen.value = chosen.value === other ? "" : other;
}

export function ThemeButton() {
  return (
    <button type="button" class="theme" aria-label="Switch light and dark" onClick={switchTheme}>
      <svg viewBox="0 0 20 20" aria-hidden="true">
        <circle cx="10" cy="10" r="8" fill="none" stroke="currentColor" stroke-width="2" />
        <path d="M10 2a8 8 0 0 1 0 16z" fill="currentColor" />
      </svg>
    </button>
  );
}
