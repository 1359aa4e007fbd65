import { NearkinError } from "../core/errors.js";
import { takeRows } from "../core/matrix.js";
import { checkCount, type WorkOptions } from "../core/options.js";
import { sequence } from "../core/random.js";
import { counted } from "../core/words.js";
import { asTable } from "../features/data.js";
import type { Data, Encoded } from "../features/types.js";
import { NeighborIndex } from "../search/neighbor-index.js";
import type { NeighborLists, Neighbors } from "../search/types.js";
import type { Table } from "../table/table.js";
import { type Analysis, type AnalysisOptions, neighborCount, type Prepared, prepare, workOf } from "./prepare.js";
import { type Radius, readRadius } from "./radius.js";

const USUAL_NEIGHBORS = 5;

/** With both, the k nearest of those within the radius. With neither, the 5 nearest. */
export interface Reach {
  k?: number;
  radius?: number;
}

export interface NeighborOptions extends AnalysisOptions {
  /** The default is 5, or every row within the radius if there is one. */
  k?: number;
  radius?: Radius;
  /** Rows to find neighbours for. The default is the data's own rows, each with itself left out. */
  queries?: Data;
  /** Ask about these rows of the data alone, from 0. */
  of?: number | readonly number[];
}

/** One list for each query, in order, of rows of the data. A query with no answer has an empty list. */
export type Matches = NeighborLists & Pick<Analysis, "rowNotes">;

/** The nearest rows of a table, to each of its own rows or to those of another. */
export function findNeighbors(data: Data, options: NeighborOptions = {}): Matches & Analysis {
  const finder = new NeighborFinder(data, options);
  const { queries, of } = options;
  if (queries !== undefined && of !== undefined) throw new NearkinError("BAD_OPTION", "Give queries or of, not both.");
  const matches =
    queries !== undefined
      ? finder.near(asTable(queries, "the queries"))
      : of !== undefined
        ? finder.of([of].flat())
        : finder.own();
  return { ...matches, features: finder.prepared.features, notes: finder.prepared.notes };
}

/** A table made ready once, for any number of batches of queries. */
export class NeighborFinder {
  readonly prepared: Prepared;
  private readonly options: NeighborOptions;
  private readonly radius: number | undefined;
  private readonly index: NeighborIndex;

  constructor(data: Data, options: NeighborOptions) {
    this.prepared = prepare(data, options, "findNeighbors", ["k", "radius", "queries", "of"]);
    this.radius = readRadius(options.radius, this.prepared.selection);
    this.options = options;
    const { training, metric } = this.prepared.encoder;
    this.index = new NeighborIndex(training.matrix, { metric, threads: options.threads });
  }

  near(queries: Table, work: WorkOptions = workOf(this.options)): Matches {
    const { encoder } = this.prepared;
    const encoded = encoder.encode(queries, work);
    const lists = searchIndex(this.index, encoded, this.reach(this.index.rows, "row"), work);
    return { ...inTableRows(lists, encoded.rows, queries.rows, encoder.training.rows), rowNotes: encoded.notes };
  }

  own(): Matches {
    const { rows, notes } = this.prepared.encoder.training;
    const { k, radius } = this.reach(this.index.rows - 1, "other row");
    const work = workOf(this.options);
    const lists = k
      ? asLists(this.index.searchSelf({ k, ...work }), radius)
      : this.index.withinSelf({ radius: radius as number, ...work });
    return { ...inTableRows(lists, rows, this.prepared.selection.table.rows, rows), rowNotes: notes };
  }

  of(asked: readonly number[]): Matches {
    const { table } = this.prepared.selection;
    const { matrix, rows, notes } = this.prepared.encoder.training;
    const { k, radius } = this.reach(this.index.rows - 1, "other row");
    const rowNotes = new Map<number, string>();
    const pointOf = new Int32Array(table.rows).fill(-1);
    for (let point = 0; point < rows.length; point++) pointOf[rows[point]] = point;
    for (const [query, row] of asked.entries()) {
      if (checkCount(row, "of", 0) >= table.rows) {
        throw new NearkinError("BAD_OPTION", `of is ${row}, but the data has ${counted(table.rows, "row")}, from 0.`);
      }
      if (notes.has(row)) rowNotes.set(query, notes.get(row) as string);
    }
    const searched = sequence(asked.length).filter((query) => pointOf[asked[query]] >= 0);
    const own = searched.map((query) => pointOf[asked[query]]);
    const queries = { matrix: takeRows(matrix, own) };
    const lists = searchIndex(this.index, queries, { k: k && k + 1, radius }, workOf(this.options));
    const others = withoutOwn(lists, (query, point) => point === own[query], k);
    return { ...inTableRows(others, searched, asked.length, rows), rowNotes };
  }

  private reach(available: number, among: string): Reach {
    return settleReach({ k: this.options.k, radius: this.radius }, available, among);
  }
}

/** Has a k unless every row within the radius is wanted. */
export function settleReach({ k, radius }: Reach, available: number, among: string): Reach {
  if (k === undefined && radius !== undefined) return { radius };
  return { k: neighborCount(k, USUAL_NEIGHBORS, available, among), radius };
}

export function searchIndex(
  index: NeighborIndex,
  { matrix }: Pick<Encoded, "matrix">,
  { k, radius }: Reach,
  options: WorkOptions & { filter?: (row: number) => boolean },
): NeighborLists {
  if (k) return asLists(index.search(matrix, { k, ...options }), radius);
  return index.within(matrix, { radius: radius as number, ...options });
}

/** Drops, in place, what is past the radius, and rows that share no column with their query. */
function asLists({ k, indices, distances }: Neighbors, radius = Number.MAX_VALUE): NeighborLists {
  const offsets = new Int32Array(indices.length / k + 1);
  let kept = 0;
  for (let query = 1, at = 0; query < offsets.length; query++) {
    for (const end = at + k; at < end; at++) {
      if (distances[at] > radius) continue;
      indices[kept] = indices[at];
      distances[kept++] = distances[at];
    }
    offsets[query] = kept;
  }
  return { offsets, indices: indices.subarray(0, kept), distances: distances.subarray(0, kept) };
}

/** Drops, in place, each query's own row, and all past the k-th of the others. */
export function withoutOwn(
  { offsets, indices, distances }: NeighborLists,
  isOwn: (query: number, row: number) => boolean,
  k = indices.length,
): NeighborLists {
  let kept = 0;
  for (let query = 0, at = 0; query < offsets.length - 1; query++) {
    for (; at < offsets[query + 1]; at++) {
      if (kept === offsets[query] + k || isOwn(query, indices[at])) continue;
      indices[kept] = indices[at];
      distances[kept++] = distances[at];
    }
    offsets[query + 1] = kept;
  }
  return { offsets, indices: indices.subarray(0, kept), distances: distances.subarray(0, kept) };
}

/** Renumbers matrix rows as table rows, in place, and gives an empty list to each query that was not searched for. */
export function inTableRows(
  lists: NeighborLists,
  searched: Int32Array,
  queryCount: number,
  tableRows?: Int32Array,
): NeighborLists {
  const { indices, distances } = lists;
  // They ascend, so the last tells whether any differs from its place.
  if (tableRows && tableRows.at(-1) !== tableRows.length - 1) {
    for (let at = 0; at < indices.length; at++) indices[at] = tableRows[indices[at]];
  }
  const offsets = new Int32Array(queryCount + 1);
  for (let query = 0, i = 0; query < queryCount; query++) {
    if (searched[i] === query) i++;
    offsets[query + 1] = lists.offsets[i];
  }
  return { offsets, indices, distances };
}
