import { describe, expect, test } from "vitest";
import { METRIC_NAMES } from "../../src/metrics/catalog.js";
import { cdist, distance, pdist } from "../../src/metrics/pairwise.js";
import { expectClose, reference } from "../fixtures/reference.js";

const T = 1_700_000_000;
const cases = reference("metrics");
const nameOf = (metric) => metric.name ?? metric;

test("every metric has reference values", () => {
  expect(cases.map(({ metric }) => nameOf(metric))).toEqual(expect.arrayContaining([...METRIC_NAMES]));
});

test.each(cases.map((c) => [nameOf(c.metric), c.rows[0].length, JSON.stringify(c.metric).slice(0, 70), c]))(
  "%s on %d columns agrees with its reference: %s",
  (_name, _columns, _settings, { metric, settled, rows, queries, within, between }) => {
    expectClose(pdist(rows, metric), within, 1e-11, 1e-3);
    expectClose(cdist(queries, rows, metric), between, 1e-11, 1e-3);
    expectClose(
      queries.flatMap((query) => rows.map((row) => distance(query, row, settled))),
      between,
      1e-11,
      1e-3,
    );
  },
);

describe("where other tools go wrong", () => {
  test("values far from zero keep their differences", () => {
    expect([...cdist([[T + 6]], [[T], [T + 7], [T + 20]]).data]).toEqual([6, 1, 14]);
    expect([...cdist([[20240104]], [[20240103], [20240104]]).data]).toEqual([1, 0]);
  });

  test("a high Minkowski power neither overflows nor underflows", () => {
    const metric = { name: "minkowski", p: 100 };
    const found = [distance([0, 0], [3000, 4000], metric), distance([0, 0], [0.0003, 0.0004], metric)];
    expectClose(found, [4000.0000000000127, 0.0004], 1e-14, 0);
  });

  test("cosine is exactly 0 from itself, and refuses a row of zeros", () => {
    expect(distance([1, 2], [1, 2], "cosine")).toBe(0);
    expect(() =>
      pdist(
        [
          [1, 2],
          [0, 0],
        ],
        "cosine",
      ),
    ).toThrow(/row 1/i);
  });

  test("Mahalanobis does not invert rounding noise", () => {
    const rows = [
      [0.1, 0.2, 0.3],
      [0.2, 0.5, 0.7],
      [0.4, 0.1, 0.5],
      [0.7, 0.3, 1],
      [0.3, 0.8, 1.1],
    ];
    expectClose(pdist(rows, "mahalanobis").subarray(0, 4), [1.23288, 1.31529, 2.70786, 2.46577], 5e-6);
  });

  test("counts are presence to the binary metrics", () => {
    expectClose(
      ["dice", "jaccard"].map((metric) => distance([2, 0, 5, 1], [3, 0, 5, 0], metric)),
      [1 / 5, 1 / 3],
    );
    expectClose(
      ["matching", "jaccard"].map((metric) => distance([1, 0, 0], [1, 1, 0], metric)),
      [1 / 3, 1 / 2],
    );
  });

  test.each([
    [[8, 20], [-8, -160], "haversine", 20015.086796, 6],
    [[0, 179.5], [0, -179.5], "haversine", 111.194927, 6],
    [[90, 0], [90, 77], "haversine", 0, 15],
    [[7.86795, 80.99456], [7.872174, 80.97454], "haversine", 2.254620675, 9],
    [[7.86795, 80.99456], [7.872174, 80.97454], "geodesic", 2.25664648, 9],
    [[10, 20], [10 + 1 / 3_600_000, 20], { name: "haversine", unit: "arcsec" }, 0.001, 9],
  ])("from %j to %j by %j is %d", (a, b, metric, expected, digits) => {
    expect(distance(a, b, metric)).toBeCloseTo(expected, digits);
  });

  test("a latitude of 120 suggests swapped columns", () => {
    expect(() => distance([120, 10], [0, 0], "haversine")).toThrow(/swap/);
  });

  test("pdist of 100,000 rows is refused by its size", () => {
    expect(() => pdist({ data: new Float64Array(100_000), rows: 100_000, columns: 1 })).toThrow(/100,000/);
  });
});
