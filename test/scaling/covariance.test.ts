import { expect, test } from "vitest";
import { toMatrix } from "../../src/core/matrix.js";
import { project } from "../../src/engine/products.js";
import { correlation, covariance } from "../../src/index.js";
import { whitening } from "../../src/scaling/whitening.js";
import { expectClose, reference } from "../fixtures/reference.js";

test.each(reference("scalers"))("covariance and correlation agree with NumPy with $name", (expected) => {
  expectClose(covariance(expected.rows), expected.covariance, 1e-12, 0);
  expectClose(correlation(expected.rows), expected.correlation, 1e-13);
});

test("a constant column correlates with nothing, and size does not matter", () => {
  const rows = [1, 2, 4].map((x) => [x * 1e-250, 0.1, -x * 1e250]);
  expectClose(correlation(rows), [1, 0, -1, 0, 1, 0, -1, 0, 1], 1e-15);
  expect(() => covariance(rows)).toThrow(/variance of column 2/);
});

test("one row, or too many columns, is refused", () => {
  expect(() => covariance([[1, 2]])).toThrow(/at least 2 rows/);
  expect(() => correlation([new Float64Array(50_000), new Float64Array(50_000)])).toThrow(/50,000 columns/);
});

test("whitening a singular covariance applies its pseudo-inverse", () => {
  // [[1, 2], [2, 4]] is 5uuᵀ with u = (1, 2) / √5, so a difference d is |u · d| / √5 long.
  const { forward, backward } = whitening(
    toMatrix(
      [
        [1, 2],
        [2, 4],
      ],
      "the covariance",
    ),
  );
  expectClose(
    project(
      toMatrix(
        [
          [1, 2],
          [2, -1],
          [5, 0],
        ],
        "the rows",
      ),
      forward,
    ),
    [1, 0, 1],
  );
  expectClose(backward, [1, 2]);
  expect(() =>
    whitening(
      toMatrix(
        [
          [1, 2],
          [2, 1],
        ],
        "the covariance",
      ),
    ),
  ).toThrow(/negative variance/);
});
