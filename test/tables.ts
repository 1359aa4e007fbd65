// Seeded tables that are hard on searches in different ways.
import { seededRandom } from "../src/core/random.js";

const normal = (random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

/** Each makes a function from a row's number to the row. */
export const SHAPES = {
  noise: (random, fill) => () => fill(() => normal(random)),
  grid: (random, fill) => () => fill(() => Math.floor(random() * 4)),
  decimals: (random, fill) => () => fill(() => Math.round(10 * normal(random)) / 10),
  clusters: (random, fill) => {
    const centres = Array.from({ length: 12 }, () => fill((column) => (8 * normal(random)) / (1 + column)));
    return (row) => fill((column) => centres[row % 12][column] + normal(random) / (1 + column));
  },
  duplicates: (random, fill) => {
    const few = Array.from({ length: 1 + Math.floor(random() ** 3 * 600) }, () => fill(() => normal(random)));
    return () => [...few[Math.floor(random() * few.length)]];
  },
  nearDuplicates: (random, fill) => {
    const few = Array.from({ length: 40 }, () => fill(() => normal(random)));
    return (row) => few[row % 40].map((value) => value * (1 + 1e-15 * Math.floor(random() * 4)));
  },
  heavyTails: (random, fill) => () => fill(() => normal(random) / normal(random) ** 2),
  oneOutlier: (random, fill) => (row) => fill(() => normal(random) * (row === 7 ? 1e120 : 1)),
  unevenColumns: (random, fill) => () => fill((column) => normal(random) * 10 ** ((column % 7) * 2 - 6)),
  farFromZero: (random, fill) => () => fill(() => 1_700_000_000 + Math.floor(random() * 30)),
  tiny: (random, fill) => () => fill(() => normal(random) * 1e-200),
  huge: (random, fill) => () => fill(() => normal(random) * 1e200),
  doubling: (_, fill) => (row) => fill(() => 2 ** ((row % 900) - 450)),
};

export function table(shape, rows, columns, seed) {
  const fill = (value) => Array.from({ length: columns }, (_, column) => value(column));
  const makeRow = SHAPES[shape](seededRandom(seed), fill);
  return Array.from({ length: rows }, (_, row) => makeRow(row));
}
