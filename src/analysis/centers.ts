import { createMatrix, type Float64Matrix } from "../core/matrix.js";
import { isPosition } from "../features/position.js";
import { Tally } from "../features/tally.js";
import type { Selection } from "../features/types.js";
import type { Cell } from "../table/table.js";

const RADIANS = Math.PI / 180;

/** By feature, in the original units: the mean of the values present, or the commonest category. Null if there is none. */
export type Center = Record<string, Cell | null>;

/** `clusters` has one for each row of the table, negative for none. */
export function centersOf({ features, values }: Selection, clusters: Int32Array, count: number): Center[] {
  const { data, columns } = isPosition(features)
    ? meanPositions(values, clusters, count, features[1].kind === "ra")
    : meansOf(values, clusters, count);
  features.forEach(({ labels }, j) => {
    if (!labels) return;
    const tallies = Array.from({ length: count }, () => new Tally(true));
    for (let row = 0; row < clusters.length; row++) {
      const code = values.data[row * columns + j];
      if (clusters[row] >= 0 && code >= 0) tallies[clusters[row]].add(code, 1);
    }
    for (const [i, tally] of tallies.entries()) if (tally.weight > 0) data[i * columns + j] = tally.result(() => tally);
  });
  return Array.from({ length: count }, (_, cluster) =>
    Object.fromEntries(
      features.map(({ name, labels }, j) => {
        const value = data[cluster * columns + j];
        return [name, Number.isNaN(value) ? null : (labels?.[value] ?? value)];
      }),
    ),
  );
}

/** NaN is skipped. */
function meansOf({ data, columns }: Float64Matrix, clusters: Int32Array, count: number): Float64Matrix {
  const sums = new Float64Array(count * columns);
  const sizes = new Int32Array(count * columns);
  for (let row = 0; row < clusters.length; row++) {
    if (clusters[row] < 0) continue;
    for (let at = row * columns, to = clusters[row] * columns, end = to + columns; to < end; to++, at++) {
      if (Number.isNaN(data[at])) continue;
      sums[to] += data[at];
      sizes[to]++;
    }
  }
  return { data: sums.map((total, at) => total / sizes[at]), rows: count, columns };
}

/** Mean directions, since the mean of 179° and −179° is on the wrong side of the globe. */
function meanPositions(
  { data, rows }: Float64Matrix,
  clusters: Int32Array,
  count: number,
  sky: boolean,
): Float64Matrix {
  const vectors = createMatrix(rows, 3);
  for (let row = 0; row < rows; row++) {
    const [up, around] = [data[2 * row] * RADIANS, data[2 * row + 1] * RADIANS];
    vectors.data.set([Math.cos(up) * Math.cos(around), Math.cos(up) * Math.sin(around), Math.sin(up)], 3 * row);
  }
  const means = meansOf(vectors, clusters, count).data;
  const centers = createMatrix(count, 2);
  for (let i = 0; i < count; i++) {
    const [x, y, z] = means.subarray(3 * i, 3 * i + 3);
    const around = Math.atan2(y, x) / RADIANS;
    centers.data.set([Math.atan2(z, Math.hypot(x, y)) / RADIANS, sky && around < 0 ? around + 360 : around], 2 * i);
  }
  return centers;
}
