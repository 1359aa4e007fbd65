import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { NearkinError } from "../../src/core/errors.js";
import { parseTable } from "../../src/io/parse.js";
import { contents, read } from "./read-text.js";

const LINES = ["kind,length,mass", "wren,9.5,1250", "robin,14.25,980", "wren,10.5,1100", "jay,34.75,2040"];
const CLEAN = LINES.join("\n");
const [HEADER, ...BODY] = LINES;
const ROWS = [
  ["wren", 9.5, 1250],
  ["robin", 14.25, 980],
  ["wren", 10.5, 1100],
  ["jay", 34.75, 2040],
];
const TABLE = [["kind", "length", "mass"], ...ROWS];
const each = (change) => LINES.map(change).join("\n");
const german = CLEAN.replaceAll(",", ";").replaceAll(".", ",");
const many = (count) => Array.from({ length: count }, (_, i) => `wren,${i}.5,${i}`);

describe("a file reads as the clean one with", () => {
  test.each(
    Object.entries({
      tabs: CLEAN.replaceAll(",", "\t"),
      bars: CLEAN.replaceAll(",", "|"),
      spaces: CLEAN.replaceAll(",", " "),
      "aligned columns": each((line) =>
        line
          .split(",")
          .map((cell) => cell.padStart(9))
          .join(""),
      ),
      "columns aligned by tabs": each((line) => line.replace(/^(\w{1,4}),/, "$1\t\t").replaceAll(",", "\t")),
      "padded cells": CLEAN.replaceAll(",", " ,  "),
      "a space before quoted cells": each((line) => `"${line.replaceAll(",", '", "')}"`),
      "every cell quoted, and Windows line ends": each((line) => `"${line.replaceAll(",", '","')}"\r`),
      "decimal commas": german,
      "decimal commas and thousands points": german.replace(/;(\d)(\d{3})/g, ";$1.$2"),
      "thousands commas": CLEAN.replace(/,(\d)(\d{3})/g, ',"$1,$2"'),
      "thousands spaces": german.replace(/;(\d)(\d{3})/g, ";$1\u202f$2"),
      "a byte order mark": `\ufeff${CLEAN}`,
      "Excel's sep= line": `sep=;\r\n${german}`,
      "old Mac line ends": `${LINES.join("\r")}\r`,
      "mixed line ends": `${HEADER}\r\n${BODY[0]}\r${BODY.slice(1).join("\n")}\r\r\n`,
      "a title": `Birds of the wood, 2020\n\n${CLEAN}`,
      "a title padded by a spreadsheet": `Birds,,\n,,\n${CLEAN}\n,,\nSource: a field guide,,`,
      "a title as wide as the table": `Birds, beasts, flowers\n\n${CLEAN}`,
      "notes below": `${CLEAN}\n\nWeighed at dawn\nn,4`,
      "a total": `${CLEAN}\nTotal,69,5370`,
      comments: `# a, b\n#\n${HEADER}\n${BODY[0]}\n# wet, so, heavier\n${BODY.slice(1).join("\n")}\n#end`,
      "the header as a comment": `# Birds\n# ${CLEAN.replaceAll(",", " ")}`,
      "blank rows": LINES.join("\n\n,,\n"),
      "blank columns": each((line) => `,${line.replace(",", ",,")},,`),
      "a comma after each row but the header": `${HEADER}\n${BODY.join(",\n")},`,
      "a comma after the header alone": `${HEADER},\n${BODY.join("\n")}`,
      "the header repeated": [HEADER, BODY[0], BODY[1], HEADER, BODY[2], BODY[3]].join("\n"),
      "a row of units": [HEADER, ",cm,mg", ...BODY].join("\n"),
      "a Markdown table": [HEADER, "---,---,---", ...BODY]
        .map((line) => `| ${line.replaceAll(",", " | ")} |`)
        .join("\n"),
      "a code fence": `\`\`\`csv\n${CLEAN}\n\`\`\`\n`,
    }),
  )("%s", (_, text) => expect(read(text)).toEqual(TABLE));
});

