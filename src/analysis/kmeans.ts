/**
 * k-means. Several k-means++ starts are run on a sample, and the best is finished on all the points by Lloyd's rounds.
 * Hamerly's two bounds a point spare most points a search in most rounds, and change no assignment.
 */
import { createMatrix, type Float64Matrix, rowOf, takeRows } from "../core/matrix.js";
import type { WorkOptions } from "../core/options.js";
import { type Random, seededRandom, sequence } from "../core/random.js";
import { keepRows } from "../features/space.js";
import { cdist } from "../metrics/pairwise.js";
import { NeighborIndex } from "../search/neighbor-index.js";
import { type Points, samplePoints, sum } from "./points.js";

const LEAST_SAMPLE = 2000;
const SAMPLE_A_CLUSTER = 40;
const MOST_STARTS = 10;
/** Sampled rows × clusters × columns, over all starts, past which fewer are made. */
const WORK_FOR_STARTS = 2e7;
const MOST_ROUNDS = 300;
/** The rounds end when no more than this share of the points change cluster, which in a small table is none. */
const SETTLED_SHARE = 1 / 2000;

interface Solution {
  centers: Float64Matrix;
  clusters: Int32Array;
}

/** Each point's cluster. The points must be distinct, and at least k. */
export function kMeans(points: Points, k: number, seed: number, work: WorkOptions = {}): Int32Array {
  if (k === 1) return new Int32Array(points.matrix.rows);
  const sample = samplePoints(points, Math.max(LEAST_SAMPLE, SAMPLE_A_CLUSTER * k), seed, importanceOf(points));
  const random = seededRandom(seed);
  const starts = Math.min(MOST_STARTS, Math.ceil(WORK_FOR_STARTS / (sample.matrix.data.length * k)));
  let best: Float64Matrix | undefined;
  let least = Number.POSITIVE_INFINITY;
  for (let start = 0; start < starts; start++) {
    const solution = refine(sample, chooseCenters(sample, k, random, work.threads), work.threads);
    const spread = sum(squaresAbout(sample, solution));
    if (!best || spread < least * (1 - 1e-9)) [best, least] = [solution.centers, spread];
    work.onProgress?.(start + 1, starts + 1);
  }
  const { clusters } = refine(points, best as Float64Matrix, work.threads);
  work.onProgress?.(starts + 1, starts + 1);
  return clusters;
}

/** Half by weight and half by squared distance from the mean, so that a small, far group is sampled too. */
function importanceOf(points: Points): Float64Array {
  const { matrix, weights } = points;
  const clusters = new Int32Array(matrix.rows);
  const importance = squaresAbout(points, { centers: meansOf(points, clusters, 1), clusters });
  const [squares, total] = [sum(importance) || 1, sum(weights)];
  for (let i = 0; i < importance.length; i++) importance[i] = importance[i] / squares + weights[i] / total;
  return importance;
}

export function meansOf({ matrix, weights }: Points, clusters: Int32Array, k: number): Float64Matrix {
  const { data, rows, columns } = matrix;
  const means = createMatrix(k, columns);
  const sizes = new Float64Array(k);
  const sums = means.data;
  for (let row = 0, at = 0; row < rows; row++) {
    const weight = weights[row];
    sizes[clusters[row]] += weight;
    for (let to = clusters[row] * columns, end = to + columns; to < end; to++) sums[to] += weight * data[at++];
  }
  for (let at = 0; at < sums.length; at++) sums[at] /= sizes[Math.floor(at / columns)] || 1;
  return means;
}

/** Each point's weight times its squared distance from its centre. */
export function squaresAbout({ matrix, weights }: Points, { centers, clusters }: Solution): Float64Array {
  const { data, rows, columns } = matrix;
  const middle = centers.data;
  const squares = new Float64Array(rows);
  for (let row = 0, at = 0; row < rows; row++) {
    let total = 0;
    for (let to = clusters[row] * columns, end = to + columns; to < end; to++) {
      const difference = data[at++] - middle[to];
      total += difference * difference;
    }
    squares[row] = weights[row] * total;
  }
  return squares;
}

