import { computed, signal } from "@preact/signals";

/** What follows the # in the address. It changes only when the person goes somewhere. */
export const address = signal({ text: location.hash.slice(1) });

addEventListener("hashchange", () => {
  address.value = { text: location.hash.slice(1) };
});

export const section = computed(() => {
  const name = address.value.text.split("?")[0];
  if (name === "solve") return "solve";
  return name === "play" || name === "" ? "play" : "unknown";
});
