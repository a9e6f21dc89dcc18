export interface Preset {
  readonly name: string;
  readonly summary: string;
  /** The parts that differ from the classic game. */
  readonly rules: string;
}
