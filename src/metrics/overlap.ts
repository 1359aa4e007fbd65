import { NearkinError } from "../core/errors.js";
import { toMatrix } from "../core/matrix.js";
import { counted, shown } from "../core/words.js";

/** A row of traits. Non-zero and true are present. */
export type Traits = ArrayLike<number> | ArrayLike<boolean>;

/** The 2 × 2 table of two rows of traits. */
export interface PresenceCounts {
  both: number;
  onlyFirst: number;
  onlySecond: number;
  neither: number;
}

/** The lower corner and then the upper one, such as [x1, y1, x2, y2]; or a named origin and size. */
export type Box = ArrayLike<number> | { x: number; y: number; width: number; height: number };

export function presenceCounts(a: Traits, b: Traits): PresenceCounts {
  const { data, columns } = toMatrix([a, b] as ArrayLike<number>[], "the pair");
  const counts = [0, 0, 0, 0];
  for (let j = 0; j < columns; j++) counts[2 * Number(data[j] !== 0) + Number(data[columns + j] !== 0)]++;
  const [neither, onlySecond, onlyFirst, both] = counts;
  return { both, onlyFirst, onlySecond, neither };
}

/** The share of traits on which two rows agree, shared absences included. */
export function matchingSimilarity(a: Traits, b: Traits): number {
  const { both, neither } = presenceCounts(a, b);
  return (both + neither) / a.length;
}

/** What both have, as a share of what either has. Give two rows of traits, or two Sets. Two empty ones are alike: 1. */
export function jaccardSimilarity(a: Traits, b: Traits): number;
export function jaccardSimilarity<T>(a: ReadonlySet<T>, b: ReadonlySet<T>): number;
export function jaccardSimilarity(a: Traits | ReadonlySet<unknown>, b: Traits | ReadonlySet<unknown>): number {
  if (isSet(a) && isSet(b)) {
    const both = [...a].filter((member) => b.has(member)).length;
    return overUnion(both, a.size + b.size - both);
  }
  if ([a, b].some((given) => isSet(given) || typeof (given as Traits)?.[0] === "string")) {
    throw new NearkinError("BAD_VALUE", "To compare lists of members, give both as Sets: new Set(list).");
  }
  const { both, onlyFirst, onlySecond } = presenceCounts(a as Traits, b as Traits);
  return overUnion(both, both + onlyFirst + onlySecond);
}

/** The area that two boxes share, over the area that they cover, in any number of dimensions. */
export function intersectionOverUnion(a: Box, b: Box): number {
  const { data, columns } = toMatrix([cornersOf(a), cornersOf(b)], "the pair of boxes");
  if (columns % 2 === 1) {
    throw new NearkinError(
      "BAD_SHAPE",
      `A box cannot have ${counted(columns, "value")}. Give two corners, such as [x1, y1, x2, y2].`,
    );
  }
  let [first, second, shared] = [1, 1, 1];
  for (let axis = 0, axes = columns / 2; axis < axes; axis++) {
    const [lowA, highA, lowB, highB] = [0, 1, 2, 3].map((corner) => data[corner * axes + axis]);
    if (highA < lowA || highB < lowB) {
      throw new NearkinError(
        "BAD_VALUE",
        `The ${highA < lowA ? "first" : "second"} box ends before it starts on axis ${axis}. Give [x1, y1, x2, y2] with the lower corner first, or { x, y, width, height }.`,
      );
    }
    // In units of the longer side, so that the products stay in range.
    const unit = Math.max(highA - lowA, highB - lowB) || 1;
    first *= (highA - lowA) / unit;
    second *= (highB - lowB) / unit;
    shared *= Math.max(0, Math.min(highA, highB) - Math.max(lowA, lowB)) / unit;
  }
  return shared === 0 ? 0 : shared / (first + second - shared);
}

function overUnion(shared: number, union: number): number {
  return union === 0 ? 1 : shared / union;
}

function isSet(value: unknown): value is ReadonlySet<unknown> {
  return typeof (value as ReadonlySet<unknown>)?.has === "function";
}

function cornersOf(box: Box): ArrayLike<number> {
  if (typeof box !== "object" || box === null || "length" in box) return box;
  const { x, y, width, height } = box;
  if ([x, y, width, height].every(Number.isFinite)) return [x, y, x + width, y + height];
  throw new NearkinError(
    "BAD_VALUE",
    `A box needs numbers as x, y, width and height, not ${[x, y, width, height].map(shown).join(", ")}.`,
  );
}
