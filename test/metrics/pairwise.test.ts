import fc from "fast-check";
import { expect, test } from "vitest";
import { cdist, distance, pdist, squareform } from "../../src/metrics/pairwise.js";
import { naiveDistance } from "../oracle.js";
import { refusal } from "../refusal.js";
import { table } from "../tables.js";

test("Minkowski with a high power neither overflows nor vanishes", () => {
  const metric = { name: "minkowski", p: 100 };
  expect(distance([0, 0], [3000, 4000], metric)).toBeCloseTo(4000 + 1.28e-11, 11);
  expect(distance([0, 0], [0.0003, 0.0004], metric)).toBeCloseTo(0.0004, 17);
  expect(distance([0, 0], [3000, 4000], { ...metric, weights: [1, 1] })).toBeCloseTo(4000 + 1.28e-11, 11);
  expect(distance([0, 0], [3, 4], { name: "minkowski", p: Number.POSITIVE_INFINITY })).toBe(4);
});

test.each([1e-300, 1e-170, 1e170, 1e300])("a 3, 4, 5 triangle in units of %d", (unit) => {
  expect(distance([0, 0], [3 * unit, 4 * unit]) / unit).toBeCloseTo(5, 14);
});

test("rows in proportion are at cosine distance exactly 0", () => {
  expect([distance([1, 2], [1, 2], "cosine"), distance([1, 2], [3, 6], "cosine")]).toEqual([0, 0]);
});

test("a metric that is given a new width, or new values, does not use the last call's", () => {
  expect([
    distance([0], [2], "hamming"),
    distance([0, 1], [1, 1], "hamming"),
    distance([2, 1], [1, 1], "hamming"),
  ]).toEqual([1, 0.5, 0.5]);
});

test("a distance function may itself call distance", () => {
  expect(
    Array.from(
      pdist(
        [
          [0, 0],
          [3, 4],
          [6, 8],
        ],
        (a, b) => 2 * distance(a, b),
      ),
    ),
  ).toEqual([10, 20, 10]);
});

test("cdist estimates from its second table alone", () => {
  expect(Array.from(cdist([[100]], [[0], [2], [4]], "seuclidean").data)).toEqual([50, 49, 48]);
});

test("large tables, which go through in pieces, come out whole", () => {
  const rows = table("noise", 8300, 2, 1);
  const condensed = pdist(rows);
  const crossed = cdist(rows.slice(0, 70), rows).data;
  for (const [i, j] of [
    [0, 1],
    [0, 8299],
    [63, 8191],
    [64, 8192],
    [8191, 8192],
    [8298, 8299],
  ]) {
    expect(condensed[8300 * i - (i * (i + 1)) / 2 + j - i - 1]).toBe(naiveDistance(rows[i], rows[j]));
    if (i < 70) expect(crossed[8300 * i + j]).toBe(naiveDistance(rows[i], rows[j]));
  }
  expect(condensed.includes(0)).toBe(false);
});

test("squareform goes both ways, and one row has no pairs", () => {
  const square = squareform([1, 2, 3]);
  expect(square).toEqual({ data: Float64Array.of(0, 1, 2, 1, 0, 3, 2, 3, 0), rows: 3, columns: 3 });
  expect(squareform(square)).toEqual(Float64Array.of(1, 2, 3));
  expect(squareform(pdist([[5]])).data).toEqual(Float64Array.of(0));
});

