import { NearkinError } from "../core/errors.js";
import type { Float64Matrix } from "../core/matrix.js";
import type { WorkOptions } from "../core/options.js";
import { sequence } from "../core/random.js";
import { counted } from "../core/words.js";
import { acceptsGaps, metricFamily, metricSpec } from "../metrics/catalog.js";
import { settleMetric } from "../metrics/estimate.js";
import type { Metric } from "../metrics/types.js";
import { isColumnwise, type ScaleMethod } from "../scaling/scaler.js";
import { findColumn, matchColumns } from "../table/find.js";
import type { Table } from "../table/table.js";
import { asTable, matrixBehind } from "./data.js";
import { FILL_NEIGHBORS, type FillSettings, GapFiller } from "./fill.js";
import { withFills } from "./gaps.js";
import { nameIn } from "./position.js";
import { readValues } from "./read.js";
import { loadState, saveState } from "./saved.js";
import { type Batch, type Screened, screen } from "./screen.js";
import { fitSpace, type Space } from "./space.js";
import type { Data, Encoded, Feature, Plan, SavedEncoder, Selection } from "./types.js";
import { checkPoints, withoutUnfit } from "./unfit.js";

/** All that an encoder has learned. */
export interface EncoderState extends Pick<Plan, "scale" | "missing" | "layouts"> {
  space: Space;
  /** For coordinates, with nothing left to estimate. */
  metric: Metric;
  /** Absent where the metric takes gaps as they are. */
  fill?: FillSettings;
  /** The training rows, with their gaps. */
  values: Float64Matrix;
  /** What went into those gaps, in order. */
  fills: Float64Array;
  /** The default is made from `values`, when a gap is first met. */
  filler?: GapFiller;
}

const NO_FILLS = new Float64Array(0);

/** Turns tables into points, in the way that was fitted on the training rows. */
export class Encoder {
  readonly features: readonly Feature[];
  readonly scale: ScaleMethod | "none";
  /** The metric to index the points with. */
  readonly metric: Metric;
  /** The feature that each column of a matrix belongs to. */
  readonly featureOf: Int32Array;
  readonly training: Encoded;
  private readonly state: EncoderState;
  private filler?: GapFiller;

  constructor(state: EncoderState, training?: Encoded) {
    const { space, values, fills } = state;
    this.state = state;
    this.filler = state.filler;
    this.features = space.features;
    this.scale = state.scale;
    this.metric = state.metric;
    this.featureOf = space.featureOf;
    this.training = training ?? {
      matrix: space.place(fills.length > 0 ? withFills(values, fills) : values),
      rows: sequence(values.rows),
      notes: new Map(),
      filled: 0,
    };
  }

  /** Columns are matched by name. Numeric rows hold the features in order, a category as the index of its label. */
  encode(data: Data, work?: WorkOptions): Encoded {
    return withoutUnfit(this.encodeAll(data, work), this.metric);
  }

  /** More rows to search among. Like a training row, one that the metric cannot measure is an error. */
  encodeReference(table: Table, work?: WorkOptions): Encoded {
    const encoded = this.encodeAll(table, work);
    checkPoints(encoded, this.metric, table);
    return encoded;
  }

  /** Rows of the selection that this was fitted on, such as those held out of a fold. */
  encodeRows(selection: Selection, rows: Int32Array, work?: WorkOptions): Encoded {
    return withoutUnfit(this.encodeBatch(batchOf(selection, rows), work), this.metric);
  }

  save(): SavedEncoder {
    return saveState(this.state);
  }

  private encodeAll(data: Data, work?: WorkOptions): Encoded {
    const table = asTable(data, "the new rows");
    if (table.rows === 0 && table.columns.length === 0) {
      const matrix = { data: NO_FILLS, rows: 0, columns: this.featureOf.length };
      return { matrix, rows: sequence(0), notes: new Map(), filled: 0 };
    }
    return this.encodeBatch(batchFrom(table, this.features, this.state.layouts), work);
  }

  private encodeBatch(batch: Batch, work?: WorkOptions): Encoded {
    const { space, missing, fill, metric } = this.state;
    let { values, ...rest } = screenFor(metric, batch, this.features, missing, !fill);
    if (fill && rest.filled > 0) {
      this.filler ??= new GapFiller(this.state.values, this.features, fill);
      values = withFills(values, this.filler.fill(values, work));
    }
    return { ...rest, matrix: space.place(values, true, threadsOf(work)) };
  }
}

