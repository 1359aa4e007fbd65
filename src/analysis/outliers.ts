/**
 * The local outlier factor of Breunig, Kriegel, Ng and Sander: how much denser a row's k nearest rows lie than it does.
 * Rows tied at the k-th place share it. A row with k or more copies would be infinitely dense, so for such a row the
 * distance to the nearest different one stands in for the k-th distance.
 */
import { sum } from "../core/matrix.js";
import { checkChoice, type WorkOptions } from "../core/options.js";
import { asTable } from "../features/data.js";
import type { Data } from "../features/types.js";
import { NeighborIndex } from "../search/neighbor-index.js";
import { TIE_TOLERANCE } from "../search/ties.js";
import type { NeighborLists } from "../search/types.js";
import { distinctPoints } from "./points.js";
import { type Analysis, type AnalysisOptions, describeRows, neighborCount, prepare, workOf } from "./prepare.js";

const OUTLIER_METHODS = ["lof", "distance"] as const;
const USUAL_K = 20;

export interface OutlierOptions extends AnalysisOptions {
  /** "lof", the default, is the local outlier factor; "distance" is the distance to the k-th nearest row. */
  method?: (typeof OUTLIER_METHODS)[number];
  /** The default is 20, or half the other rows if that is fewer. */
  k?: number;
  /** New rows to score against the data. The default is the data's own rows. */
  queries?: Data;
}

export interface Outliers extends Analysis {
  k: number;
  /** One a row, higher for the more unusual; NaN for a row that cannot be compared. */
  scores: Float64Array;
}

/** Each query's k nearest rows, among points that stand for several rows each. */
interface Neighborhoods extends NeighborLists {
  /** The distance of each query's k-th row. */
  kth: Float64Array;
  /** Where in the lists the entries tied at the k-th place start and end, and what share of a place each of their rows takes. */
  tiesStart: Int32Array;
  tiesEnd: Int32Array;
  shares: Float64Array;
  /** How many places each query's own copies take. */
  own: Float64Array;
}

export function scoreOutliers(data: Data, options: OutlierOptions = {}): Outliers {
  const { selection, encoder, features, notes } = prepare(data, options, "scoreOutliers", ["method", "k", "queries"]);
  const isFactor = checkChoice(options.method ?? "lof", OUTLIER_METHODS, "method") === "lof";
  const { training, metric } = encoder;
  const queries = options.queries === undefined ? undefined : asTable(options.queries, "the queries");
  const needsOwn = isFactor || !queries;
  const others = training.rows.length - Number(needsOwn);
  // With nearly all the rows for neighbours, every row has the outliers among them, and all score alike.
  const k = neighborCount(options.k, Math.min(USUAL_K, others >> 1), others, needsOwn ? "other row" : "row");
  const work = workOf(options);
  const { matrix, weights, pointOf } = distinctPoints(training.matrix, true);
  const index = new NeighborIndex(matrix, { metric, threads: options.threads });

  const own = needsOwn ? ownNeighborhoods(index, weights, k, work) : undefined;
  const score = isFactor
    ? factorScorer(own as Neighborhoods, weights, k)
    : ({ kth }: Neighborhoods): Float64Array => kth;
  const encoded = queries ? encoder.encode(queries, work) : training;
  const scores = new Float64Array((queries ?? selection.table).rows).fill(Number.NaN);
  if (queries) {
    const lists = index.searchWithTies(encoded.matrix, { k: Math.min(k, index.rows), ...work });
    const found = score(shareOut(lists, weights, k, new Float64Array(encoded.rows.length)));
    for (let i = 0; i < found.length; i++) scores[encoded.rows[i]] = found[i];
    notes.push(...describeRows(encoded, queries.rows).map((sentence) => `New rows: ${sentence}`));
  } else {
    const found = score(own as Neighborhoods);
    for (let i = 0; i < pointOf.length; i++) scores[encoded.rows[i]] = found[pointOf[i]];
  }
  notes.push(
    isFactor
      ? `Score: local outlier factor with k = ${k}. Near 1 is ordinary; well above 1 is unusual.`
      : `Score: distance to the farthest of the k = ${k} nearest rows.`,
  );
  if (k === others && k > 1) notes.push("With every row for a neighbour, no row stands out. Lower k.");
  return { k, scores, features, notes, rowNotes: encoded.notes };
}

