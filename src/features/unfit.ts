// Rows that have no distance under a metric. An index would refuse them too, but could not say where in the table they are.
import { NearkinError } from "../core/errors.js";
import { rowOf, takeRows } from "../core/matrix.js";
import { sequence } from "../core/random.js";
import type { Metric } from "../metrics/types.js";
import type { Table } from "../table/table.js";
import { nameOf } from "./space.js";
import type { Encoded } from "./types.js";

type Fault = (row: Float64Array) => string | false;

const zeros: Fault = (row) => row.every((value) => value === 0) && "all zeros";

const FAULTS: Partial<Record<string, Fault>> = {
  cosine: zeros,
  correlation: (row) => row.every((value) => value === row[0]) && "the same in every column",
  jensenshannon: (row) => zeros(row) || (row.some((value) => value < 0) && "negative in a column"),
};

/** By matrix row. */
function faultsOf({ matrix }: Encoded, metric: Metric): Map<number, string> {
  const name = nameOf(metric);
  const faultOf = FAULTS[name];
  const faults = new Map<number, string>();
  for (let i = 0; faultOf && i < matrix.rows; i++) {
    const fault = faultOf(rowOf(matrix, i));
    if (fault) faults.set(i, `${fault}, so it has no ${name} distance`);
  }
  return faults;
}

/** For rows to search among. */
export function checkPoints(encoded: Encoded, metric: Metric, table: Table): void {
  for (const [i, fault] of faultsOf(encoded, metric)) {
    const place = table.place(encoded.rows[i]);
    throw new NearkinError("BAD_VALUE", `The row at ${place} is ${fault}. Drop it, or use another metric.`);
  }
}

/** For rows to answer: such a row gets a note in place of an answer. */
export function withoutUnfit(encoded: Encoded, metric: Metric): Encoded {
  const faults = faultsOf(encoded, metric);
  if (faults.size === 0) return encoded;
  const { matrix, rows } = encoded;
  const notes = new Map(encoded.notes);
  let { filled } = encoded;
  for (const [i, fault] of faults) {
    if (notes.get(rows[i])?.startsWith("filled")) filled--;
    notes.set(rows[i], fault);
  }
  const kept = sequence(rows.length).filter((i) => !faults.has(i));
  return { matrix: takeRows(matrix, kept), rows: kept.map((i) => rows[i]), notes, filled };
}
