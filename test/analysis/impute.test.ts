import { expect, test } from "vitest";
import { impute } from "../../src/analysis/index.js";
import { penguins } from "../../src/data/penguins.js";
import { asTable } from "../../src/features/data.js";
import { fitEncoder } from "../../src/features/encoder.js";
import { selectFeatures } from "../../src/features/select.js";
import { parseTable } from "../../src/io/parse.js";
import { expectClose, reference } from "../fixtures/reference.js";

test.each(reference("analysis").filter(({ kind }) => kind === "impute"))("as KNNImputer with k = $k", (known) => {
  for (const scale of ["none", "standard"]) expectClose(impute(known.rows, { k: known.k, scale }).data, known[scale]);
});

test("an empty column stays, and is reported; so does a row with no value", () => {
  const rows = [
    [1, null, 10],
    [2, null, null],
    [9, null, 90],
    [null, null, null],
  ];
  const { data, columns } = impute(rows, { k: 1 });
  expect([...data.data]).toEqual([1, NaN, 10, 2, NaN, 10, 9, NaN, 90, NaN, NaN, NaN]);
  expect(columns).toEqual([
    { name: "column1", filled: 0, left: 1, reason: "rows with no value to go by" },
    { name: "column2", filled: 0, left: 4, reason: "empty" },
    { name: "column3", filled: 1, left: 1, reason: "rows with no value to go by" },
  ]);
});

test("categories and yes or no take the commonest value, as it was typed", () => {
  const rows = [1, 2, 3, 8, 9].map((x) => ({ x, ["__proto__"]: x < 5 ? "007" : "08", fed: x < 5 }));
  const given = Object.freeze([...rows, Object.freeze({ x: 7 })]);
  const { data } = impute(given, { k: 3 });
  expect(data.slice(0, 5)).toEqual(rows);
  expect(Object.entries(data[5])).toEqual([
    ["x", 7],
    ["__proto__", "08"],
    ["fed", false],
  ]);
});

test("a table comes back as a table", () => {
  const { columns } = impute(parseTable("a;b\n1;1,50\n2;NA\n9;7,25\n"), { k: 1 }).data;
  expect([[...columns[1].numbers()], columns[1].missing, columns[1].cell(0)]).toEqual([[1.5, 1.5, 7.25], 0, "1,50"]);
});

test("it fills what the models fill", () => {
  const points = (data) => fitEncoder(selectFeatures(asTable(data, "the data"), {})).training.matrix;
  expectClose(points(impute(penguins).data), points(penguins));
});

test("a column of 0 and 1 takes the commoner, and any other the mean", () => {
  const rows = [1, 1, 0, null].map((alive, size) => ({ size, alive, eggs: alive === null ? null : 3 * alive }));
  expect(impute(rows, { k: 3, features: ["size", "alive", "eggs"] }).data[3]).toEqual({ size: 3, alive: 1, eggs: 2 });
});
