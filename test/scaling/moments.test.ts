import { expect, test } from "vitest";
import { columnMoments, columnRanges } from "../../src/scaling/moments.js";
import { expectClose } from "../fixtures/reference.js";

const ROWS = 100_001;

/** One column of `usual`, but for a few rows that a sample will miss. */
function columnWith(usual, ...rare) {
  const data = new Float64Array(ROWS).fill(usual);
  data.set(rare, 777);
  return { data, rows: ROWS, columns: 1 };
}

test.each([1e-300, 1, 1e300])("one value of %d among zeros has its mean and deviation", (size) => {
  const { means, deviations } = columnMoments(columnWith(0, size));
  expectClose([means[0], deviations[0]], [size / ROWS, size / Math.sqrt(ROWS)], 1e-12, 0);
});

test("a few timestamps among gaps keep their variance", () => {
  const { counts, means, variances } = columnMoments(columnWith(NaN, 1.7e12 + 1, 1.7e12 + 2, 1.7e12 + 6));
  expectClose([counts[0], means[0], variances[0]], [3, 1.7e12 + 3, 7], 1e-15);
});

test("ranges skip gaps, and an empty column has zeros", () => {
  const { minima, maxima } = columnRanges({
    data: Float64Array.of(NaN, NaN, 4, -2, NaN, 4, 5, NaN, 4),
    rows: 3,
    columns: 3,
  });
  expect([...minima, ...maxima]).toEqual([-2, 0, 4, 5, 0, 4]);
});
