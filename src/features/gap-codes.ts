// Instruments and surveys write numbers such as −999 for a gap. Only the user knows, so these are named and left as they are.
import { listed } from "../core/words.js";
import type { Profile } from "./profile.js";

const USUAL_CODE = /^(?:-9+|9{3,})(?:\.9+)?$|^-[1-9]00+$|^-32768$/;

/** An extreme that looks like such a code, and lies farther from the other values than they do from each other. */
export function findGapCode(values: Float64Array, extremes: readonly number[]): number | undefined {
  const codes = extremes.filter((extreme) => USUAL_CODE.test(String(extreme)));
  if (codes.length === 0) return undefined;
  let [least, most] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const value of values) {
    if (value < least && !codes.includes(value)) least = value;
    if (value > most && !codes.includes(value)) most = value;
  }
  return codes.find((code) => most > least && Math.max(least - code, code - most) > most - least);
}

export function describeGapCodes(columns: readonly Pick<Profile, "name" | "gapCode">[]): string[] {
  const codes = new Set(columns.flatMap(({ gapCode }) => gapCode ?? []));
  return [...codes].map((code) => {
    const names = columns.filter(({ gapCode }) => gapCode === code).map(({ name }) => name);
    return `${code} lies far from the other values of ${listed(names)}. If it stands for a gap, declare it with --na ${code}.`;
  });
}
