import { NearkinError } from "../core/errors.js";
import { checkChoice, checkCount, checkOptions, WORK_OPTIONS, type WorkOptions } from "../core/options.js";
import { shown } from "../core/words.js";
import { FEATURE_OPTIONS } from "../features/select.js";
import type { FeatureOptions, Task } from "../features/types.js";
import type { Cell } from "../table/table.js";
import { WEIGHTS } from "./choose-k.js";
import type { Aggregate, Ties, Weights } from "./types.js";

export const TASKS = ["classification", "regression"] as const;
export const TIES = ["share", "first"] as const;
export const AGGREGATES = ["mean", "median"] as const;

export interface ModelOptions<Name extends string = string> extends FeatureOptions<Name>, WorkOptions {
  /** How many neighbours vote. The default is the best of 1 to 30 by leave-one-out. */
  k?: number;
  /** "distance" weighs a vote by 1 / distance. The default is chosen along with k, or "uniform" if k is given. */
  weights?: Weights;
  /** The default, "share", has rows tied at the k-th place share the votes left. "first" takes them in row order. */
  ties?: Ties;
  /** The column that names the rows in explanations. It is not a feature. */
  id?: Name;
  /** Rows with the same value in this column, such as one animal's, are held out together. It is not a feature. */
  group?: Name;
  /** Also choose the metric and the scaling, where they are not given, by leave-one-out. */
  tune?: boolean;
}

export interface RegressorOptions<Name extends string = string> extends ModelOptions<Name> {
  /** The default is "mean". */
  aggregate?: Aggregate;
}

/** One target value a row, for data that does not hold them in a column. */
export type TargetValues<Value = Cell> = ArrayLike<Value | null | undefined> & object;

export interface FitOptions extends RegressorOptions {
  target: string | number | TargetValues;
  /** The default is classification for text or a few whole numbers, and otherwise regression. */
  task?: Task;
}

export const MODEL_OPTIONS = [
  "target",
  ...FEATURE_OPTIONS,
  "k",
  "weights",
  "ties",
  "id",
  "group",
  "tune",
  ...WORK_OPTIONS,
];

export const FIT_OPTIONS = [...MODEL_OPTIONS, "aggregate", "task"];

export function checkFitOptions(options: FitOptions, known: readonly string[], call: string): void {
  checkOptions(options, known, call);
  const { target, k, weights, ties, aggregate, task, tune } = options;
  if (typeof target !== "number" && typeof (target as ArrayLike<unknown> | undefined)?.length !== "number") {
    throw new NearkinError(
      "BAD_OPTION",
      `${call} needs a target: the name of the column to predict, or an array with one value a row, not ${shown(target)}.`,
    );
  }
  if (k !== undefined) checkCount(k, "k");
  if (weights !== undefined) checkChoice(weights, WEIGHTS, "weights");
  if (ties !== undefined) checkChoice(ties, TIES, "ties");
  if (aggregate !== undefined) checkChoice(aggregate, AGGREGATES, "aggregate");
  if (task !== undefined) checkChoice(task, TASKS, "task");
  checkSwitch(tune, "tune");
}

export function checkSwitch(value: unknown, name: string): void {
  if (value !== undefined && typeof value !== "boolean") {
    throw new NearkinError("BAD_OPTION", `${name} must be true or false, not ${shown(value)}.`);
  }
}