describe("headers", () => {
  test("columns with none go by position", () => {
    expect(read(BODY.join("\n"))).toEqual([["column1", "column2", "column3"], ...ROWS]);
  });

  test.each([
    "1,2,3\n4,5,6",
    "China,1010,1100,1230\nAruba,5,6,7",
    "0,1\n2,3\n4,5",
    "1.5,2.5",
    "Plot 1\nPlot 2",
    "a,x\na,y\nb,x",
    "1,NA,NA,NA\n2,3.5,4,5\n3,1.5,2,7",
    "2001,5\n2002,7\n2003,6",
    "#f00,1\n#0f0,2\n#00f,3",
  ])("the first row of %j is data", (text) => {
    expect(parseTable(text)).toMatchObject({ headerless: true, rows: text.split("\n").length });
  });

  test.each([
    "land,1960,1961\nAruba,54211,55438\nChad,3001,3060",
    "0,1,2\n0.5,0.25,3.5\n1.5,2.5,0.5",
    ",400,410\na,0.5,0.7\nb,0.1,0.2",
    "sample,400,450,500,class\ns1,0.1,0.2,0.3,a\ns2,0.7,0.8,0.9,b",
    "412,443,490\n0.1,0.2,0.3",
    "Na,K\n1,2\n3,4",
    "kind,1,2,3\na,.5,.6,.1\nb,.2,.1,.3",
    "name,colour\nwren,brown\njay,blue",
    "#,name\n1,wren\n2,jay",
    "x,y",
    "x\n1,5\n2,5",
    "name\nJenny Wren\nRobin",
  ])("the first row of %j is the header", (text) => {
    expect(parseTable(text)).toMatchObject({ headerless: false, rows: text.split("\n").length - 1 });
  });

  test("can be given", () => {
    expect(read("7,5\n1,2", { header: 1 })).toEqual([
      ["7", "5"],
      [1, 2],
    ]);
    expect(parseTable("a,b\nc,d", { header: false }).rows).toBe(2);
    expect(() => read("a,b", { header: 9 })).toThrow(/line 9/);
  });

  test.each([
    '"","x","y"\n"1",5,6\n"2",7,8',
    '"x" "y"\n"1" 5 6\n"2" 7 8',
    "Unnamed: 0,x,y\n1,5,6\n2,7,8",
    "x\ty\n1\t5\t6\n2\t7\t8",
  ])("%j has row names", (text) => {
    const table = parseTable(text);
    expect(table.rowNames).toBe(table.columns[0]);
    expect(contents(table).map((row) => row.slice(1))).toEqual([
      ["x", "y"],
      [5, 6],
      [7, 8],
    ]);
  });

  test("repeated names are told apart", () => {
    expect(read("x,x,x_2,__proto__\n1,2,3,4")[0]).toEqual(["x", "x_3", "x_2", "__proto__"]);
  });

  test("one that lacks a name is not shifted", () => {
    expect(() => read("a,b\n1.5,2,3\n4.5,5,6")).toThrow(/header at line 1.*2 fields/);
  });
});

