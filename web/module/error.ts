/** The statuses of battlesim.h, in its order from 1. */
export const ERROR_CODES = [
  "bad_argument",
  "out_of_order",
  "already_shot",
  "off_board",
  "overlap",
  "touch",
  "impossible",
  "ambiguous",
  "too_crowded",
  "no_memory",
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

/** What every failed call throws. Nothing has changed, so the object can still be used. */
export class BattlesimError extends Error {
  override readonly name = "BattlesimError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

/** @internal */
export function unexpected(expected: string, value: unknown): BattlesimError {
  const shown = typeof value === "object" && value ? "an object" : String(value).slice(0, 40);
  const quote = typeof value === "string" ? "'" : "";
  return new BattlesimError("bad_argument", `expected ${expected}, got ${quote}${shown}${quote}`);
}
