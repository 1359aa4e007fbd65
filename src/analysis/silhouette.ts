import { rowOf, sum, takeRows } from "../core/matrix.js";
import { sampleRows, seededRandom, sequence } from "../core/random.js";
import { cdist } from "../metrics/pairwise.js";
import type { Metric } from "../metrics/types.js";
import { type Lotted, samplePoints, sizesOf } from "./points.js";

/** It compares every pair, so past this many points it is estimated: some of a sample are compared with all of it. */
const MOST_EXACT = 4000;
const LEAST_SAMPLE = 1000;
/** A point's nearest other cluster must be in the sample, however many clusters there are. */
const SAMPLE_A_CLUSTER = 20;
const LEAST_SCORED = 200;
const SAMPLED_PAIRS = LEAST_SAMPLE ** 2;
const BLOCK_VALUES = 2 ** 17;
const LEAST_BLOCK_ROWS = 16;

export interface Silhouette {
  /** Rousseeuw's mean silhouette, from −1 to 1, with noise left out. Null for fewer than two clusters. */
  score: number | null;
  /** Whether it is an estimate. */
  sampled: boolean;
}

/** `clusters` numbers them from 0, and is negative for noise. */
export function silhouette(all: Lotted, clusters: Int32Array, metric: Metric, threads?: number): Silhouette {
  // With no weight, noise is never drawn.
  const counts = all.weights.slice();
  let members = counts.length;
  for (let at = clusters.indexOf(-1); at >= 0; at = clusters.indexOf(-1, at + 1), members--) counts[at] = 0;
  const sampled = members > MOST_EXACT;
  const counted = { ...all, weights: counts };
  const trueSizes = sizesOf(clusters, all);
  const used = trueSizes.filter(Boolean).length;
  if (used < 2) return { score: null, sampled };
  const sample = sampled
    ? samplePoints(
        counted,
        Math.max(LEAST_SAMPLE, SAMPLE_A_CLUSTER * used),
        importanceOf(counts, clusters, trueSizes, used),
      )
    : samplePoints(counted, MOST_EXACT);
  const order = sequence(sample.rows.length).sort((a, b) => clusters[sample.rows[a]] - clusters[sample.rows[b]]);
  const rows = order.map((i) => sample.rows[i]);
  const ends = order.map((_, i) => i + 1).filter((end) => clusters[rows[end - 1]] !== clusters[rows[end]]);
  const matrix = takeRows(all.matrix, rows);
  const weights = Float64Array.from(order, (i) => sample.weights[i]);
  const sizes = sumRuns(new Float64Array(rows.length).fill(1), weights, ends, new Float64Array(ends.length));
  const affordable = Math.max(LEAST_SCORED, Math.floor(SAMPLED_PAIRS / rows.length));
  const scored = sampleRows(rows.length, sampled ? affordable : rows.length, seededRandom(0));

  const sums = new Float64Array(ends.length);
  const blockRows = Math.max(LEAST_BLOCK_ROWS, Math.floor(BLOCK_VALUES / rows.length));
  let total = 0;
  let weight = 0;
  for (let start = 0, own = 0; start < scored.length; start += blockRows) {
    const places = scored.subarray(start, start + blockRows);
    const block = cdist(takeRows(matrix, places), matrix, metric, { threads });
    for (const [line, i] of places.entries()) {
      while (i >= ends[own]) own++;
      const others = sizes[own] - weights[i] / counts[rows[i]];
      // A row alone in its cluster scores 0, but one that is only alone in the sample tells nothing.
      if (others > 0 || trueSizes[clusters[rows[i]]] === 1) weight += weights[i];
      if (others <= 0) continue;
      sumRuns(rowOf(block, line) as Float64Array, weights, ends, sums);
      const inside = sums[own] / others;
      const outside = leastMean(sums, sizes, own);
      total += weights[i] * ((outside - inside) / Math.max(inside, outside) || 0);
    }
  }
  return { score: weight > 0 ? total / weight : null, sampled };
}

/** A fifth is shared evenly among the clusters, since a tiny one may be the nearest for many rows. */
function importanceOf(counts: Float64Array, clusters: Int32Array, sizes: Float64Array, used: number): Float64Array {
  const even = sum(sizes) / used / 4;
  const importance = counts.slice();
  for (let i = 0; i < importance.length; i++) if (clusters[i] >= 0) importance[i] *= 1 + even / sizes[clusters[i]];
  return importance;
}

/** The weighted sum of each cluster's values, which lie together up to its end. */
function sumRuns(values: Float64Array, weights: Float64Array, ends: Int32Array, sums: Float64Array): Float64Array {
  for (let cluster = 0, at = 0; cluster < ends.length; cluster++) {
    let sum = 0;
    for (const end = ends[cluster]; at < end; at++) sum += weights[at] * values[at];
    sums[cluster] = sum;
  }
  return sums;
}

function leastMean(sums: Float64Array, sizes: Float64Array, except: number): number {
  let least = Number.POSITIVE_INFINITY;
  for (let i = 0; i < sums.length; i++) if (i !== except && sums[i] < least * sizes[i]) least = sums[i] / sizes[i];
  return least;
}
