// Lloyd's rounds of k-means. As in Hamerly's method, a point is measured again only once the centres' moves may have used
// up its margin. Here that is an estimate, not a bound, so the last round measures every point.
import { createMatrix, type Float64Matrix, sliceRows } from "../core/matrix.js";
import { sequence } from "../core/random.js";
import { NeighborIndex } from "../search/neighbor-index.js";
import type { Neighbors } from "../search/types.js";
import { type Points, sum } from "./points.js";

const MOST_ROUNDS = 300;
const VALUES_A_BLOCK = 2 ** 19;
/** Going past the mean, by less than as far again, still lowers the squares, and a drifting centre arrives sooner. */
const OVERSHOOT = 1.8;

interface Solution {
  centers: Float64Matrix;
  clusters: Int32Array;
}

/** Ends once a round gains no more than `leastGain`, as a share of the first sum of squares. */
export function refine(points: Points, start: Float64Matrix, leastGain: number, threads?: number): Solution {
  const { matrix } = points;
  const partition = new Partition(points, start);
  const { centers, clusters } = partition;
  // How much nearer each point's own centre is than any other, at least.
  const margins = new Float64Array(matrix.rows);
  // In many columns, little of a move is towards or away from any one point.
  const reach = Math.min(1, 0.8 / Math.sqrt(matrix.columns));
  const listed = sequence(matrix.rows);
  let unsure = listed;
  let squares = 0;
  const size = Math.min(matrix.rows, Math.ceil(VALUES_A_BLOCK / matrix.columns));
  // One buffer serves every block, since fresh memory costs as much as the distances do.
  const gathered = createMatrix(size, matrix.columns);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const index = new NeighborIndex(centers, { threads });
    for (let from = 0; from < unsure.length; from += size) {
      const rows = unsure.subarray(from, from + size);
      partition.assign(rows, index.search(gather(matrix, rows, gathered), { k: 2 }), margins);
    }
    if (round === 0) squares = sum(squaresAbout(points, partition));
    for (const row of partition.refillEmpty()) margins[row] = 0;
    const { moves, gain } = partition.recenter(leastGain > 0 && round > 0 ? OVERSHOOT : 1);
    const isStill = gain <= leastGain * squares;
    if (isStill && unsure.length === matrix.rows) break;
    if (isStill || round === MOST_ROUNDS - 2) margins.fill(0);
    unsure = narrowMargins(margins, clusters, moves, reach, listed);
  }
  return { centers, clusters };
}

/** The rows are ascending. */
function gather(matrix: Float64Matrix, rows: Int32Array, into: Float64Matrix): Float64Matrix {
  const { data, columns } = matrix;
  const last = rows[rows.length - 1];
  if (last - rows[0] < rows.length) return sliceRows(matrix, rows[0], last + 1);
  const target = into.data;
  for (let i = 0, to = 0; i < rows.length; i++) {
    for (let from = rows[i] * columns, end = from + columns; from < end; ) target[to++] = data[from++];
  }
  return sliceRows(into, 0, rows.length);
}

/** Takes the centres' moves off the margins, and returns the points that may now be nearer another centre, listed in `unsure`. */
function narrowMargins(
  margins: Float64Array,
  clusters: Int32Array,
  moves: Float64Array,
  reach: number,
  unsure: Int32Array,
): Int32Array {
  const [second, farthest] = moves.toSorted().subarray(-2);
  const losses = moves.map((move) => reach * (move + (move === farthest ? second : farthest)));
  let count = 0;
  for (let row = 0; row < margins.length; row++) {
    margins[row] -= losses[clusters[row]];
    // Written always and counted sometimes, since a branch here could not be predicted.
    unsure[count] = row;
    count += Number(margins[row] <= 0);
  }
  return unsure.subarray(0, count);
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

  /** Puts each of these points with the nearer of its two nearest centres, and writes down by what margin. */
  assign(rows: Int32Array, { indices, distances }: Neighbors, margins: Float64Array): void {
    for (let i = 0; i < rows.length; i++) {
      margins[rows[i]] = distances[2 * i + 1] - distances[2 * i];
      if (indices[2 * i] !== this.clusters[rows[i]]) this.move(rows[i], indices[2 * i]);
    }
  }

  private move(row: number, cluster: number): void {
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

  /** Moves each centre `step` times the way to its mean. Says how far, and what the means take off the sum of squares. */
  recenter(step: number): { moves: Float64Array; gain: number } {
    const { data, columns } = this.centers;
    let gain = 0;
    const moves = this.sizes.map((size, cluster) => {
      let square = 0;
      for (let at = cluster * columns, end = at + columns; at < end; at++) {
        const mean = this.origins[at] + this.sums[at] / size;
        square += (mean - data[at]) ** 2;
        data[at] = mean + (step - 1) * (mean - data[at]);
      }
      gain += size * square;
      return step * Math.sqrt(square);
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
