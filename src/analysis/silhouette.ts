import { rowOf, sliceRows, takeRows } from "../core/matrix.js";
import { sequence } from "../core/random.js";
import { cdist } from "../metrics/pairwise.js";
import type { Metric } from "../metrics/types.js";
import { type Lotted, samplePoints, sizesOf, sum } from "./points.js";

/** It compares every pair, so past this many points it is estimated from a sample. */
const MOST_EXACT = 4000;
const SAMPLE = 1000;
const BLOCK_ROWS = 64;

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
  const sample = sampled
    ? samplePoints(counted, SAMPLE, importanceOf(counted, clusters))
    : samplePoints(counted, MOST_EXACT);
  const order = sequence(sample.rows.length).sort((a, b) => clusters[sample.rows[a]] - clusters[sample.rows[b]]);
  const rows = order.map((i) => sample.rows[i]);
  const ends = order.map((_, i) => i + 1).filter((end) => clusters[rows[end - 1]] !== clusters[rows[end]]);
  if (ends.length < 2) return { score: null, sampled };
  const matrix = takeRows(all.matrix, rows);
  const weights = Float64Array.from(order, (i) => sample.weights[i]);
  const sizes = sumRuns(new Float64Array(rows.length).fill(1), weights, ends, new Float64Array(ends.length));

  const sums = new Float64Array(ends.length);
  let total = 0;
  let weight = 0;
  for (let start = 0, own = 0; start < rows.length; start += BLOCK_ROWS) {
    const block = cdist(sliceRows(matrix, start, start + BLOCK_ROWS), matrix, metric, { threads });
    for (let i = start; i < start + block.rows; i++) {
      if (i === ends[own]) own++;
      const others = sizes[own] - weights[i] / counts[rows[i]];
      // A row alone in its cluster scores 0, but one that is only alone in the sample tells nothing.
      if (others > 0 || !sampled) weight += weights[i];
      if (others <= 0) continue;
      sumRuns(rowOf(block, i - start) as Float64Array, weights, ends, sums);
      const inside = sums[own] / others;
      const outside = leastMean(sums, sizes, own);
      total += weights[i] * ((outside - inside) / Math.max(inside, outside) || 0);
    }
  }
  return { score: weight > 0 ? total / weight : null, sampled };
}

/** A fifth is shared evenly among the clusters, since a tiny one may be the nearest for many rows. */
function importanceOf(points: Lotted, clusters: Int32Array): Float64Array {
  const sizes = sizesOf(clusters, points);
  const even = sum(sizes) / sizes.filter(Boolean).length / 4;
  const importance = points.weights.slice();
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
