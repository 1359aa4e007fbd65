/*
 * Most of a classifier's landscape lies far from any border, so one search can settle a whole block of points.
 * Let every point of a block be within δ of its centre, and the centre's k nearest rows be of one class and within d.
 * By the triangle inequality each point has k rows within d + δ. If every row of another class is more than d + 2δ
 * from the centre, it is more than d + δ from each point, and has no vote there under any weights or tie rule.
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
/** A centre looks this many times k rows ahead for one of another class. */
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
  const { encoder, tally, classes, k } = model.state;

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
    const label = soleClass(tally.voters, near, k, radius);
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

/** The only class that can vote within `radius` of the query, or −1 if that is not certain. */
function soleClass(
  { starts, targets }: Voters,
  { indices, distances, start, end }: Neighborhood,
  k: number,
  radius: number,
): number {
  const label = targets[starts[indices[start]]];
  let needed = Number.POSITIVE_INFINITY;
  for (let position = start, rows = 0; position < end; position++) {
    if (distances[position] > needed) return label;
    const voter = indices[position];
    // A voter's targets are in order, so its first and last speak for all.
    if (targets[starts[voter]] !== label || targets[starts[voter + 1] - 1] !== label) break;
    rows += starts[voter + 1] - starts[voter];
    if (rows >= k) needed = Math.min(needed, (distances[position] + 2 * radius) * MARGIN);
  }
  return -1;
}