describe("cells", () => {
  test.each([",", ";", "\t", "|"])("spaces between numbers in a cell do not outvote %j", (mark) => {
    const rows = [
      ["name", "ra", "dec"],
      ["NGC 224", "00 42 44.3", "+41 16 09"],
      ["NGC 221", "00 42 41.8", "+40 51 55"],
      ["NGC 205", "00 40 22.1", "+41 41 07"],
    ];
    expect(read(rows.map((row) => row.join(mark)).join("\n"))).toEqual(rows);
  });

  test.each(["", "# places\n", "Places\n\n"])("nor do numbers in a quoted list, under %j", (above) => {
    expect(read(`${above}id,at\na,"[1, 2, 3, 4]"\nb,"[5, 6, 7, 8]"`)[1]).toEqual(["a", "[1, 2, 3, 4]"]);
  });

  test.each(["\t", ";"])("nor do commas in a cell outvote %j under a title", (mark) => {
    const text = "Places\n\nat;x\n46.5, 6.2, 7;1\n25.5, 76.2, 8;2".replaceAll(";", mark);
    expect(read(text)[1]).toEqual(["46.5, 6.2, 7", 1]);
  });

  test("Fortran's exponents are read", () => expect(read("x\n1.5D+03\n2.5D-01").flat()).toEqual(["x", 1500, 0.25]));

  test.each([
    "Plot 1\nPlot 2",
    "site\nPlot 1\nPlot 2\nPlot 3",
    "Site name\r\nPlot 1\r\nPlot 2\r\nPlot 3",
    "name\nNGC 224\nIC 10\nM 31",
    "Plot 1\nNorth plot 2\nPlot 3",
    "Full name\nJenny Wren\nRobin Hood",
    "Upper wood 9\nUpper wood 10\nUpper wood 11",
    "12 High Street\n3 Old Mill Lane\n7 Low Road",
  ])("%j is one column, with a note on the other reading", (text) => {
    const table = parseTable(text);
    expect(table.columns).toHaveLength(1);
    expect(table.columns[0].cell(table.rows - 1)).toBe(text.split("\n").at(-1));
    expect(table.notes[0]).toMatch(/--separator space/);
  });

  test.each([
    "kind mass\nwren 9\njay 160",
    "wren 9.5\njay 160",
    "wren  9\njay 160",
    "wren 9\njay 160",
    "kind mass\njay 150\njay 170\njay 160",
    "kind mass\nwren NA\njay 160",
    "# kind mass\nwren 9\njay 160",
    '"x"\n"a" 9\n"b" 160',
    "1 9\n2 160",
  ])("%j is two columns", (text) => expect(read(text).at(-1)).toEqual([expect.anything(), 160]));

  test.each([
    "Plot 1\tnorth\nPlot 2\tsouth\nPlot 3\twest",
    "Plot 1\toak\t4\nPlot 2\tash\t\nPlot 3\telm\t6",
    "NGC 224\t00 42 44.3\t+41 16 09\nNGC 221\t00 42 41.8\t+40 51 55",
    "wren\t3 May 2020\njay\t14 May 2021",
  ])("%j is split at its tabs alone", (text) => {
    const { rows, columns } = parseTable(text);
    const lines = Array.from({ length: rows }, (_, row) => columns.map((column) => column.cell(row)));
    expect(lines).toEqual(text.split("\n").map((line) => line.split("\t")));
  });

  test("numbers set apart by spaces are columns, though a tab comes before the label", () => {
    expect(read("1.5 2 7\twren\n3.5 4 8\tjay")[2]).toEqual([3.5, 4, 8, "jay"]);
  });

  test("a table sorted by its label is split at its spaces", () => {
    const lines = Array.from({ length: 300 }, (_, i) => `${(5 + i / 100).toFixed(2)} ${i < 150 ? "a" : "b"}`);
    expect(read(`x label\n${lines.join("\n")}`).at(-1)).toEqual([7.99, "b"]);
  });

  test("numbered headings stay a header above cells that look like them", () => {
    expect(read("gene1,gene2,type\ngene12,gene40,up\ngene13,gene41,down")[0]).toEqual(["gene1", "gene2", "type"]);
  });

  test("commas in a cell do not outvote spaces", () => {
    expect(read("tags x\na,b 1\nc,d 2")[1]).toEqual(["a,b", 1]);
  });

  test("quotes keep commas, quote marks and line ends", () => {
    const table = parseTable('a,b\r\n"x, ""y""",1\r\n"two \r\nlines",""\r\n5" disk,ʤ');
    expect([0, 1, 2].map(table.columns[0].cell, table.columns[0])).toEqual(['x, "y"', "two \r\nlines", '5" disk']);
    expect(table.place(2)).toBe("line 5 of the text");
  });

  test("a tab-separated cell may start with a quote mark", () => {
    expect(read('name\tage\n"Big" Joe\t4\nAnn\t5')[1]).toEqual(['"Big" Joe', 4]);
  });

  test("a row that starts with # or has only a name is data", () => {
    expect(read("tag,x,y\na,1,2\n#b,3,4\nNew York,,").slice(2)).toEqual([
      ["#b", 3, 4],
      ["New York", null, null],
    ]);
  });

  test("a line of separators can be kept as a row, unless it is below the table", () => {
    const rows = read("x,y\n,\n1,2\n\n,\n3,4\n,\n,\n", { keepEmptyRows: true });
    expect(rows.slice(1)).toEqual([
      [null, null],
      [1, 2],
      [null, null],
      [3, 4],
    ]);
  });

  test("a gap code matches however it is written", () => {
    expect(read("a;b\n1,5;-200\n-200,0;3", { na: ["-200"] }).slice(1)).toEqual([
      [1.5, null],
      [null, 3],
    ]);
  });

  test.each(["5,NaN", "NaN,00", "-nan(ind)", "1.#QNAN0"])("%s is a gap among numbers", (gap) => {
    expect(read(`a;b\n1,5;2\n${gap};3`)[2]).toEqual([null, 3]);
  });

  test("1,234 alone is in doubt, until the mark is given", () => {
    const text = "a\tb\n1,234\t1\n950\t2";
    expect(() => read(text)).toThrow(/"1,234".*line 2.*--decimal/);
    expect(() => read("a;b\n1.234;1\n950;2")).toThrow(/--decimal/);
    expect(read(text, { decimal: "," })[1][0]).toBe(1.234);
    expect(read(text, { decimal: "." })[1][0]).toBe(1234);
  });

  test("every cell of a long column comes back as typed, and as Number() reads it", () => {
    const digits = (most) => fc.stringMatching(new RegExp(`^[0-9]{1,${most}}$`));
    const number = fc
      .tuple(fc.constantFrom("", "-"), digits(10), digits(9), fc.boolean())
      .map(([sign, whole, part, point]) => sign + whole + (point ? `.${part}` : ""));
    const pool = fc.array(
      fc.oneof(number, fc.constantFrom("NA", "", "-0.0", "0.00000000000001", "999999999999999", "1e5")),
      { minLength: 1, maxLength: 900, size: "max" },
    );
    fc.assert(
      fc.property(pool, (cells) => {
        const column = Array.from({ length: 2500 }, (_, row) => cells[row % cells.length]);
        const [, found] = parseTable(`id,x\n${column.map((cell) => `a,${cell}`).join("\n")}`, { header: 1 }).columns;
        expect(column.map((_, row) => found.cell(row))).toEqual(column);
        expect(found.cell(1500)).toBe(column[1500]);
        expect([...found.numbers()]).toEqual(column.map((cell) => (cell === "" ? Number.NaN : Number(cell))));
      }),
      { seed: 1, numRuns: 25 },
    );
  });
});

