import { NearkinError } from "../core/errors.js";

export type Range = readonly [low: number, high: number];

export function checkRange(range: Range, name: string): Range {
  if (range?.length === 2 && range.every(Number.isFinite) && range[0] < range[1]) return range;
  throw new NearkinError("BAD_OPTION", `${name} must be two numbers with the lower first, such as [35, 60].`);
}

/** The least and the greatest finite value. */
export function rangeOf(...lists: ArrayLike<unknown>[]): Range {
  let [low, high] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const list of lists as ArrayLike<number>[]) {
    for (let i = 0; i < list.length; i++) {
      if (!Number.isFinite(list[i])) continue;
      low = Math.min(low, list[i]);
      high = Math.max(high, list[i]);
    }
  }
  return low <= high ? [low, high] : [0, 0];
}

/** A range that has a length, even if every value is the same. */
export function widened([low, high]: Range): Range {
  const half = Math.abs(low) / 10 || 1;
  return low < high ? [low, high] : [low - half, high + half];
}

/** With room for the dots at its ends. */
export function padded(range: Range): Range {
  const [low, high] = widened(range);
  const room = 0.04 * (high - low);
  if (Number.isFinite(high + room - (low - room))) return [low - room, high + room];
  throw new NearkinError(
    "BAD_VALUE",
    `An axis cannot reach from ${low} to ${high}. Check for values that stand for gaps.`,
  );
}

export function holds(range: Range, value: number): boolean {
  return value >= range[0] && value <= range[1];
}

/** 0 at the low end and 1 at the high end. */
export function share(range: Range, value: number): number {
  return (value - range[0]) / (range[1] - range[0]);
}
