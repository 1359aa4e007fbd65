import { checkOptions } from "../core/options.js";
import { distance } from "../metrics/pairwise.js";
import type { Unit } from "../metrics/types.js";
import { inFrame, type Position, readPosition } from "./position.js";

export interface SeparationOptions {
  /** The default is "km" on Earth and "deg" on the sky. */
  unit?: Unit;
  /** The sphere's radius in km, for a unit of length. */
  radius?: number;
}

/** The great-circle distance between two positions. On the sky their frames may differ. */
export function separation(a: Position, b: Position, options: SeparationOptions = {}): number {
  checkOptions(options, ["unit", "radius"], "separation");
  const { angles, frame } = readPosition(a, () => "the first position");
  const second = (): string => "the second position";
  const other = inFrame(readPosition(b, second), frame, second);
  return distance(angles, other, { name: "haversine", ...options, unit: options.unit ?? (frame ? "deg" : "km") });
}
