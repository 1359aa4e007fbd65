import type { Float64Matrix } from "../core/matrix.js";
import type { Metric, Unit } from "../metrics/types.js";
import type { ScaleMethod } from "../scaling/scaler.js";
import type { TableSource } from "../table/build.js";
import type { Table } from "../table/table.js";

/** An array of objects, a table read from a file, or numeric rows. */
export type Data = TableSource;

export type Task = "classification" | "regression";

/** What to do with a row that has a gap: fill it from the nearest training rows, leave the row out, or refuse. */
export type MissingRule = "fill" | "drop" | "error";

/** How a table becomes points to compare. */
export interface FeatureOptions<Name extends string = string> {
  /** The columns to compare. The default is all but the empty, constant and identifier-like ones. */
  features?: readonly Name[];
  exclude?: readonly Name[];
  /** The default is "euclidean". Its `weights`, if any, are one a feature. */
  metric?: Metric;
  /** The default is "standard" for the Minkowski family and for your own function, and otherwise "none". */
  scale?: ScaleMethod | "none";
  /** The default is "fill". */
  missing?: MissingRule;
  /** Compare by position on Earth, in degrees. */
  lat?: Name;
  lon?: Name;
  /** Compare by position on the sky, in degrees or sexagesimal text. */
  ra?: Name;
  dec?: Name;
  /** The unit of distances between positions: "km" on Earth and "deg" on the sky unless given. */
  unit?: Unit;
}

export const FEATURE_KINDS = ["number", "boolean", "category", "latitude", "longitude", "ra", "dec"] as const;
export type FeatureKind = (typeof FEATURE_KINDS)[number];

export interface Feature {
  name: string;
  kind: FeatureKind;
  /** A category's values, in label order. A row holds an index into these. */
  labels?: readonly string[];
}

export interface LeftOut {
  name: string;
  /** A few words: "empty", "constant", "running number", "free text". */
  reason: string;
}

/** Which columns are compared, and how. */
export interface Plan {
  features: readonly Feature[];
  /** The columns left out by default, not those that the caller excluded or reserved. */
  leftOut: readonly LeftOut[];
  /** The features that seem to hold a number for a gap. */
  suspects?: readonly { name: string; gapCode?: number }[];
  metric: Metric;
  scale: ScaleMethod | "none";
  missing: MissingRule;
  /** The orders in which a new table with no header may hold its columns. */
  layouts: readonly (readonly string[])[];
}

/** The features of one table, read once, from which encoders are fitted. */
export interface Selection extends Plan {
  table: Table;
  /** One column a feature, in the original units: category codes, degrees, and NaN for a gap. Never write to it. */
  values: Float64Matrix;
}

/** Rows ready for a NeighborIndex. */
export interface Encoded {
  /** One row for each row that can be compared, in the order given. Never write to it. */
  matrix: Float64Matrix;
  /** The table row of each matrix row. A row that is not here gets no answer, and has a note. */
  rows: Int32Array;
  /** By table row: "filled sex, body_mass_g", "no position". */
  notes: Map<number, string>;
  /** How many rows had a gap filled. */
  filled: number;
}

/** An encoder as plain data: `settings` survives JSON, and `values` holds the training rows, NaN included. */
export interface SavedEncoder {
  settings: object;
  values: Float64Array;
}
