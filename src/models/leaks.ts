// Ways in which a held-out row may not be new to the model.
import { type Float64Matrix, stackRows, sum, takeRows } from "../core/matrix.js";
import { batchFrom } from "../features/encoder.js";
import { isIdentifier } from "../features/roles.js";
import { distinctRows } from "../search/distinct.js";
import { countNaN } from "../table/cell-column.js";
import type { Column, Table } from "../table/table.js";
import type { Problem } from "./problem.js";

/** An identifier repeats if this share of its rows have the value of an earlier one. */
const REPEATING = 0.25;
/** Where one class is common, a few rows with one identifier often agree by luck. */
const MOST_CHANCE = 1e-4;

/** How many of the listed rows of `test` have the same features as a training row. */
export function countSeen(
  { selection }: Problem,
  training: Float64Matrix,
  test: Table,
  rows: readonly number[],
): number {
  const { values } = batchFrom(test, selection.features, selection.layouts);
  const { first, groupOf } = distinctRows(stackRows(training, takeRows(values, rows)));
  return groupOf.subarray(training.rows).filter((group) => first[group] < training.rows).length;
}

/** An identifier whose rows all have one target, as repeated measurements of one animal do. */
export function findSubjects({ selection, target, targets, known, classes }: Problem): Column | undefined {
  const sizes = new Float64Array(classes.length);
  for (let i = 0; i < known.length && classes.length > 0; i++) sizes[targets[known[i]]]++;
  const agreeing = sum(sizes.map((size) => (size / known.length) ** 2));
  return selection.table.columns.find((column) => {
    if (column === target || !isIdentifier(column.name)) return false;
    const { labels, codes } = column.categories();
    const named = known.filter((row) => codes[row] >= 0);
    const targetOf = new Float64Array(labels.length).fill(Number.NaN);
    for (const row of named) targetOf[codes[row]] = targets[row];
    const subjects = labels.length - countNaN(targetOf);
    const repeats = named.length - subjects;
    // With one value for each class, it is the target under another name.
    if (subjects <= Math.max(1, classes.length) || repeats < REPEATING * named.length) return false;
    return agreeing ** repeats < MOST_CHANCE && named.every((row) => targetOf[codes[row]] === targets[row]);
  });
}