describe("mistakes are named by line", () => {
  test.each(["wren,9.5", "wren,9,5,1250", "wren", "wren,,9.5,"])("the row %j, wherever it is", (bad) => {
    expect(() => read([HEADER, bad, ...BODY].join("\n"))).toThrow(/line 2 .*--skip-bad-rows/);
    expect(() => read([HEADER, BODY[0], bad, ...BODY].join("\n"))).toThrow(/line 3 /);
    expect(() => read([...LINES, bad].join("\n"))).toThrow(/line 6 /);
    expect(() => read([HEADER, ...many(9000), bad, ...BODY].join("\n"))).toThrow(/line 9002 /);
  });

  test("rare bad rows can be left out, but not common ones", () => {
    const table = parseTable([HEADER, ...many(200), "jay,1", ...BODY].join("\n"), { badRows: "skip-rare" });
    expect(table).toMatchObject({ rows: 204, notes: [expect.stringContaining("line 202")] });
    expect(() => read(`${CLEAN}\njay,1`, { badRows: "skip-rare" })).toThrow(/line 6/);
  });

  test("a word among numbers", () => {
    expect(() => read(CLEAN.replace("10.5", "1O.5"))).toThrow(/"1O.5" in column "length" at line 4/);
    expect(() => read(BODY.join("\n").replace("9.5", "9.S"))).toThrow(/line 1/);
  });

  test.each([
    ["9.5 mm", "9.5 mm", "1.2 cm", "NA"],
    ["181g", "195g", "210g", "199g"],
    ["3,5 °C", "4", "7,1 °C", "8 °C"],
    ["2 km/s", "3 km/s", "4 km/s", "-"],
  ])("measurements with units, such as %s", (...cells) => {
    const text = `kind;x\n${cells.map((cell) => `wren;${cell}`).join("\n")}`;
    expect(() => read(text)).toThrow(/column "x" at line 2 .*Move the unit/);
    expect(read(text, { text: ["x"] })[1]).toEqual(["wren", cells[0]]);
  });

  test("measurements that are mostly bounds, but not classes or names that look like them", () => {
    expect(() => read("x\n<0.1\n<0.2\n<0.1\n0.7 ± 0.1\n0.4", { separator: "," })).toThrow(/"<0.1".*line 2/);
    const table = parseTable("dose,seat,age\n5 mg,12A,<18\n10 mg,13A,>65\n5 mg,14A,<18\n10 mg,15A,>65");
    expect(table.columns.map(({ type }) => type)).toEqual(["text", "text", "text"]);
  });

  test("a quote that never closes", () => {
    expect(() => read(CLEAN.replace("robin", '"robin'))).toThrow(/line 3/);
  });

  test("bytes in another encoding", () => {
    const bytes = Buffer.from("land,x\nC\xf4te \x80,1", "latin1");
    expect(() => read(bytes)).toThrow(/--encoding/);
    expect(read(bytes, { encoding: "windows-1252" })[1]).toEqual(["Côte €", 1]);
    expect(read(Buffer.from(`\ufeff${CLEAN}`, "utf16le"), { encoding: "utf-16" })).toEqual(TABLE);
  });

  test("a line or a run of blank lines past its limit", () => {
    expect(() => read("#\n".repeat(5_000_000))).toThrow(/past the limit/);
    expect(() => read(`a,b\n"${"x".repeat(2 ** 25 + 2 ** 17)}`)).toThrow(/past the limit/);
    expect(() => read(`${CLEAN}${"\n".repeat(2_100_000)}`)).toThrow(/past the limit/);
  });
});

