import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { METRIC_NAMES } from "../../src/metrics/catalog.js";
import { cdist, distance, pdist, squareform } from "../../src/metrics/pairwise.js";
import { NeighborIndex } from "../../src/search/neighbor-index.js";
import { entriesOf, naiveDistance, ranked } from "../oracle.js";
import { table } from "../tables.js";

const signed = (rows, columns, seed) => table("clusters", rows, columns, seed);
const mapped = (convert) => (rows, columns, seed) => signed(rows, columns, seed).map((row) => row.map(convert));
const counts = mapped((value, column) => (column === 0 ? 1 : Math.max(0, Math.round(value * column))));
const levels = mapped((value, column) => Math.round(value * (1 + column) * 0.2));
const bits = (rows, columns, seed) => mapped((value) => Number(value > 0))(rows, 11 * columns, seed);
const gappy = mapped((value, column) =>
  Math.abs(value * 1e4) % 1 < 0.15 ? Number.NaN : column === 0 ? Math.round(value) : value,
);
const places = (rows, _, seed) => {
  const random = seededRandom(seed);
  return Array.from({ length: rows }, (_, row) => [row % 50 ? 180 * random() - 90 : 90, 360 * random() - 180]);
};
const each = (columns, value) => Array.from({ length: columns }, (_, column) => value(column));
const weights = (columns) => each(columns, (column) => [3, 0, 0.25, 1][column % 4]);

/** `holds` lists the claims beyond symmetry: z for 0 from a row to itself, t for the triangle inequality. */
const CASES = [
  ...["euclidean", "manhattan", "cityblock", "chebyshev"].flatMap((name) => [
    { make: () => name, data: signed, holds: "zt" },
    { make: (columns) => ({ name, weights: weights(columns) }), data: signed, holds: "zt" },
  ]),
  ...[0.3, 0.5, 1.2, 1.5, 3, Math.PI, 40].flatMap((p) => [
    { make: () => ({ name: "minkowski", p }), data: signed, holds: p < 1 ? "z" : "zt" },
    {
      make: (columns) => ({ name: "minkowski", p, weights: weights(columns) }),
      data: signed,
      holds: p < 1 ? "z" : "zt",
    },
  ]),
  { make: () => "sqeuclidean", data: signed, holds: "z" },
  {
    make: (columns) => ({ name: "seuclidean", variances: each(columns, (column) => 9 ** -column) }),
    data: signed,
    holds: "zt",
  },
  {
    make: (columns) => ({
      name: "mahalanobis",
      covariance: each(columns, (i) => each(columns, (j) => 0.6 ** Math.abs(i - j))),
    }),
    data: signed,
    holds: "zt",
  },
  { make: () => "cosine", data: signed, holds: "z" },
  { make: () => "correlation", data: signed, holds: "z" },
  { make: () => "canberra", data: signed, holds: "zt" },
  { make: () => "braycurtis", data: counts, holds: "z" },
  { make: () => "braycurtis", data: signed, holds: "z" },
  { make: () => "jensenshannon", data: counts, holds: "zt" },
  { make: () => "hamming", data: levels, holds: "zt" },
  ...["hamming", "matching", "jaccard", "rogerstanimoto", "sokalsneath"].map((name) => ({
    make: () => name,
    data: bits,
    holds: "zt",
  })),
  { make: () => "dice", data: bits, holds: "z" },
  { make: () => "yule", data: bits, holds: "z" },
  { make: () => "russellrao", data: bits, holds: "t" },
  { make: () => "nan_euclidean", data: gappy, holds: "" },
  {
    make: (columns) => ({ name: "gower", categorical: [0], ranges: each(columns, (column) => 1 + column) }),
    data: gappy,
    holds: "",
  },
  { make: () => "haversine", data: places, holds: "zt" },
  { make: () => "geodesic", data: places, holds: "zt" },
  { make: () => (a, b) => Math.abs(a[0] - b[0]) ** 0.5 + Math.abs(a[2] - b[2]), data: signed, holds: "zt" },
];

function expectClose(actual, expected) {
  if (actual !== expected)
    expect(Math.abs(actual - expected)).toBeLessThan(1e-10 * expected + 1e-8 * Number(expected < 1e-4));
}

test("every metric has a case", () => {
  const covered = CASES.map(({ make }) => make(3)).map((metric) => metric.name ?? metric);
  expect(covered).toEqual(expect.arrayContaining(METRIC_NAMES));
});

describe.each(CASES.map((one) => [JSON.stringify(one.make(3)) ?? "a function", one]))(
  "%s",
  (_, { make, data, holds }) => {
    test("distance, pdist and cdist give the textbook formula, and the axioms that it claims hold", () => {
      const property = fc.property(
        fc.nat(),
        fc.integer({ min: 3, max: 12 }),
        fc.integer({ min: 3, max: 18 }),
        (seed, columns, count) => {
          const [metric, rows] = [make(columns), data(count, columns, seed)];
          const square = cdist(rows, rows, metric).data;
          const at = (i, j) => square[i * count + j];
          const fromCondensed = squareform(pdist(rows, metric)).data;
          const [a, b, c] = [0, count - 1, 1];
          for (let j = 1; j < count; j++) {
            expectClose(at(a, j), naiveDistance(rows[a], rows[j], metric));
            expectClose(at(j, a), at(a, j));
            if (j !== c) expectClose(fromCondensed[c * count + j], at(c, j));
            if (holds.includes("z")) expect(at(j, j)).toBe(0);
            if (holds.includes("t")) expect(at(a, b)).toBeLessThanOrEqual((at(a, j) + at(j, b)) * (1 + 1e-12));
          }
          expectClose(distance(rows[a], rows[b], metric), at(a, b));
        },
      );
      fc.assert(property, { seed: 1, numRuns: 12 });
    });

    test.each([3, 20])("the index skips no neighbour in %i columns", (columns) => {
      const [metric, all] = [make(columns), data(1700, columns, columns)];
      const [rows, queries] = [all.slice(0, 1300), all.slice(1200)];
      const checked = queries.slice(95, 107);
      const index = new NeighborIndex(rows, { metric });
      const nearest = index.search(queries, { k: 7 });
      const radius = nearest.distances[6];
      const inside = index.within(checked, { radius });
      const everyDistance = cdist(checked, rows, metric).data;
      for (const [i, query] of checked.entries()) {
        const all = ranked(everyDistance.subarray(i * rows.length, (i + 1) * rows.length));
        expect(entriesOf(nearest, 95 + i)).toEqual(all.slice(0, 7));
        expect(entriesOf(inside, i).join()).toBe(all.filter(([apart]) => apart <= radius).join());
        const oracle = i < 2 ? ranked(rows.map((row) => naiveDistance(query, row, metric))).slice(0, 7) : [];
        for (const [rank, [apart]] of oracle.entries()) expectClose(all[rank][0], apart);
      }
    });
  },
);
