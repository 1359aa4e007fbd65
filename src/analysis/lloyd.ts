// Lloyd's rounds of k-means. As in Hamerly's method, a point is measured again only once the centres' moves may have used
// up its margin. Here that is an estimate, not a bound, so the last round measures every point.
import { type Float64Matrix, rowOf, sum } from "../core/matrix.js";
import type { Means, Partition } from "../engine/partition.js";

const MOST_ROUNDS = 300;
/** Going past the mean, by less than as far again, still lowers the squares, and a drifting centre arrives sooner. */
const OVERSHOOT = 1.8;

export interface Solution {
  centers: Float64Matrix;
  /** The sum of squares about the clusters' means. */
  squares: number;
}

/**
 * Leaves the points of `matrix` in their clusters. Ends once a round gains no more than `leastGain`, as a share of the
 * first sum of squares.
 */
export function refine(partition: Partition, matrix: Float64Matrix, start: Float64Matrix, leastGain: number): Solution {
  const assign = partition.start(start);
  const centers = { ...start, data: start.data.slice() };
  let losses: Float64Array | undefined;
  let enough = 0;
  for (let round = 1; ; round++) {
    const found = assign(centers, round < MOST_ROUNDS ? losses : undefined);
    if (round === 1) enough = leastGain * sum(partition.costs);
    if (round < MOST_ROUNDS && refillEmpty(centers, found, partition.costs, matrix)) {
      losses = undefined;
      continue;
    }
    const { moves, gain } = recenter(centers, found, leastGain > 0 && round > 1 ? OVERSHOOT : 1);
    const isStill = !(gain > enough);
    if ((isStill && !losses) || round === MOST_ROUNDS) return { centers, squares: sum(partition.costs) - gain };
    losses = isStill ? undefined : lossesOf(moves, matrix.columns);
  }
}

/** What the centres' moves may take off the margins of each cluster's points. */
function lossesOf(moves: Float64Array, columns: number): Float64Array {
  // In many columns, little of a move is towards or away from any one point.
  const reach = Math.min(1, 0.8 / Math.sqrt(columns));
  const [second, farthest] = moves.toSorted().subarray(-2);
  return moves.map((move) => reach * (move + (move === farthest ? second : farthest)));
}

/** Puts each centre that has no point on one of the worst placed. Says whether any moved. */
function refillEmpty(centers: Float64Matrix, { sizes }: Means, costs: Float64Array, matrix: Float64Matrix): boolean {
  let hasMoved = false;
  for (let empty = sizes.indexOf(0); empty >= 0; empty = sizes.indexOf(0, empty + 1)) {
    let worst = 0;
    for (let row = 1; row < costs.length; row++) if (costs[row] > costs[worst]) worst = row;
    if (costs[worst] === 0) break;
    rowOf(centers, empty).set(rowOf(matrix, worst));
    costs[worst] = 0;
    hasMoved = true;
  }
  return hasMoved;
}

/** Moves each centre `step` times the way to its mean. Says how far, and what the means take off the sum of squares. */
function recenter(
  { data, columns }: Float64Matrix,
  { sizes, means }: Means,
  step: number,
): { moves: Float64Array; gain: number } {
  let gain = 0;
  const moves = sizes.map((size, cluster) => {
    let square = 0;
    for (let at = cluster * columns, end = at + columns; at < end && size > 0; at++) {
      const way = means.data[at] - data[at];
      square += way * way;
      data[at] = means.data[at] + (step - 1) * way;
    }
    gain += size * square;
    return step * Math.sqrt(square);
  });
  return { moves, gain };
}
