import { expect, test } from "vitest";
import { takeRows, toMatrix } from "../../src/core/matrix.js";

test("rows of any array type flatten row by row", () => {
  expect(toMatrix([[1, 2], Float32Array.of(3, 4)], "the rows")).toEqual({
    data: Float64Array.of(1, 2, 3, 4),
    rows: 2,
    columns: 2,
  });
});

test.each([
  [
    [
      [1, 2],
      [3, Number.NaN],
    ],
    "BAD_VALUE",
    /NaN at row 1, column 1/,
  ],
  [[[Number.POSITIVE_INFINITY]], "BAD_VALUE", /Infinity at row 0, column 0/],
  [[[1, "2"]], "BAD_VALUE", /"2" at row 0, column 1.*Convert/],
  [[[1, null]], "BAD_VALUE", /null at row 0, column 1/],
  [[[1, 2], [3]], "BAD_SHAPE", /Row 1 .* 1 value, but row 0 has 2/],
  [[1, 2], "BAD_SHAPE", /\[\[1, 2\]\] for one row/],
  [[], "BAD_SHAPE", /0 rows/],
  [{ data: new Float64Array(5), rows: 2, columns: 3 }, "BAD_SHAPE", /5 values.*2 rows × 3 columns/],
  [undefined, "BAD_SHAPE", /array of rows/],
])("%j is refused", (rows, code, message) => {
  expect(() => toMatrix(rows, "the rows")).toThrow(
    expect.objectContaining({ code, message: expect.stringMatching(message) }),
  );
});

test("gaps become NaN where they are allowed", () => {
  expect(toMatrix([[null, 1]], "the rows", { gaps: true }).data).toEqual(Float64Array.of(Number.NaN, 1));
});

test("takeRows copies rows in the order asked for", () => {
  expect(
    takeRows(
      toMatrix(
        [
          [1, 2],
          [3, 4],
        ],
        "the rows",
      ),
      [1, 1, 0],
    ).data,
  ).toEqual(Float64Array.of(3, 4, 3, 4, 1, 2));
});