/** k-means++, taking the best of a few draws for each centre. */
function chooseCenters({ matrix, weights }: Points, k: number, random: Random, threads?: number): Float64Matrix {
  const { rows } = matrix;
  const chosen: number[] = [];
  let costs = new Float64Array(rows).fill(Number.POSITIVE_INFINITY);
  while (chosen.length < k) {
    const odds = chosen.length === 0 ? weights : costs;
    const draws = Array.from({ length: chosen.length === 0 ? 1 : 2 + Math.log(k) }, () => draw(odds, random));
    const squares = cdist(takeRows(matrix, draws), matrix, "sqeuclidean", { threads });
    let best = 0;
    const totals = draws.map((_, i) => {
      const after = rowOf(squares, i);
      for (let row = 0; row < rows; row++) after[row] = Math.min(costs[row], after[row] * weights[row]);
      return sum(after);
    });
    for (let i = 1; i < totals.length; i++) if (totals[i] < totals[best] * (1 - 1e-9)) best = i;
    chosen.push(draws[best]);
    costs = rowOf(squares, best) as typeof costs;
  }
  return takeRows(matrix, chosen);
}

function draw(odds: Float64Array, random: Random): number {
  let left = random() * sum(odds);
  let row = 0;
  for (; row < odds.length - 1 && left >= odds[row]; row++) left -= odds[row];
  return row;
}

function refine({ matrix, weights }: Points, start: Float64Matrix, threads?: number): Solution {
  const { data, rows, columns } = matrix;
  const k = start.rows;
  const centers = takeRows(start, sequence(k));
  const clusters = new Int32Array(rows).fill(-1);
  // How much nearer each point's own centre is than any other, at least.
  const margins = new Float64Array(rows);
  // Sums are taken about the starting centres, so that points far from 0 lose no precision.
  const sums = new Float64Array(k * columns);
  const sizes = new Float64Array(k);
  const counts = new Int32Array(k);
  const origin = start.data;
  const shift = (row: number, cluster: number, sign: number): void => {
    const weight = sign * weights[row];
    sizes[cluster] += weight;
    counts[cluster] += sign;
    for (let j = 0, at = row * columns, to = cluster * columns; j < columns; j++, to++) {
      sums[to] += weight * (data[at++] - origin[to]);
    }
  };
  const unsure = sequence(rows);
  const moves = new Float64Array(k);
  for (let round = 0, count = rows; round < MOST_ROUNDS && count > 0; round++) {
    const queries = keepRows(matrix, unsure.subarray(0, count));
    const { indices, distances } = new NeighborIndex(centers, { threads }).search(queries, { k: 2 });
    let changed = 0;
    for (let i = 0; i < count; i++) {
      const row = unsure[i];
      margins[row] = distances[2 * i + 1] - distances[2 * i];
      if (indices[2 * i] === clusters[row]) continue;
      if (clusters[row] >= 0) shift(row, clusters[row], -1);
      clusters[row] = indices[2 * i];
      shift(row, clusters[row], 1);
      changed++;
    }
    for (let empty = counts.indexOf(0); empty >= 0; empty = counts.indexOf(0)) {
      // A cluster that has lost all its points takes the one that is worst placed, from a cluster that can spare it.
      const squares = squaresAbout({ matrix, weights }, { centers, clusters });
      let row = clusters.findIndex((cluster) => counts[cluster] > 1);
      for (let i = row; i < rows; i++) if (squares[i] > squares[row] && counts[clusters[i]] > 1) row = i;
      shift(row, clusters[row], -1);
      shift(row, empty, 1);
      clusters[row] = empty;
      margins[row] = 0;
      changed = rows;
    }

    let farthest = 0;
    for (let cluster = 0, at = 0; cluster < k; cluster++) {
      let square = 0;
      for (const end = at + columns; at < end; at++) {
        const mean = origin[at] + sums[at] / sizes[cluster];
        square += (mean - centers.data[at]) ** 2;
        centers.data[at] = mean;
      }
      moves[cluster] = Math.sqrt(square);
      farthest = Math.max(farthest, moves[cluster]);
    }
    if (changed <= SETTLED_SHARE * rows) break;
    count = 0;
    for (let row = 0; row < rows; row++) {
      margins[row] -= moves[clusters[row]] + farthest;
      if (margins[row] <= 0) unsure[count++] = row;
    }
  }
  return { centers, clusters };
}
