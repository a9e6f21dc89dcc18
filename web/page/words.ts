export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Makes a sentence of one of the engine's messages. */
export function sentence(message: string): string {
  return capitalised(message) + (/[.?!]$/.test(message) ? "" : ".");
}

export function counted(count: number, noun: string): string {
  // The first toLocaleString of a page takes longer than a whole move.
  const digits = String(count).replace(/\B(?=(\d{3})+$)/g, ",");
  return `${digits} ${noun}${count === 1 ? "" : "s"}`;
}

/** A chance in whole percent, without the sign. It is never rounded to 0 or 100. */
export function percent(chance: number): string {
  if (chance > 0 && chance < 0.005) return "<1";
  return chance < 1 && chance >= 0.995 ? ">99" : String(Math.round(100 * chance));
}
