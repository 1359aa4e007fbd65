import { expect, test } from "vitest";
import { scoreOutliers } from "../../src/analysis/index.js";
import { expectClose, reference } from "../fixtures/reference.js";

const column = (values) => values.map((value) => [value]);

test.each([1, 1e-12, 1e15])("the factor of 0, 1, 3, 20 is the same in units of %d", (unit) => {
  for (const scale of ["none", "standard"]) {
    const { scores } = scoreOutliers(column([0, 1, 3, 20].map((value) => value * unit)), { k: 2, scale });
    expectClose(scores, [11 / 12, 6 / 5, 11 / 12, 33 / 5]);
  }
});

test.each(reference("analysis").filter(({ kind }) => kind === "outliers"))("as scikit-learn with $options", (known) => {
  for (const method of ["lof", "distance"]) {
    expectClose(scoreOutliers(known.rows, { ...known.options, method }).scores, known[method][0], 1e-9);
    const { scores } = scoreOutliers(known.rows, { ...known.options, method, queries: known.queries });
    expectClose(scores, known[method][1], 1e-9);
  }
});

test("scores are finite beside duplicates, and still tell the stray row", () => {
  expectClose(scoreOutliers(column([0, 0, 0, 0, 1, 20]), { k: 2 }).scores, [1, 1, 1, 1, 1, 19.5]);
  expectClose(scoreOutliers(column([7, 7, 7])).scores, [1, 1, 1]);
  const parallel = [
    [1, 0],
    [2, 0],
    [3, 0],
    [4, 0],
    [1, 1],
  ];
  expect(scoreOutliers(parallel, { k: 2, metric: "cosine" }).scores.every(Number.isFinite)).toBe(true);
  const many = { data: new Float64Array(300_000).map((_, i) => i % 3), rows: 300_000, columns: 1 };
  expect(new Set(scoreOutliers(many).scores)).toEqual(new Set([1]));
});

test("ties are shared, so the order of the rows has no effect", () => {
  const values = [0, 2, 4, 5, 5.5, 9, 12.5];
  const forwards = scoreOutliers(column(values), { k: 1 }).scores;
  expectClose(scoreOutliers(column(values.toReversed()), { k: 1 }).scores.reverse(), forwards);
  expect(forwards[1]).toBeCloseTo((2 / 2 + 2 / 1) / 2, 9);
});

test("a row with no value keeps its place, with no score", () => {
  const { scores, rowNotes } = scoreOutliers(column([0, null, 1, 3]), { method: "distance", k: 1, scale: "none" });
  expect([...scores]).toEqual([1, Number.NaN, 1, 2]);
  expect([...rowNotes.keys()]).toEqual([1]);
});

test("too large a k names both numbers", () => {
  expect(() => scoreOutliers(column([1, 2, 4]), { k: 3 })).toThrow(/k is 3.*2 other rows/);
  expect(() => scoreOutliers(column([1, 2, 4]), { metod: "lof" })).toThrow(/Did you mean "method"/);
});

test.each([4, 12, 21, 22])("a gross outlier stands out among %i rows", (count) => {
  const rows = column([1000, ...Array.from({ length: count - 1 }, (_, i) => i)]);
  for (const method of ["lof", "distance"]) {
    const [wild, ...others] = scoreOutliers(rows, { method }).scores;
    expect(wild).toBeGreaterThan(10 * Math.max(...others));
  }
  expect(scoreOutliers(rows, { k: count - 1 }).notes.at(-1)).toMatch(/Lower k/);
});
