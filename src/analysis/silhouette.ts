import { sliceRows } from "../core/matrix.js";
import { sequence } from "../core/random.js";
import { keepRows } from "../features/space.js";
import { cdist } from "../metrics/pairwise.js";
import type { Metric } from "../metrics/types.js";
import { type Points, samplePoints } from "./points.js";

/** It compares every pair, so past this many points it is estimated from a sample. */
const MOST_EXACT = 4000;
const SAMPLE = 1200;
const BLOCK_ROWS = 64;

export interface Silhouette {
  /** Rousseeuw's mean silhouette, from −1 to 1, with noise left out. Null for fewer than two clusters. */
  score: number | null;
  /** Whether it is an estimate. */
  sampled: boolean;
}

/** `clusters` numbers them from 0, and is negative for noise. */
export function silhouette(all: Points, clusters: Int32Array, metric: Metric, threads?: number): Silhouette {
  const members = clusters.includes(-1) ? sequence(clusters.length).filter((i) => clusters[i] >= 0) : undefined;
  const points = members
    ? { matrix: keepRows(all.matrix, members), weights: Float64Array.from(members, (i) => all.weights[i]) }
    : all;
  const sampled = points.matrix.rows > MOST_EXACT;
  const { matrix, weights, rows } = samplePoints(points, sampled ? SAMPLE : MOST_EXACT, 0);
  const numbers = new Map<number, number>();
  const clusterOf = rows.map((row) => {
    const cluster = clusters[members ? members[row] : row];
    return numbers.get(cluster) ?? numbers.set(cluster, numbers.size).size - 1;
  });
  if (numbers.size < 2) return { score: null, sampled };
  const sizes = new Float64Array(numbers.size);
  for (let i = 0; i < rows.length; i++) sizes[clusterOf[i]] += weights[i];

  const sums = new Float64Array(numbers.size);
  let [total, weight] = [0, 0];
  for (let start = 0; start < rows.length; start += BLOCK_ROWS) {
    const { data } = cdist(sliceRows(matrix, start, start + BLOCK_ROWS), matrix, metric, { threads });
    for (let i = start, at = 0; at < data.length; i++) {
      sums.fill(0);
      for (let j = 0; j < rows.length; j++) sums[clusterOf[j]] += weights[j] * data[at++];
      const own = clusterOf[i];
      const others = sizes[own] - weights[i] / points.weights[rows[i]];
      // A row alone in its cluster scores 0, but one that is only alone in the sample tells nothing.
      if (others > 0 || !sampled) weight += weights[i];
      if (others <= 0) continue;
      const inside = sums[own] / others;
      let outside = Number.POSITIVE_INFINITY;
      for (let c = 0; c < sums.length; c++) if (c !== own) outside = Math.min(outside, sums[c] / sizes[c]);
      total += weights[i] * ((outside - inside) / Math.max(inside, outside) || 0);
    }
  }
  return { score: weight > 0 ? total / weight : null, sampled };
}
