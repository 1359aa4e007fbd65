import { isPosition } from "../features/position.js";
import { Tally } from "../features/tally.js";
import type { Selection } from "../features/types.js";
import type { Cell } from "../table/table.js";

const RADIANS = Math.PI / 180;

/** By feature, in the original units: the mean of the values present, or the commonest category. Null if there is none. */
export type Center = Record<string, Cell | null>;

/** `clusters` has one for each row of the table, negative for none. */
export function centersOf({ features, values }: Selection, clusters: Int32Array, count: number): Center[] {
  const { data, columns } = values;
  const tally = (value: (row: number) => number, voted = false): number[] => {
    const tallies = Array.from({ length: count }, () => new Tally(voted));
    for (let row = 0; row < clusters.length; row++) {
      const each = value(row);
      if (clusters[row] >= 0 && !Number.isNaN(each)) tallies[clusters[row]].add(each, 1);
    }
    return tallies.map((each) => (each.weight > 0 ? each.result(() => each) : Number.NaN));
  };
  let byFeature: number[][];
  if (isPosition(features)) {
    // The mean direction, since the mean of 179° and −179° is on the wrong side of the globe.
    const [up, around] = [0, 1].map((axis) => (row: number) => data[2 * row + axis] * RADIANS);
    const x = tally((row) => Math.cos(up(row)) * Math.cos(around(row)));
    const y = tally((row) => Math.cos(up(row)) * Math.sin(around(row)));
    const z = tally((row) => Math.sin(up(row)));
    const longitudes = y.map((_, i) => Math.atan2(y[i], x[i]) / RADIANS);
    byFeature = [
      z.map((_, i) => Math.atan2(z[i], Math.hypot(x[i], y[i])) / RADIANS),
      features[1].kind === "ra" ? longitudes.map((ra) => (ra + 360) % 360) : longitudes,
    ];
  } else {
    byFeature = features.map(({ labels }, j) => tally((row) => data[row * columns + j], labels !== undefined));
  }
  return Array.from({ length: count }, (_, cluster) =>
    Object.fromEntries(
      features.map(({ name, labels }, j) => {
        const value = byFeature[j][cluster];
        return [name, Number.isNaN(value) ? null : (labels?.[value] ?? value)];
      }),
    ),
  );
}
