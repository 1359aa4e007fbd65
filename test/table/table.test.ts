import { describe, expect, test } from "vitest";
import { columnFromValues, toTable } from "../../src/table/build.js";
import { findColumn, matchCategories, matchColumns, UNSEEN } from "../../src/table/find.js";
import { parseNumber } from "../../src/table/spelling.js";
import { subsetTable } from "../../src/table/subset.js";

const column = (...values) => columnFromValues("x", values);

describe("columns", () => {
  test.each([
    ["1e3", ".", 1000],
    ["−2.5", ".", -2.5],
    ["3,995.383", ".", 3995.383],
    ["1.234.567,5", ",", 1234567.5],
    ["1'200", ".", 1200],
    ["12,34,567", ".", 1234567],
    ["$1,200", ".", 1200],
    ["(4.5)", ".", -4.5],
    ["4.50-", ".", -4.5],
    ["12,5 %", ",", 0.125],
    ["1,5E-3", ",", 0.0015],
    ["３９．１", ".", 39.1],
  ])("%j is a number", (text, mark, value) => expect(parseNumber(text, mark)).toBe(value));

  test.each(["", ".", "0x1F", "1,2", "1.2.3", "2020-01-02", "5 6", "(5", "--5", "$"])("%j is none", (text) => {
    expect(parseNumber(text, ".")).toBeNaN();
  });

  test("labels stay as typed", () => {
    expect(column("1.1", "1.10", "007")).toMatchObject({ type: "text" });
    const labels = ["1.1", "1.10", "007", "None", "__proto__", "Na", "-"];
    expect(column(...labels, " None ", "NA").categories()).toEqual({
      labels,
      codes: Int32Array.of(0, 1, 2, 3, 4, 5, 6, 3, -1),
    });
  });

  test("text that looks the same is one label", () => {
    expect(column("é a", "e\u0301\u00a0a").categories().labels).toEqual(["é a"]);
  });

  test("among numbers, more words mean a gap", () => {
    const gaps = ["None", "-", ".", "#DIV/0!", "n.d.", "NA", "", null, undefined, Number.NaN];
    expect(column("1", 2, ...gaps)).toMatchObject({ type: "number", missing: gaps.length });
  });

  test("yes and no are 1 and 0, but letters of different pairs are labels", () => {
    expect([...column("Yes", "n", "", "Y").numbers()]).toEqual([1, 0, Number.NaN, 1]);
    expect(column(true, "FALSE", "true").categories().labels).toEqual([true, "FALSE"]);
    expect(column("T", "Y", "F", "N").type).toBe("text");
  });

  test("a stray word or an infinity is named, and retypes nothing", () => {
    for (const stray of ["<0.1", Number.POSITIVE_INFINITY]) {
      expect(column(1.5, stray, 2).type).toBe("number");
      expect(() => column(1.5, stray, 2).numbers()).toThrow(/column "x" at row 1/);
    }
  });
});

describe("tables", () => {
  const birds = toTable(
    JSON.parse('[{"Wing span":1,"__proto__":"a"},{"__proto__":"b","n":2},{"Wing span":3,"__proto__":"a"}]'),
    "the birds",
  );

  test("a column is found by any case, padding or position", () => {
    for (const wanted of [" wing SPAN ", "wing_span", "1", 0]) expect(findColumn(birds, wanted)).toBe(birds.columns[0]);
    expect(findColumn(birds, "__proto__").cell(1)).toBe("b");
    expect(() => findColumn(birds, "wingspan")).toThrow(/Did you mean "Wing span"/);
    expect(() => findColumn(birds, "constructor")).toThrow(/no column/);
  });

  test("names that differ in case alone stay apart", () => {
    const table = toTable([{ b: 1, B: 2 }], "the data");
    expect(findColumn(table, "B").cell(0)).toBe(2);
  });

  test("a subset has its own gaps and labels, and the first places", () => {
    const subset = subsetTable(birds, [1, 2]);
    expect(subset.columns[0].missing).toBe(1);
    expect([...subset.columns[0].numbers()]).toEqual([Number.NaN, 3]);
    expect(subset.columns[1].categories().labels).toEqual(["b", "a"]);
    expect(subset.place(0)).toBe("row 1");
  });

  test("rows with no header match by position, or not at all", () => {
    const rows = toTable([[7, 8, 9]], "the rows");
    expect(
      matchColumns(
        rows,
        ["c", "a"],
        [
          ["t", "a", "b", "c"],
          ["a", "b", "c"],
        ],
      ).map((found) => found.cell(0)),
    ).toEqual([9, 7]);
    expect(() => matchColumns(rows, ["a", "b"])).toThrow(/2 columns.*found 3/);
  });

  test("new values match the training labels that mean the same", () => {
    expect([...matchCategories(column("MALE", "other", "", "female"), ["female", "male"])]).toEqual([1, UNSEEN, -1, 0]);
    expect([...matchCategories(column("1.0", "None", 2), ["None", "1", "2"])]).toEqual([1, 0, 2]);
    expect([...matchCategories(column("TRUE", "FALSE"), ["no", "yes"])]).toEqual([1, 0]);
  });
});

test("a long column that has freed its numbers reads them again", () => {
  const long = columnFromValues("x", new Float64Array(2 ** 21 + 1).fill(2.5).fill(Number.NaN, -1));
  const first = long.numbers();
  long.release();
  expect(long.categories().labels).toEqual([2.5]);
  expect(long.numbers() === first).toBe(false);
  expect([...long.numbers().subarray(-2)]).toEqual([2.5, Number.NaN]);
});
