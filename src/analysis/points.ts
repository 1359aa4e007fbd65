import { type Float64Matrix, sum, takeRows } from "../core/matrix.js";
import { sampleRows, seededRandom } from "../core/random.js";
import { gatherGroups, groupRows } from "../features/groups.js";
import { keepRows } from "../features/space.js";
import { distinctRows } from "../search/distinct.js";

const STRIPS = 1024;
/** Its multiples spread evenly between whole numbers. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** Rows with a weight each: how many rows of the table each stands for. */
export interface Points {
  matrix: Float64Matrix;
  weights: Float64Array;
}

/**
 * Each different row once, so that a million copies cost what one does. `pointOf` gives each row's point. If they are
 * `ordered`, near points tend to have near numbers, so that following links between neighbours stays in the cache.
 */
export function distinctPoints(matrix: Float64Matrix, ordered: boolean): Points & { pointOf: Int32Array } {
  const order = ordered ? alongFirstColumn(matrix) : undefined;
  const rows = order ? takeRows(matrix, order) : matrix;
  const { first, groupOf } = distinctRows(rows);
  const weights = new Float64Array(first.length);
  const pointOf = order ? new Int32Array(order.length) : groupOf;
  for (let row = 0; row < groupOf.length; row++) {
    weights[groupOf[row]]++;
    if (order) pointOf[order[row]] = groupOf[row];
  }
  return { matrix: keepRows(rows, first), weights, pointOf };
}

/** The rows, roughly in order of their first value. */
function alongFirstColumn({ data, rows, columns }: Float64Matrix): Int32Array {
  const sample = Array.from(sampleRows(rows, 64, seededRandom(0)), (row) => data[row * columns] || 0);
  const least = Math.min(...sample);
  const scale = STRIPS / (Math.max(...sample) - least);
  const strips = new Int32Array(rows);
  for (let row = 0; row < rows; row++)
    strips[row] = Math.max(0, Math.min(STRIPS, (data[row * columns] - least) * scale));
  return gatherGroups(strips, STRIPS + 1).members;
}

/** The values, or if they are extreme, in units of the largest: then they can be squared, and drawn in single precision. */
export function inModerateUnits(matrix: Float64Matrix): Float64Matrix {
  const { data } = matrix;
  let largest = 0;
  for (let at = 0; at < data.length; at++) if (Math.abs(data[at]) > largest) largest = Math.abs(data[at]);
  const isExtreme = largest > 0 && Math.abs(Math.log10(largest)) > 30;
  return isExtreme ? { ...matrix, data: data.map((value) => value / largest) } : matrix;
}

/** How many rows there are under each cluster number. Noise, which is negative, is left out. */
export function sizesOf(clusters: Int32Array, { weights }: Points): Float64Array {
  const sizes = new Float64Array(clusters.length);
  for (let point = 0; point < clusters.length; point++) {
    if (clusters[point] >= 0) sizes[clusters[point]] += weights[point];
  }
  return sizes;
}

/** Points that can be sampled, with a lot each from `drawLots`. */
export interface Lotted extends Points {
  lots: Float64Array;
}

/** Some of the points, each standing for those passed over as well. */
export interface Sample extends Lotted {
  /** Their numbers among all the points. */
  rows: Int32Array;
}

/**
 * About `size` points, each drawn with a chance in proportion to its `importance`; all of them if there are no more.
 * The draw and the order come from each point's own values, so the order of the table's rows has no effect.
 */
export function samplePoints({ matrix, weights, lots }: Lotted, size: number, importance = weights): Sample {
  let count = 0;
  for (let row = 0; row < weights.length; row++) if (weights[row] > 0) count++;
  const scale = size / sum(importance);
  // The floor keeps the light points in play where a few heavy ones hold nearly all the importance.
  const least = count <= size ? 1 : size / count / 2;
  const drawn: number[] = [];
  for (let row = 0; row < lots.length; row++) {
    if ((lots[row] < least || lots[row] < importance[row] * scale) && weights[row] > 0) drawn.push(row);
  }
  const rows = Int32Array.from(drawn.sort((a, b) => lots[a] - lots[b]));
  return {
    rows,
    lots: Float64Array.from(rows, (row) => lots[row]),
    matrix: takeRows(matrix, rows),
    weights: Float64Array.from(rows, (row) => weights[row] / Math.min(1, Math.max(least, importance[row] * scale))),
  };
}

/** A number in [0, 1) for each row, hashed from its values in single precision, which rounding seldom reaches. */
export function drawLots(matrix: Float64Matrix, seed: number): Float64Array {
  const { data, rows, columns } = matrix;
  const single = new Float32Array(1);
  const bits = new Int32Array(single.buffer);
  const lots = new Float64Array(rows);
  for (let row = 0, at = 0; row < rows; row++) {
    let hash = seed | 0;
    for (const end = at + columns; at < end; at++) {
      // Adding 0 turns −0 into 0, which is the same point.
      single[0] = data[at] + 0;
      hash = Math.imul(hash ^ bits[0], 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    lots[row] = (Math.imul(hash + 1, 0x735a2d97) >>> 0) / 2 ** 32;
  }
  // Rows that single precision cannot tell apart, such as timestamps, would be drawn all together or not at all.
  const { starts, members } = groupRows({ data: lots, rows, columns: 1 });
  for (let group = 1; group < starts.length; group++) {
    if (starts[group] - starts[group - 1] === 1) continue;
    const alike = members.subarray(starts[group - 1], starts[group]).sort((a, b) => compareRows(matrix, a, b));
    for (const [rank, row] of alike.entries()) lots[row] = (lots[row] + rank * GOLDEN_RATIO) % 1;
  }
  return lots;
}

export function compareRows({ data, columns }: Float64Matrix, a: number, b: number): number {
  let difference = 0;
  for (let j = 0; j < columns && !difference; j++) difference = data[a * columns + j] - data[b * columns + j];
  return difference || 0;
}
