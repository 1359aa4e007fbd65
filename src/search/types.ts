import type { WorkOptions } from "../core/options.js";
import type { Metric } from "../metrics/types.js";

export interface IndexOptions {
  /** The default is "euclidean". */
  metric?: Metric;
  /** The default for this index's searches. */
  threads?: number;
}

interface QueryOptions extends WorkOptions {
  /** Only rows for which this returns true can be found. It is asked once for each row. */
  filter?: (row: number) => boolean;
}

export interface SearchOptions extends QueryOptions {
  k: number;
}

export interface WithinOptions extends QueryOptions {
  /** Rows at exactly this distance are included. */
  radius: number;
}

/** Query q's neighbours are at `q * k` up to `(q + 1) * k`, by distance and then row. */
export interface Neighbors {
  k: number;
  indices: Int32Array;
  distances: Float64Array;
}

/** Query q's neighbours are at `offsets[q]` up to `offsets[q + 1]`, by distance and then row. */
export interface NeighborLists {
  offsets: Int32Array;
  indices: Int32Array;
  distances: Float64Array;
}
