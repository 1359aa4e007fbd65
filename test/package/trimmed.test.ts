// The build trims ml-matrix and GeographicLib, while the other tests run on them whole.
import { expect, test } from "vitest";
import * as built from "../../dist/index.js";
import { seededRandom } from "../../src/core/random.js";
import * as source from "../../src/index.js";

const random = seededRandom(1);
const table = (rows: number, columns: number) =>
  Array.from({ length: rows }, () => Array.from({ length: columns }, (_, column) => random() * 3 ** column));

test.each(["zca", "zca-cor", "pca", "pca-cor", "cholesky"] as const)(
  "the build whitens by %s as the source does",
  (method) => {
    for (const rows of [table(30, 6), table(4, 9), table(5, 1)]) {
      expect(built.fitScaler(rows, method).transform(rows)).toEqual(source.fitScaler(rows, method).transform(rows));
    }
  },
);

test("the build measures geodesics as the source does", () => {
  const places = [
    [0, 0],
    [0.5, 179.7],
    [90, 10],
    [-33.9, 18.4],
    [51.5, -0.1],
  ];
  expect(built.pdist(places, "geodesic")).toEqual(source.pdist(places, "geodesic"));
});
