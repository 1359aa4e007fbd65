import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { parseTable } from "../../src/io/parse.js";
import { TextBuffer } from "../../src/io/text-buffer.js";
import { formatCsv, jsonFormat, withAdded } from "../../src/io/write.js";

const written = (cell) => formatCsv(1, [{ name: "x", cell: () => cell }]).slice(2, -1);

test.each(["=1+1", "+A1", "-2+3", "@SUM(A1)", "-ve", " =cmd|x", "-1d+A1"])("the formula %j stays text", (cell) => {
  expect(written(cell)).toBe(`'${cell}`);
});

test.each([
  "-5",
  "+5",
  "-1.5e-7",
  "-12%",
  "-69d45m22s",
  "+27:43:03.6",
  "-00:30:00",
  "-69 45 22",
  "-69°45′22″",
  "-",
  "007",
])("%j is untouched", (cell) => expect(written(cell)).toBe(cell));

test("a heading is guarded too, and a lone gap keeps its row", () => {
  expect(formatCsv(1, [{ name: "=x", cell: () => Number.NaN }])).toBe(`'=x\n""\n`);
});

test("cells and headings pass through as they came", () => {
  const rows = Array.from({ length: 3000 }, (_, i) => `${i},${(i / 8 - 99).toFixed(i % 5)},NA,00${i},"a,é"\n`);
  const text = `,x, x ,x,y\n${rows.join("")}`;
  const table = parseTable(text);
  expect(formatCsv(table.rows, table.columns)).toBe(text);
});

test("any text survives", () => {
  const cell = fc.string({ unit: fc.constantFrom("a", ",", '"', "\n", "é", "🐧", " ", ";") }).map((text) => `a${text}`);
  fc.assert(
    fc.property(cell, fc.constantFrom(1, 9000), (text, times) => {
      const column = { name: "x", cell: () => text.repeat(times) };
      expect(Papa.parse(formatCsv(2, [column, column]), { delimiter: "," }).data[2]).toEqual([
        column.cell(),
        column.cell(),
      ]);
    }),
    { seed: 5, numRuns: 40 },
  );
});

test("an added column never takes a name in use", () => {
  const named = (...names) => names.map((name) => ({ name, cell: () => 1 }));
  expect(withAdded(named("Note", "note_2"), named("note", "score")).map(({ name }) => name)).toEqual([
    "Note",
    "note_2",
    "note_3",
    "score",
  ]);
});

test("JSON has a number's value, however the file spelled it", () => {
  const { rows, columns } = parseTable("a;b;c\n1.50;1.234;-999\n-0.25;2.000,5;7\n1e3;3,5;08.5", { na: ["-999"] });
  let text = "";
  const format = jsonFormat(
    new TextBuffer((piece) => {
      text += piece;
    }),
    false,
  );
  format.rows(rows, columns);
  format.end();
  expect(JSON.parse(text)).toEqual([
    { a: 1.5, b: 1234, c: null },
    { a: -0.25, b: 2000.5, c: 7 },
    { a: 1000, b: 3.5, c: 8.5 },
  ]);
});

test("a table in place of its rows and columns is refused", () => {
  expect(() => formatCsv(parseTable("x\n1\n"))).toThrow(/table.rows, table.columns/);
});

test("the numbers of clusters, with noise among them, read back as labels", () => {
  const typeWith = (word) => parseTable(`cluster\n${"1\n2\n".repeat(20)}${word}\n`).columns[0].type;
  expect(["noise", "oops"].map(typeWith)).toEqual(["text", "number"]);
});
