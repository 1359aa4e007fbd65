// Seeded and public data for the workloads.
import { existsSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

const FASHION = process.env.NEARKIN_FASHION ?? "/usr/share/datasets/fashion-mnist";

export function uniformSource(seed) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (Math.imul(state, 0x2545f491) >>> 0) / 2 ** 32;
  };
}

export function normalSource(seed) {
  const uniform = uniformSource(seed);
  return () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());
}

export function tabulate(rows, columns, value, Type = Float64Array) {
  const data = new Type(rows * columns);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) data[row * columns + column] = value(row, column);
  }
  return { data, rows, columns };
}

export const rowAt = ({ data, columns }, row) => data.subarray(row * columns, (row + 1) * columns);

export const asArrays = (matrix) => Array.from({ length: matrix.rows }, (_, row) => Array.from(rowAt(matrix, row)));

/** The last `count` rows become the queries. */
export function split({ data, rows, columns }, count) {
  const edge = (rows - count) * columns;
  return {
    rows: { data: data.subarray(0, edge), rows: rows - count, columns },
    queries: { data: data.subarray(edge), rows: count, columns },
  };
}

export const noise = (rows, columns, seed = 1) => tabulate(rows, columns, normalSource(seed));

/** Gaussian clusters of different sizes, in random order. Column j's spread is `spread(j)`. */
export function clusters(rows, columns, { count = 100, apart = 10, spread = () => 1, seed = 1, Type } = {}) {
  const [uniform, normal] = [uniformSource(seed), normalSource(seed + 1)];
  const centres = Array.from({ length: count }, () => Float64Array.from({ length: columns }, () => apart * normal()));
  const spreads = Float64Array.from({ length: columns }, (_, column) => spread(column));
  let centre;
  const value = (_, column) => {
    if (column === 0) centre = centres[Math.floor(count * uniform() ** 1.5)];
    return (centre[column] + normal()) * spreads[column];
  };
  return tabulate(rows, columns, value, Type);
}

/** A dozen groups with heavy tails, in fewer hidden factors than there are columns, and some noise. */
export function heavyTailed(rows, columns) {
  const [uniform, normal] = [uniformSource(11), normalSource(12)];
  const factors = Math.ceil(1.5 * Math.sqrt(Math.min(columns, 400)));
  const [loadings, centres] = [noise(columns, factors, 13), noise(12, factors, 14)];
  let hidden;
  return tabulate(rows, columns, (_, column) => {
    if (column === 0) {
      hidden = rowAt(centres, Math.floor(12 * uniform())).map((at) => 1.5 * at + normal() * uniform() ** -0.2);
    }
    let sum = 0;
    for (let i = 0; i < factors; i++) sum += hidden[i] * loadings.data[column * factors + i];
    return sum / Math.sqrt(factors) + 0.3 * normal();
  });
}

/** Clusters whose variance falls as 1 / rank, turned so that no column shows it. */
export function embeddings(rows, columns) {
  const matrix = clusters(rows, columns, {
    count: 500,
    apart: 1,
    spread: (column) => (1 + column) ** -0.5,
    Type: Float32Array,
  });
  const uniform = uniformSource(3);
  const turns = Array.from({ length: 6 * columns }, (_, i) => [
    i % columns,
    (i + 1 + Math.floor(uniform() * (columns - 1))) % columns,
  ]);
  const [firsts, seconds] = [0, 1].map((end) => Int32Array.from(turns, (turn) => turn[end]));
  for (let row = 0; row < rows; row++) {
    const values = rowAt(matrix, row);
    for (let i = 0; i < turns.length; i++) {
      const [a, b] = [values[firsts[i]], values[seconds[i]]];
      values[firsts[i]] = 0.6 * a + 0.8 * b;
      values[seconds[i]] = 0.8 * a - 0.6 * b;
    }
  }
  return matrix;
}

/** [declination, right ascension], even over the sky. */
export function sky(rows, seed) {
  const uniform = uniformSource(seed);
  return tabulate(rows, 2, (_, column) =>
    column === 0 ? (Math.asin(2 * uniform() - 1) * 180) / Math.PI : 360 * uniform(),
  );
}

/** Zalando's Fashion-MNIST (MIT licence), as Debian's dataset-fashion-mnist installs it. */
export function fashion(queries, convert = (pixel) => pixel) {
  const read = (name, rows) => {
    const pixels = gunzipSync(readFileSync(`${FASHION}/${name}-images-idx3-ubyte.gz`)).subarray(16);
    return tabulate(rows, 784, (row, column) => convert(pixels[row * 784 + column]), Float32Array);
  };
  return existsSync(FASHION) ? { rows: read("train", 60_000), queries: read("t10k", queries) } : undefined;
}

/** ggplot2's 53,940 diamonds: seven measurements and the ten commonest grades as 0 or 1, standardised. */
export function diamonds() {
  const file = new URL("../../node_modules/@observablehq/sample-datasets/diamonds.csv", import.meta.url);
  const [names, ...records] = readFileSync(file, "utf8")
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));
  const cells = (name) => records.map((record) => record[names.indexOf(name)]);
  const grades = {
    cut: ["Ideal", "Premium", "Very Good"],
    color: ["G", "E", "F"],
    clarity: ["SI1", "VS2", "SI2", "VS1"],
  };
  const columns = [
    ...["carat", "depth", "table", "price", "x", "y", "z"].map((name) => cells(name).map(Number)),
    ...Object.entries(grades).flatMap(([name, values]) =>
      values.map((value) => cells(name).map((cell) => Number(cell === value))),
    ),
  ].map((values) => {
    const mean = values.reduce((sum, value) => sum + value) / values.length;
    const deviation = Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length);
    return values.map((value) => (value - mean) / deviation);
  });
  return tabulate(records.length, columns.length, (row, column) => columns[column][row]);
}
