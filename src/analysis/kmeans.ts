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
/** Rounds end once the centres' moves gain less than this share of the squares, but a small table settles entirely. */
const LEAST_GAIN = { start: 1e-4, finish: 1e-5 };
const MOST_SETTLED_ENTIRELY = 10_000;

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
    const solution = refine(sample, chooseCenters(sample, k, random, work.threads), LEAST_GAIN.start, work.threads);
    const spread = sum(squaresAbout(sample, solution));
    if (!best || spread < least * (1 - 1e-9)) [best, least] = [solution.centers, spread];
    work.onProgress?.(start + 1, starts + 1);
  }
  const leastGain = points.matrix.rows > MOST_SETTLED_ENTIRELY ? LEAST_GAIN.finish : 0;
  const { clusters } = refine(points, best as Float64Matrix, leastGain, work.threads);
  work.onProgress?.(starts + 1, starts + 1);
  return clusters;
}

/** Half by weight and half by squared distance from the mean, so that a small, far group is sampled too. */
function importanceOf(points: Points): Float64Array {
  const { matrix, weights } = points;
  const clusters = new Int32Array(matrix.rows);
  const importance = squaresAbout(points, { centers: meanOf(points), clusters });
  const [squares, total] = [sum(importance) || 1, sum(weights)];
  for (let i = 0; i < importance.length; i++) importance[i] = importance[i] / squares + weights[i] / total;
  return importance;
}

function meanOf({ matrix: { data, rows, columns }, weights }: Points): Float64Matrix {
  const mean = createMatrix(1, columns);
  const [sums, total] = [mean.data, sum(weights)];
  for (let row = 0, at = 0; row < rows; row++) {
    const share = weights[row] / total;
    for (let j = 0; j < columns; j++) sums[j] += share * data[at++];
  }
  return mean;
}

/** Each point's weight times its squared distance from its centre. */
function squaresAbout({ matrix, weights }: Points, { centers, clusters }: Solution): Float64Array {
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

function refine(points: Points, start: Float64Matrix, leastGain: number, threads?: number): Solution {
  const { matrix, weights } = points;
  const partition = new Partition(points, start);
  const { centers, clusters } = partition;
  // How much nearer each point's own centre is than any other, at least.
  const margins = new Float64Array(matrix.rows);
  let unsure = sequence(matrix.rows);
  let squares = 0;
  for (let round = 0; round < MOST_ROUNDS && unsure.length > 0; round++) {
    const { indices, distances } = new NeighborIndex(centers, { threads }).search(keepRows(matrix, unsure), { k: 2 });
    for (let i = 0; i < unsure.length; i++) {
      const row = unsure[i];
      margins[row] = distances[2 * i + 1] - distances[2 * i];
      if (indices[2 * i] !== clusters[row]) partition.move(row, indices[2 * i]);
      if (round === 0) squares += weights[row] * distances[2 * i] ** 2;
    }
    for (const row of partition.refillEmpty()) margins[row] = 0;
    const { moves, gain } = partition.recenter();
    if (gain <= leastGain * squares) break;
    unsure = narrowMargins(margins, clusters, moves);
  }
  return { centers, clusters };
}

/** Takes the centres' moves off the margins, and returns the points that may now be nearer another centre. */
function narrowMargins(margins: Float64Array, clusters: Int32Array, moves: Float64Array): Int32Array {
  const [second, farthest] = moves.toSorted().subarray(-2);
  const losses = moves.map((move) => move + (move === farthest ? second : farthest));
  const unsure = new Int32Array(margins.length);
  let count = 0;
  for (let row = 0; row < margins.length; row++) {
    margins[row] -= losses[clusters[row]];
    if (margins[row] <= 0) unsure[count++] = row;
  }
  // Searching for all of them then costs less than gathering most.
  return count > 0.75 * margins.length ? sequence(margins.length) : unsure.subarray(0, count);
}

/** Points in clusters, with the sums that give the clusters' means. */
class Partition implements Solution {
  readonly centers: Float64Matrix;
  readonly clusters: Int32Array;
  private readonly points: Points;
  /** Sums are taken about the first centres, so that points far from 0 lose no precision. */
  private readonly origins: Float64Array;
  private readonly sums: Float64Array;
  private readonly sizes: Float64Array;
  private readonly counts: Int32Array;

  constructor(points: Points, start: Float64Matrix) {
    this.points = points;
    this.origins = start.data;
    this.centers = { ...start, data: start.data.slice() };
    this.clusters = new Int32Array(points.matrix.rows).fill(-1);
    this.sums = new Float64Array(start.data.length);
    this.sizes = new Float64Array(start.rows);
    this.counts = new Int32Array(start.rows);
  }

  move(row: number, cluster: number): void {
    if (this.clusters[row] >= 0) this.add(row, this.clusters[row], -1);
    this.add(row, cluster, 1);
    this.clusters[row] = cluster;
  }

  /** A cluster with no point takes the worst placed one that another can spare. Returns the points so moved. */
  refillEmpty(): number[] {
    const { clusters, counts } = this;
    const moved: number[] = [];
    for (let empty = counts.indexOf(0); empty >= 0; empty = counts.indexOf(0)) {
      const squares = squaresAbout(this.points, this);
      let worst = clusters.findIndex((cluster) => counts[cluster] > 1);
      for (let row = worst; row < clusters.length; row++) {
        if (squares[row] > squares[worst] && counts[clusters[row]] > 1) worst = row;
      }
      this.move(worst, empty);
      moved.push(worst);
    }
    return moved;
  }

  /** Moves each centre to its mean. Says how far each went, and by how much that lessens the sum of squares. */
  recenter(): { moves: Float64Array; gain: number } {
    const { data, columns } = this.centers;
    let gain = 0;
    const moves = this.sizes.map((size, cluster) => {
      let square = 0;
      for (let at = cluster * columns, end = at + columns; at < end; at++) {
        const mean = this.origins[at] + this.sums[at] / size;
        square += (mean - data[at]) ** 2;
        data[at] = mean;
      }
      gain += size * square;
      return Math.sqrt(square);
    });
    return { moves, gain };
  }

  private add(row: number, cluster: number, sign: number): void {
    const { sums, origins } = this;
    const { data, columns } = this.points.matrix;
    const weight = sign * this.points.weights[row];
    this.sizes[cluster] += weight;
    this.counts[cluster] += sign;
    for (let at = row * columns, to = cluster * columns, end = to + columns; to < end; to++) {
      sums[to] += weight * (data[at++] - origins[to]);
    }
  }
}