function ownNeighborhoods(index: NeighborIndex, weights: Float64Array, k: number, work: WorkOptions): Neighborhoods {
  const lists =
    index.rows > 1
      ? index.searchSelfWithTies({ k: Math.min(k, index.rows - 1), ...work })
      : { offsets: new Int32Array(2), indices: new Int32Array(0), distances: new Float64Array(0) };
  return shareOut(
    lists,
    weights,
    k,
    weights.map((weight) => Math.min(k, weight - 1)),
  );
}

function shareOut(lists: NeighborLists, weights: Float64Array, k: number, own: Float64Array): Neighborhoods {
  const { offsets, indices, distances } = lists;
  const [kth, shares] = [new Float64Array(own.length), new Float64Array(own.length)];
  const [tiesStart, tiesEnd] = [new Int32Array(own.length), new Int32Array(own.length)];
  for (let query = 0; query < own.length; query++) {
    let left = k - own[query];
    if (left === 0) continue;
    let start = offsets[query];
    while (left > weights[indices[start]]) left -= weights[indices[start++]];
    kth[query] = distances[start];
    while (start > offsets[query] && distances[start - 1] >= kth[query] * (1 - TIE_TOLERANCE)) {
      left += weights[indices[--start]];
    }
    let tied = 0;
    let end = start;
    while (end < offsets[query + 1] && distances[end] <= kth[query] * (1 + TIE_TOLERANCE))
      tied += weights[indices[end++]];
    tiesStart[query] = start;
    tiesEnd[query] = end;
    shares[query] = left / tied;
  }
  return { ...lists, kth, tiesStart, tiesEnd, shares, own };
}

/** The local outlier factor of any queries, from the neighbourhoods of the indexed points. */
function factorScorer(
  indexed: Neighborhoods,
  weights: Float64Array,
  k: number,
): (found: Neighborhoods) => Float64Array {
  const cores = coreDistances(indexed);
  const reachesOf = (found: Neighborhoods): Float64Array => meansOver(found, weights, k, cores, true);
  const ownReaches = reachesOf(indexed);
  const densities = ownReaches.map((reach) => 1 / reach);
  return (found) => {
    const reaches = found === indexed ? ownReaches : reachesOf(found);
    return meansOver(found, weights, k, densities, false).map((density, query) => density * reaches[query]);
  };
}

/** Each query's mean of its neighbours' values, each raised to its distance if `floored`. */
function meansOver(
  found: Neighborhoods,
  weights: Float64Array,
  k: number,
  values: Float64Array,
  floored: boolean,
): Float64Array {
  const { offsets, indices, distances, tiesStart, tiesEnd, shares, own } = found;
  // Looking up a weight is a cache miss, and most tables have no copies.
  const hasCopies = sum(weights) > weights.length;
  const means = new Float64Array(own.length);
  for (let query = 0; query < own.length; query++) {
    let total = own[query] > 0 ? own[query] * values[query] : 0;
    for (let at = offsets[query], tied = tiesStart[query], end = tiesEnd[query]; at < end; at++) {
      let value = values[indices[at]];
      if (floored) value = Math.max(value, distances[at]);
      if (hasCopies) value *= weights[indices[at]];
      total += at < tied ? value : shares[query] * value;
    }
    means[query] = total / k;
  }
  return means;
}

/** Each point's k-th distance, but never 0. */
function coreDistances({ kth, offsets, distances }: Neighborhoods): Float64Array {
  const cores = kth.map((core, point) => {
    return core || (distances.subarray(offsets[point], offsets[point + 1]).find((distance) => distance > 0) ?? 0);
  });
  if (!cores.includes(0)) return cores;
  // Different rows can be at 0, as parallel ones are under cosine, and fill a whole list.
  const least = cores.reduce((least, core) => (core > 0 && (core < least || least === 0) ? core : least), 0);
  return cores.map((core) => core || least || 1);
}