describe("fuzzing", () => {
  test("any jumble gives a table or a clear error", () => {
    const piece = fc.constantFrom(
      ",",
      ",",
      ";",
      "\t",
      " ",
      "\n",
      "\n",
      "\r",
      '"',
      "#",
      "1",
      "2.5",
      "3,5",
      "a",
      "NA",
      "-",
      "sep=",
      "[",
      "{",
      "}",
      "]",
      ":",
      "Total",
      "|",
      "1999",
    );
    const options = fc.record(
      { header: fc.constantFrom(false, 1, 2), badRows: fc.constant("skip"), separator: fc.constantFrom(" ", ",") },
      { requiredKeys: [] },
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 40, size: "max" }), options, (pieces, chosen) => {
        try {
          const [names, ...rows] = read(pieces.join(""), chosen);
          expect(rows.every((row) => row.length === names.length && !row.includes(undefined))).toBe(true);
        } catch (error) {
          if (!(error instanceof NearkinError)) throw error;
        }
      }),
      { seed: 2, numRuns: 5000 },
    );
  });

  test("cells far down a file come back as typed, with their lines", () => {
    const cell = fc.oneof(
      fc.stringMatching(/^-?[0-9.,]{0,17}$/),
      fc.constantFrom("wren", "blue tit", 'a "b"', "é🐦", "p;q", "x\ny", "-", "１２"),
    );
    const style = fc.record({
      separator: fc.constantFrom(",", ";", "\t", "-", "§", " "),
      end: fc.constantFrom("\n", "\r\n"),
      quoted: fc.boolean(),
    });
    fc.assert(
      fc.property(fc.array(fc.tuple(cell, cell), { minLength: 1 }), style, (pairs, { separator, end, quoted }) => {
        fc.pre(separator !== " " || !pairs.flat().includes(""));
        const rows = [...Array(2000).fill(["filler", "1", "2"]), ...pairs.map((pair) => ["r", ...pair])];
        const quote = (text) =>
          quoted || /["\n]/.test(text) || text.includes(separator) ? `"${text.replaceAll('"', '""')}"` : text;
        const lines = rows.map((row) => row.map(quote).join(separator === " " ? " \t " : separator) + end);
        const table = parseTable(`${lines.join("")}${lines[0]}`, { separator, header: false });
        expect(pairs.map((_, i) => [1, 2].map((j) => table.columns[j].cell(2000 + i)))).toEqual(pairs);
        expect(table.place(rows.length)).toBe(`line ${lines.join("").split("\n").length} of the text`);
      }),
      { seed: 5, numRuns: 300 },
    );
  });

  test("any table, however it is laid out, gives its values", () => {
    const value = fc.integer({ min: -99999, max: 99999 }).map((hundredths) => (hundredths + 0.5) / 1000);
    const label = fc.constantFrom("wren", "blue tit", 'a "b"', "x,y", "p;q", "é\nf");
    const layout = fc.record({
      separator: fc.constantFrom(",", ";", "\t", "|"),
      comma: fc.boolean(),
      end: fc.constantFrom("\n", "\r\n", "\r"),
      quoted: fc.boolean(),
      above: fc.constantFrom([], ["Survey of 2020"], ["# made by a program", ""], ["Survey", "", "Second visit", ""]),
      below: fc.constantFrom([], [""], ["", "Counted by eye"]),
      trailing: fc.boolean(),
    });
    fc.assert(
      fc.property(
        fc.array(fc.tuple(label, value, fc.option(value)), { minLength: 2, maxLength: 12 }),
        layout,
        (rows, style) => {
          const spell = (cell) =>
            typeof cell === "number" ? cell.toFixed(4).replace(".", style.comma ? "," : ".") : (cell ?? "");
          const quote = (text) =>
            style.quoted || /["\n]/.test(text) || text.includes(style.separator)
              ? `"${text.replaceAll('"', '""')}"`
              : text;
          const table = [["kind", "left", "right"], ...rows];
          const lines = table.map(
            (row) => row.map(spell).map(quote).join(style.separator) + (style.trailing ? style.separator : ""),
          );
          expect(read([...style.above, ...lines, ...style.below].join(style.end))).toEqual(table);
        },
      ),
      { seed: 3, numRuns: 1500 },
    );
  });
});
