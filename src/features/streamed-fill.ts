/**
 * Fills gaps from a table that is too long to hold. A row that has a say in a gap also has one among the rows of its own
 * part. So it is enough to keep, part after part, the rows that have a say so far.
 */
import { NearkinError } from "../core/errors.js";
import { createMatrix, type Float64Matrix, takeRows } from "../core/matrix.js";
import { sequence } from "../core/random.js";
import { type FillSettings, GapFiller, isVoted } from "./fill.js";
import { gappyRows } from "./gaps.js";
import type { Space } from "./space.js";
import { Tally } from "./tally.js";

/** 512 MiB of float64. */
const MOST_HELD_VALUES = 2 ** 26;

/** A pass over a table's feature values. */
export type Pass = () => AsyncIterable<Float64Matrix> | Iterable<Float64Matrix>;

/** A filler that is right for the rows that `receiving` gives, and for no others. Undefined if they have no gap. */
export async function fillerInParts(
  training: Pass,
  receiving: readonly Pass[],
  space: Space,
  settings: FillSettings,
  threads?: number,
): Promise<GapFiller | undefined> {
  const { features } = space;
  let receivers = createMatrix(0, features.length);
  for (const pass of receiving) {
    for await (const values of pass()) receivers = held(stacked(receivers, takeRows(values, gappyRows(values))));
  }
  if (receivers.rows === 0) return undefined;
  const whole = { space, overall: features.map((feature) => new Tally(isVoted(feature, settings))) };
  let donors = createMatrix(0, features.length);
  for await (const values of training()) {
    if (values.rows === 0) continue;
    for (const [feature, tally] of whole.overall.entries()) tally.addColumn(values, feature);
    const candidates = stacked(donors, values);
    const used = new Uint8Array(candidates.rows);
    new GapFiller(candidates, features, settings, whole).fill(receivers, { threads }, used);
    donors = held(
      takeRows(
        candidates,
        sequence(used.length).filter((row) => used[row]),
      ),
    );
  }
  return new GapFiller(donors, features, settings, whole);
}

function stacked(top: Float64Matrix, bottom: Float64Matrix): Float64Matrix {
  const both = createMatrix(top.rows + bottom.rows, top.columns);
  both.data.set(top.data);
  both.data.set(bottom.data, top.data.length);
  return both;
}

function held(rows: Float64Matrix): Float64Matrix {
  if (rows.data.length <= MOST_HELD_VALUES) return rows;
  throw new NearkinError(
    "TOO_LARGE",
    'The rows with gaps, or those that fill them, take over 512 MiB, the limit for a table that is read in parts. Set missing to "drop", exclude the columns with most gaps, or use the nan_euclidean metric.',
  );
}