test.each([
  [() => distance([1, 2], [0, 0], "cosine"), "BAD_VALUE", /Row 1 .* all zeros/],
  [
    () =>
      pdist(
        [
          [1, 2],
          [3, 3],
        ],
        "correlation",
      ),
    "BAD_VALUE",
    /Row 1 .* same value/,
  ],
  [
    () =>
      pdist(
        [
          [1, 2],
          [3, -1],
        ],
        "jensenshannon",
      ),
    "BAD_VALUE",
    /Row 1 .* negative/,
  ],
  [() => distance([1e308], [1.5e308], "canberra"), "BAD_VALUE", /too large/],
  [() => distance([1, 2], [1]), "BAD_SHAPE", /1 value, but row 0 has 2/],
  [() => cdist([[1], [Number.NaN]], [[1]]), "BAD_VALUE", /NaN at row 1, column 0 of the first table/],
  [() => cdist([[1, 2]], [[1]]), "BAD_SHAPE", /Expected 1 column .* found 2/],
  [() => distance([1], [2], "euclidian"), "BAD_OPTION", /Did you mean "euclidean"/],
  [() => distance([1], [2], "minkowski"), "BAD_OPTION", /p: 3/],
  [() => distance([1], [2], { name: "minkowski", p: 0 }), "BAD_OPTION", /above 0/],
  [() => distance([1], [2], { name: "cosine", weights: [1] }), "BAD_OPTION", /no option "weights"/],
  [() => distance([1], [2], { name: "euclidean", weights: [1, 2] }), "BAD_OPTION", /2 weights.* 1 column/],
  [() => distance([1], [2], { name: "euclidean", weights: [-1] }), "BAD_OPTION", /-1 for column 0/],
  [() => pdist([[1e-200], [3e-200]], "seuclidean"), "BAD_VALUE", /Column 0 .* out of range/],
  [() => distance([1], [2], "mahalanobis"), "BAD_OPTION", /cannot estimate its covariance/],
  [
    () =>
      distance([1, 2], [2, 1], {
        name: "mahalanobis",
        covariance: [
          [1, 0.5],
          [0, 1],
        ],
      }),
    "BAD_OPTION",
    /symmetric/,
  ],
  [() => distance([1], [2], () => Number.NaN), "BAD_VALUE", /returned NaN/],
  [() => distance([1, 2, 3], [1, 2, 3], "haversine"), "BAD_SHAPE", /latitude, longitude/],
  [() => distance([120, 0], [0, 0], "geodesic"), "BAD_VALUE", /swapped/],
  [
    () => pdist({ data: new Float64Array(1e5), rows: 1e5, columns: 1 }),
    "TOO_LARGE",
    /4,999,950,000 distances \(38 GiB\)/,
  ],
  [() => squareform([1, 2]), "BAD_SHAPE", /2 pairs/],
  [
    () =>
      squareform([
        [0, 1],
        [2, 0],
      ]),
    "BAD_SHAPE",
    /Row 0, column 1/,
  ],
])("%s is refused", (call, code, message) => {
  expect(call).toThrow(refusal(code, message));
});

test("any power keeps 13 digits at every magnitude, whichever pair lies beside it", () => {
  const gap = fc.oneof(
    fc.constant(0),
    fc.double({ min: -320, max: 300, noNaN: true }).map((exponent) => 10 ** exponent),
    fc.double({ min: 0.1, max: 10, noNaN: true }),
  );
  const rows = fc.array(fc.tuple(gap, gap), { minLength: 2, maxLength: 4 });
  const property = fc.property(rows, fc.constantFrom(0.3, 0.99, 1.3, Math.E, 11.1), (rows, p) => {
    const metric = { name: "minkowski", p };
    for (const [i, found] of cdist([[0, 0]], rows, metric).data.entries()) {
      const expected = naiveDistance([0, 0], rows[i], metric);
      expect(Math.abs(found - expected)).toBeLessThanOrEqual(5e-13 * expected);
      expect(found).toBe(distance([0, 0], rows[i], metric));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("distance follows a metric that is changed in place between calls", () => {
  const metric = { name: "minkowski", p: 1 };
  expect(distance([0, 0], [3, 4], metric)).toBe(7);
  metric.p = 2;
  expect(distance([0, 0], [3, 4], metric)).toBe(5);
  metric.weights = [1, 0];
  expect(distance([0, 0], [3, 4], metric)).toBe(3);
  metric.weights.reverse();
  expect(distance([0, 0], [3, 4], metric)).toBe(4);
  expect(distance([0, 0], [3, 4], { name: "minkowski", p: 2, weights: undefined })).toBe(5);
  expect(distance([0, 0], [3, 4], { name: "minkowski", p: 2, weights: [0, 1] })).toBe(4);
  expect(distance([0, 0], [0, 90], { name: "haversine", unit: "deg" })).toBeCloseTo(90, 12);
  expect(distance([0, 0], [0, 90], { name: "haversine", radius: undefined })).toBeCloseTo((6371 * Math.PI) / 2, 9);
});