/** Fits the scaling, the gap filling and what the metric estimates on these rows alone. The default is every row. */
export function fitEncoder(selection: Selection, rows?: Int32Array, work?: WorkOptions): Encoder {
  const { features, scale, missing, layouts } = selection;
  const isEveryRow = rows?.length === selection.table.rows && rows.every((row, i) => row === i);
  const batch = batchOf(selection, isEveryRow ? undefined : rows);
  const fill = fillSettings(selection);
  const { values, ...rest } = screenFor(selection.metric, batch, features, missing, !fill);
  if (values.rows === 0) {
    const remedy = missing === "drop" ? 'Set missing to "fill", or exclude' : "Check";
    throw new NearkinError(
      "BAD_SHAPE",
      `There are 0 usable rows in ${selection.table.source ?? "the data"}, and ${counted(rest.notes.size, "row")} with gaps. ${remedy} the columns that have the gaps.`,
    );
  }
  const fills = fill && rest.filled > 0 ? new GapFiller(values, features, fill).fill(values, work) : NO_FILLS;
  const whole = fills.length > 0 ? withFills(values, fills) : values;
  const space = fitSpace(whole, features, selection.metric, scale, threadsOf(work));
  const training = { ...rest, matrix: space.place(whole, whole !== values, threadsOf(work)) };
  checkPoints(training, selection.metric, batch.table);
  if (metricFamily(selection.metric) === "binary" && !training.matrix.data.includes(0)) throw allPresent();
  const metric = settleMetric(space.metricFor(selection.metric), training.matrix, threadsOf(work));
  return new Encoder({ space, metric, scale, missing, layouts, fill, values, fills }, training);
}

/** Scaling reports no progress, and given no options it stays on one thread. */
function threadsOf(work?: WorkOptions): WorkOptions | undefined {
  return work && { threads: work.threads };
}

/** The encoder whose `save` gave this. */
export function restoreEncoder(saved: SavedEncoder): Encoder {
  return new Encoder(loadState(saved));
}

export function allPresent(): NearkinError {
  return new NearkinError(
    "BAD_VALUE",
    "This metric only asks whether a value is zero, and the table has no zero, so every distance would be 0. Write absence as 0, or use a metric for amounts, such as euclidean or braycurtis.",
  );
}

/** How gaps are filled under this plan; undefined where its metric takes them as they are. */
export function fillSettings({ metric, scale }: Pick<Plan, "metric" | "scale">): FillSettings | undefined {
  const family = metricFamily(metric);
  const columnwise = scale === "none" || isColumnwise(scale);
  if (columnwise && acceptsGaps(metricSpec(metric))) return undefined;
  return {
    k: FILL_NEIGHBORS,
    scale: columnwise && family !== "self-scaling" ? scale : "standard",
    voteOnNumbers: family === "binary" || family === "categorical",
    wholeCategories: true,
  };
}

/** The features of another table. */
export function batchFrom(table: Table, features: readonly Feature[], layouts: Plan["layouts"]): Batch {
  const names = features.map((feature) => nameIn(table, feature));
  const inOrder = matrixBehind(table)?.columns === names.length;
  const columns = inOrder ? table.columns : matchColumns(table, names, [...layouts]);
  return { table, columnOf: (feature) => columns[feature], values: readValues(table, columns, features) };
}

function batchOf({ table, features, values }: Selection, rows?: Int32Array): Batch {
  return { table, values, rows, columnOf: (feature) => findColumn(table, features[feature].name) };
}

/** For a binary metric amounts become 1 and 0 first, so that gaps are filled by a vote on presence. */
export function screenFor(metric: Metric, ...screening: Parameters<typeof screen>): Screened {
  const screened = screen(...screening);
  if (metricFamily(metric) !== "binary") return screened;
  const isNumber = screening[1].map(({ labels }) => !labels);
  const { columns } = screened.values;
  const data = screened.values.data.slice();
  for (let at = 0; at < data.length; ) {
    for (let feature = 0; feature < columns; feature++, at++) if (data[at] && isNumber[feature]) data[at] = 1;
  }
  return { ...screened, values: { ...screened.values, data } };
}
