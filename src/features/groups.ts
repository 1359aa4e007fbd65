import type { Matrix } from "../core/matrix.js";
import { sequence } from "../core/random.js";
import { distinctRows } from "../search/distinct.js";

/** Identical rows, gathered. Group g holds the rows `members[starts[g]]` up to `members[starts[g + 1]]`, ascending. */
export interface Groups {
  /** The first row of each group, ascending. */
  first: Int32Array;
  groupOf: Int32Array;
  starts: Int32Array;
  members: Int32Array;
}

export function groupRows(matrix: Matrix): Groups {
  const { first, groupOf } = distinctRows(matrix);
  if (first.length === matrix.rows) return { first, groupOf, starts: sequence(first.length + 1), members: first };
  return { first, groupOf, ...gatherGroups(groupOf, first.length) };
}

/** A counting sort of rows by their groups, which are numbered from 0. */
export function gatherGroups(groupOf: Int32Array, count: number): Pick<Groups, "starts" | "members"> {
  const starts = new Int32Array(count + 1);
  for (let row = 0; row < groupOf.length; row++) starts[groupOf[row] + 1]++;
  for (let group = 0; group < count; group++) starts[group + 1] += starts[group];
  const next = starts.slice();
  const members = new Int32Array(groupOf.length);
  for (let row = 0; row < groupOf.length; row++) members[next[groupOf[row]]++] = row;
  return { starts, members };
}
