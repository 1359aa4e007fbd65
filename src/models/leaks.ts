// Ways in which a held-out row may not be new to the model.
import { type Float64Matrix, stackRows, takeRows } from "../core/matrix.js";
import { batchFrom } from "../features/encoder.js";
import { isIdentifier } from "../features/roles.js";
import { distinctRows } from "../search/distinct.js";
import type { Column, Table } from "../table/table.js";
import type { Problem } from "./problem.js";

/** An identifier repeats if it has no more values than this share of the rows. */
const REPEATING = 0.75;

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
  return selection.table.columns.find((column) => {
    if (column === target || !isIdentifier(column.name)) return false;
    const { labels, codes } = column.categories();
    // With one value for each class, it is the target under another name.
    if (labels.length <= Math.max(1, classes.length) || labels.length > REPEATING * (codes.length - column.missing))
      return false;
    const named = known.filter((row) => codes[row] >= 0);
    const targetOf = new Float64Array(labels.length);
    for (const row of named) targetOf[codes[row]] = targets[row];
    return named.every((row) => targetOf[codes[row]] === targets[row]);
  });
}
