/*
 * Most of a classifier's landscape lies far from any border, so one search can settle a whole block of points.
 * Let every point of a block be within δ of its centre, and the centre's k nearest rows be within d of it. By the
 * triangle inequality each point's voters are within d + δ of that point, and so within d + 2δ of the centre. If the
 * rows that near are all of one class, it wins everywhere in the block. With equal votes it also wins if fewer than
 * k / 2 of them are of other classes.
 */
import { rowOf } from "../core/matrix.js";
import type { WorkOptions } from "../core/options.js";
import { distance } from "../metrics/pairwise.js";
import { FittedModel } from "../models/model.js";
import type { Model } from "../models/types.js";
import type { Neighborhood, Voters } from "../models/voters.js";
import type { Cell, Table } from "../table/table.js";
import type { GridAxis } from "./grid.js";

/** Norms. Every scaling is affine, so all blocks have one δ, which a corner reaches. */
const NORMS = ["euclidean", "manhattan", "cityblock", "chebyshev", "seuclidean", "mahalanobis"];
const HALF = 2;
const SIDE = 2 * HALF + 1;
/** A centre looks this many times k rows ahead for the edge of d + 2δ. */
const LOOK_AHEAD = 3;
/** Covers the tolerance of ties, and the rounding of an even grid. */
const MARGIN = 1.001;

/** The grid's points, by their places across and upward. */
export type PointsAt = (across: Int32Array, upward: Int32Array) => Table;

/** The predictions that can be proved block by block, row by row of the grid. The rest are null. */
export function settleBlocks(
  model: Model,
  x: GridAxis,
  y: GridAxis,
  pointsAt: PointsAt,
  { threads }: WorkOptions,
): (Cell | null)[] {
  const [width, height] = [x.values.length, y.values.length];
  const predictions = new Array<Cell | null>(width * height).fill(null);
  const [across, upward] = [Math.floor(width / SIDE), Math.floor(height / SIDE)];
  if (!(model instanceof FittedModel) || model.task !== "classification") return predictions;
  if (!NORMS.includes(model.metric) || across * upward === 0 || !isEven(x) || !isEven(y)) return predictions;
  const { encoder, tally, classes, k, weights } = model.state;
  const mostRivals = weights === "uniform" ? Math.floor((k - 1) / 2) : 0;

  const blocks = new Int32Array(across * upward);
  const lefts = blocks.map((_, block) => (block % across) * SIDE);
  const bottoms = blocks.map((_, block) => Math.floor(block / across) * SIDE);
  const centers = encoder.encode(
    pointsAt(
      lefts.map((i) => i + HALF),
      bottoms.map((j) => j + HALF),
    ),
    { threads },
  );
  // A filled gap would depend on the point.
  if (centers.notes.size > 0) return predictions;
  const { matrix: corners } = encoder.encode(pointsAt(Int32Array.of(0, 0), Int32Array.of(0, SIDE - 1)), { threads });
  const radius = Math.max(...[0, 1].map((i) => distance(rowOf(centers.matrix, 0), rowOf(corners, i), encoder.metric)));

  tally.voters.visit(centers.matrix, LOOK_AHEAD * k, { threads }, (near, block) => {
    const label = sureClass(tally.voters, near, k, radius, mostRivals);
    for (let j = 0; label >= 0 && j < SIDE; j++) {
      const start = (bottoms[block] + j) * width + lefts[block];
      predictions.fill(classes[label], start, start + SIDE);
    }
  });
  return predictions;
}

/** Whether the steps are large beside the rounding of the values. */
function isEven({ values, step }: GridAxis): boolean {
  return step > 1e-10 * (Math.abs(values[0]) + step * values.length);
}

/** The nearest row's class if it wins everywhere within `radius` of the query, or −1 if that is not certain. */
function sureClass(
  { starts, targets }: Voters,
  { indices, distances, start, end }: Neighborhood,
  k: number,
  radius: number,
  mostRivals: number,
): number {
  const label = targets[starts[indices[start]]];
  let edge = Number.POSITIVE_INFINITY;
  for (let position = start, rows = 0, rivals = 0; position < end && rivals <= mostRivals; position++) {
    if (distances[position] > edge) return label;
    const first = starts[indices[position]];
    const last = starts[indices[position] + 1] - 1;
    // A voter's targets are in order, so its first and last speak for all.
    if (targets[first] !== label || targets[last] !== label) rivals += last - first + 1;
    rows += last - first + 1;
    if (rows >= k) edge = Math.min(edge, (distances[position] + 2 * radius) * MARGIN);
  }
  return -1;
}
