import { NearkinError } from "../core/errors.js";
import { type Float64Matrix, takeRows } from "../core/matrix.js";
import { sequence } from "../core/random.js";
import { listed, shown } from "../core/words.js";
import type { Column, Table } from "../table/table.js";
import { gapPatterns } from "./gaps.js";
import { isPosition } from "./position.js";
import type { Encoded, Feature, MissingRule } from "./types.js";

/** Feature values, and where they came from. */
export interface Batch {
  table: Table;
  /** The column of each feature. */
  columnOf(feature: number): Column;
  /** A row for each row of the table. */
  values: Float64Matrix;
  /** The rows wanted; the default is all. */
  rows?: Int32Array;
}

/** The rows of a batch that can be compared, still as feature values. */
export type Screened = Omit<Encoded, "matrix"> & { values: Float64Matrix };

/** Applies the rule for gaps, and writes the notes. With `keepGaps`, the metric takes gaps as they are. */
export function screen(batch: Batch, features: readonly Feature[], missing: MissingRule, keepGaps: boolean): Screened {
  const { table } = batch;
  const rows = batch.rows ?? sequence(table.rows);
  const values = batch.rows ? takeRows(batch.values, rows) : batch.values;
  const notes = new Map<number, string>();
  const lost = new Set<number>();
  const positional = isPosition(features);
  let filled = 0;

  if (values.data.includes(Number.NaN)) {
    if (missing === "error") throw gapError(values, features, (i) => table.place(rows[i]));
    for (const pattern of gapPatterns(values)) {
      if (pattern.gaps.length === 0) continue;
      const names = listed(pattern.gaps.map((feature) => features[feature].name));
      const isEmpty = pattern.gaps.length === features.length;
      const usable = missing === "fill" && !positional && !isEmpty;
      let note = usable ? `${keepGaps ? "compared without" : "filled"} ${names}` : `missing ${names}`;
      if (positional || isEmpty) note = positional ? "no position" : "no value in any feature";
      if (usable && !keepGaps) filled += pattern.rows.length;
      for (const i of pattern.rows) {
        notes.set(rows[i], note);
        if (!usable) lost.add(i);
      }
    }
  }

  const { data, columns } = values;
  const isKnown = (value: number, feature: number): boolean => value < (features[feature].labels?.length ?? value + 1);
  features.forEach(({ name, labels }, feature) => {
    for (let i = 0; labels && i < rows.length; i++) {
      if (data[i * columns + feature] !== labels.length) continue;
      const unseen = `${name} ${shown(batch.columnOf(feature).cell(rows[i]))} was not seen in training`;
      const before = notes.get(rows[i]);
      // With nothing known about it, a row is as near to one training row as to any other.
      const usable = data.subarray(i * columns, (i + 1) * columns).some(isKnown);
      if (!usable && !lost.has(i) && before?.startsWith("filled")) filled--;
      if (!usable) lost.add(i);
      notes.set(rows[i], before && usable ? `${before}; ${unseen}` : unseen);
    }
  });

  if (lost.size === 0) return { values, rows, notes, filled };
  const kept = sequence(rows.length).filter((i) => !lost.has(i));
  return { values: takeRows(values, kept), rows: kept.map((i) => rows[i]), notes, filled };
}

function gapError(
  { data, columns }: Float64Matrix,
  features: readonly Feature[],
  place: (row: number) => string,
): NearkinError {
  const at = data.findIndex(Number.isNaN);
  return new NearkinError(
    "BAD_VALUE",
    `Column ${shown(features[at % columns].name)} has a gap at ${place(Math.floor(at / columns))}. Give it a value, or set missing to "fill" or "drop".`,
  );
}
