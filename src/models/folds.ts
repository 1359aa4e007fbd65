import { NearkinError } from "../core/errors.js";
import { permutation, seededRandom } from "../core/random.js";
import { counted, shown } from "../core/words.js";
import { compareLabels } from "../features/labels.js";
import type { Column } from "../table/table.js";
import type { Validation } from "./evaluation-types.js";
import type { Problem } from "./problem.js";

const USUAL_FOLDS = 10;

/** Leave-one-out fits a model for every row up to these sizes, and ten in all beyond them. */
const REFITTED_UP_TO = { choosing: 500, givenK: 2000 };

export interface Folds {
  validation: Validation;
  /** The fold of each of the problem's known rows. */
  foldOf: Int32Array;
  /** Whether a fold's rows vote on each other, though they have no part in its scaling or its choice of k. */
  pooled: boolean;
}

export function makeFolds(problem: Problem, cv: number | "loo" | undefined, seed: number): Folds {
  const { known, options, task, targets, group } = problem;
  if (group) {
    const { foldOf, count } = dealGroups(group, known, seed, (all) => foldCount(cv, all, `${shown(group.name)} group`));
    const description = `${count} folds that keep each ${group.name} together`;
    return { validation: { method: "groups", folds: count, seed, description }, foldOf, pooled: false };
  }
  const refitted = options.k === undefined || options.tune ? REFITTED_UP_TO.choosing : REFITTED_UP_TO.givenK;
  const pooled = cv === "loo" && known.length > refitted;
  const count = foldCount(pooled ? USUAL_FOLDS : cv, known.length, "row");
  if (cv === "loo" && !pooled) {
    return { validation: leavingOneOut(count, seed), foldOf: known.map((_, i) => i), pooled };
  }
  const shuffled = permutation(known.length, seededRandom(seed));
  // Dealing class after class gives each fold its share of each.
  if (task === "classification") shuffled.sort((a, b) => targets[known[a]] - targets[known[b]]);
  const foldOf = new Int32Array(known.length);
  for (let turn = 0; turn < known.length; turn++) foldOf[shuffled[turn]] = turn % count;
  const description = `${count} ${task === "classification" ? "stratified " : ""}folds`;
  const validation = pooled
    ? leavingOneOut(count, seed)
    : { method: "folds" as const, folds: count, seed, description };
  return { validation, foldOf, pooled };
}

/** `foldOf` is in step with `rows`. Both parts keep their order. */
export function splitByFold(
  rows: Int32Array,
  foldOf: Int32Array,
  fold: number,
): Record<"inside" | "outside", Int32Array> {
  const [inside, outside] = [new Int32Array(rows.length), new Int32Array(rows.length)];
  let count = 0;
  for (let i = 0; i < rows.length; i++) {
    if (foldOf[i] === fold) inside[count++] = rows[i];
    else outside[i - count] = rows[i];
  }
  return { inside: inside.subarray(0, count), outside: outside.subarray(0, rows.length - count) };
}

function leavingOneOut(folds: number, seed: number): Validation {
  return { method: "leave-one-out", folds, seed, description: "leave-one-out" };
}

/** The fold of each of some rows, and how many folds there are. */
export interface Dealt {
  foldOf: Int32Array;
  count: number;
}

/** The folds by which a fit on these rows leaves out whole groups. Undefined unless they hold several groups. */
export function innerFolds({ group }: Problem, rows: Int32Array): Dealt | undefined {
  const dealt = group && dealGroups(group, rows, 0, (groups) => Math.min(USUAL_FOLDS, groups));
  return dealt && dealt.count > 1 ? dealt : undefined;
}

/** Whole groups go to folds, the largest first, each to the fold with the fewest rows. The rows with no group form one. */
function dealGroups(group: Column, rows: Int32Array, seed: number, countFor: (groups: number) => number): Dealt {
  const { labels, codes } = group.categories();
  const sizes = new Map<number, number>();
  for (const row of rows) sizes.set(codes[row], (sizes.get(codes[row]) ?? 0) + 1);
  const count = countFor(sizes.size);
  // In label order first, so that the order of the rows does not matter.
  const groups = [...sizes].sort(([a], [b]) => compareLabels(labels[a] ?? "", labels[b] ?? ""));
  const order = Array.from(permutation(groups.length, seededRandom(seed)), (i) => groups[i]).sort(
    (a, b) => b[1] - a[1],
  );
  const loads = new Int32Array(count);
  const foldOfGroup = new Map<number, number>();
  for (const [code, size] of order) {
    const fold = loads.reduce((least, load, i) => (load < loads[least] ? i : least), 0);
    loads[fold] += size;
    foldOfGroup.set(code, fold);
  }
  return { foldOf: rows.map((row) => foldOfGroup.get(codes[row]) as number), count };
}

function foldCount(cv: number | "loo" | undefined, units: number, noun: string): number {
  const count = cv === "loo" ? units : (cv ?? Math.min(USUAL_FOLDS, units));
  if (count >= 2 && count <= units) return count;
  throw new NearkinError(
    "BAD_OPTION",
    `Cannot make ${Math.max(count, 2)} folds from ${counted(units, noun)}. ${units < 2 ? "Give at least 2" : `Ask for at most ${units}`}.`,
  );
}
