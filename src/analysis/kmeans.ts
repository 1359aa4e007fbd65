// k-means: several k-means++ starts are run on a sample, and the best is finished on all the points.
import { type Float64Matrix, sliceRows, sum, takeRows } from "../core/matrix.js";
import type { WorkOptions } from "../core/options.js";
import { type Random, seededRandom } from "../core/random.js";
import { withMachine } from "../engine/arena.js";
import { PANEL_ROWS } from "../engine/codes.generated.js";
import { Partition } from "../engine/partition.js";
import { refine, type Solution } from "./lloyd.js";
import { type Lotted, type Points, samplePoints } from "./points.js";

const LEAST_SAMPLE = 2000;
const SAMPLE_A_CLUSTER = 40;
const MOST_STARTS = 10;
/** Sampled rows × clusters × columns, over all starts, past which fewer are made. */
const WORK_FOR_STARTS = 2e7;
/**
 * A start ends once a round gains less than this share of the squares. The finish divides it by clusters × columns,
 * which is as strict as scikit-learn's tolerance for clusters of one size. A small table settles entirely.
 */
const LEAST_GAIN = 1e-4;
const MOST_SETTLED_ENTIRELY = 10_000;

/** Each point's cluster. The points must be distinct, and at least k. */
export function kMeans(points: Lotted, k: number, seed: number, work: WorkOptions = {}): Int32Array {
  if (k === 1) return new Int32Array(points.matrix.rows);
  const { matrix, weights } = points;
  return withMachine((machine) => {
    const all = new Partition(machine, matrix, weights, work.threads);
    const size = Math.max(LEAST_SAMPLE, SAMPLE_A_CLUSTER * k);
    const sample = samplePoints(points, size, importanceOf(points, all));
    const starts = Math.min(MOST_STARTS, Math.ceil(WORK_FOR_STARTS / (sample.matrix.data.length * k)));
    const leastGain = matrix.rows > MOST_SETTLED_ENTIRELY ? LEAST_GAIN / (k * matrix.columns) : 0;
    refine(all, matrix, bestStart(sample, k, starts, seededRandom(seed), work), leastGain);
    work.onProgress?.(starts + 1, starts + 1);
    return all.clusters.slice();
  });
}

function bestStart(sample: Points, k: number, starts: number, random: Random, work: WorkOptions): Float64Matrix {
  return withMachine((machine) => {
    const partition = new Partition(machine, sample.matrix, sample.weights, work.threads);
    let best: Solution | undefined;
    for (let start = 0; start < starts; start++) {
      const found = refine(partition, sample.matrix, chooseCenters(sample, partition, k, random), LEAST_GAIN);
      if (!best || found.squares < best.squares * (1 - 1e-9)) best = found;
      work.onProgress?.(start + 1, starts + 1);
    }
    return (best as Solution).centers;
  });
}

/** Half by weight and half by squared distance from the mean, so that a small, far group is sampled too. */
function importanceOf({ matrix, weights }: Points, partition: Partition): Float64Array {
  const first = sliceRows(matrix, 0, 1);
  const assign = partition.start(first);
  assign(assign(first).means);
  const importance = partition.costs.slice();
  const [squares, total] = [sum(importance) || 1, sum(weights)];
  for (let i = 0; i < importance.length; i++) importance[i] = importance[i] / squares + weights[i] / total;
  return importance;
}

/** k-means++, taking the best of a few draws for each centre. */
function chooseCenters({ matrix, weights }: Points, partition: Partition, k: number, random: Random): Float64Matrix {
  const chosen: number[] = [];
  const costs = new Float64Array(matrix.rows).fill(Number.POSITIVE_INFINITY);
  let [odds, total] = [weights, sum(weights)];
  while (chosen.length < k) {
    const length = chosen.length === 0 ? 1 : Math.min(2 + Math.log(k), PANEL_ROWS);
    const draws = Array.from({ length }, () => draw(odds, random() * total));
    const squares = partition.squaresFrom(takeRows(matrix, draws));
    const totals = draws.map((_, i) => costWith(squares, i, weights, costs, false));
    let best = 0;
    for (let i = 1; i < totals.length; i++) if (totals[i] < totals[best] * (1 - 1e-9)) best = i;
    chosen.push(draws[best]);
    [odds, total] = [costs, costWith(squares, best, weights, costs, true)];
  }
  return takeRows(matrix, chosen);
}

/** The sum of the points' costs if this draw were a centre too. If it is `taken`, they are lowered to that. */
function costWith(
  squares: Float64Array,
  draw: number,
  weights: Float64Array,
  costs: Float64Array,
  taken: boolean,
): number {
  let total = 0;
  for (let row = 0; row < costs.length; row++) {
    const square = weights[row] * squares[row * PANEL_ROWS + draw];
    let cost = costs[row];
    if (square < cost) cost = square;
    if (taken) costs[row] = cost;
    total += cost;
  }
  return total;
}

function draw(odds: Float64Array, lot: number): number {
  let left = lot;
  let row = 0;
  for (; row < odds.length - 1 && left >= odds[row]; row++) left -= odds[row];
  return row;
}
