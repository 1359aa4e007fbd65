import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { describe, expect, onTestFinished, test } from "vitest";
import { NearkinError } from "../../src/core/errors.js";
import { parseTable, readTable, readTableBatches } from "../../src/io/index.js";
import { folderWith } from "../cli/run.js";
import { contents, read } from "./read-text.js";

const TABLE = [
  ["kind", "mass"],
  ["wren", 9.5],
  ["jay", null],
];
const saved = (content) => join(folderWith({ table: content }), "table");
const readSaved = async (content, options = {}) => contents(await readTable(saved(content), options));

async function batchesOf(path, batchRows) {
  const batches = [];
  for await (const batch of readTableBatches(path, { batchRows })) batches.push(batch);
  return batches;
}

describe("files", () => {
  test("gzip is told from the content, and a cut file is refused", async () => {
    const packed = gzipSync("kind,mass\nwren,9.5\njay,\n");
    expect(await readSaved(packed)).toEqual(TABLE);
    await expect(readSaved(packed.subarray(0, -9))).rejects.toThrow(/cut short/);
  });

  test("what cannot be read says why", async () => {
    await expect(readTable(join(folderWith(), "none.csv"))).rejects.toThrow(/none.csv: no such file/);
    await expect(readTable(folderWith())).rejects.toThrow(/folder/);
    await expect(readSaved("")).rejects.toThrow(/empty/);
    await expect(readSaved(Uint8Array.of(0xd0, 0xcf, 0x11, 0xe0, 0xa1))).rejects.toThrow(/Excel workbook. Save/);
    await expect(readSaved("a", { shet: 1 })).rejects.toThrow(/Did you mean "sheet"/);
  });

  test.each([
    ["CSV", "id,text\r\n", (i) => `${i},"é\r\n${i}"\r\n`, (i) => 2 + 2 * i],
    ["JSON Lines", "", (i) => `${JSON.stringify({ id: i, text: `é\r\n${i}` })}\n`, (i) => 1 + i],
  ])("batches of %s hold every row once, and know their lines", async (_, header, line, lineOf) => {
    const ids = Array.from({ length: 30_000 }, (_, i) => i);
    const batches = await batchesOf(saved(header + ids.map(line).join("")), 1000);
    expect(batches.length).toBeGreaterThan(5);
    expect(batches.flatMap((batch) => contents(batch).slice(1))).toEqual(ids.map((i) => [i, `é\r\n${i}`]));
    expect(batches[1].place(0)).toContain(`line ${lineOf(batches[0].rows)} `);
  });
});

describe("JSON", () => {
  test.each([
    '[{"kind":"wren","mass":9.5},{"kind":"jay"}]',
    '{"kind":"wren","mass":9.5}\r\n\r\n{"mass":NaN,"kind":"jay"}',
    '{"count":2,"birds":[\n{"kind":"wren","mass":9.5},\n{"kind":"jay","mass":null}]}',
    '{"kind":["wren","jay"],"mass":[9.5,null]}',
    '[["kind","mass"],["wren",9.5],["jay",null]]',
    '{"columns":["kind","mass"],"data":[["wren",9.5],["jay",null]]}',
  ])("%j", (text) => expect(read(text)).toEqual(TABLE));

  test.each([
    '{"kind":{"0":"wren","1":"jay"},"mass":{"0":9.5,"1":null}}',
    '{"0":{"kind":"wren","mass":9.5},"1":{"kind":"jay","mass":null}}',
  ])("%j has row names", (text) => expect(read(text).map((row) => row.slice(1))).toEqual(TABLE));

  test("a list of numbers becomes columns, and a long identifier keeps its digits", () => {
    expect(read('{"id":4295806720123456789,"v":[1,2]}\n{"id":4295806720123456790,"v":[3,4]}')).toEqual([
      ["id", "v_1", "v_2"],
      ["4295806720123456789", 1, 2],
      ["4295806720123456790", 3, 4],
    ]);
  });

  test.each(['[{"id":-4295806720123456789}]', "id\n-4295806720123456789"])("so does a negative one, in %j", (text) => {
    expect(read(text)).toEqual([["id"], ["-4295806720123456789"]]);
  });

  test("a fault is named by line", () => {
    expect(() => read('{"a":1}\n{"a":2}\n{"a":}')).toThrow(/line 3/);
    expect(() => read('[\n{"a":1},\n{"a":2 "b":3}]')).toThrow(/line 3/);
    expect(() => read(`{"a":1}\n{"a":2}${"\n".repeat(2_100_000)}`)).toThrow(/past the limit/);
    expect(() => read("[[1,2],[3]]")).toThrow(/record 2/);
  });
});

describe(".npy", () => {
  function npy(type, shape, data, fortran = "False") {
    const header = `{'descr': '${type}', 'fortran_order': ${fortran}, 'shape': (${shape}), }`.padEnd(117);
    return Buffer.concat([Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}\n`, "latin1"), Buffer.from(data.buffer)]);
  }
  const values = [1, 2, 3, 4, 5, 6];
  const doubles = npy("<f8", "3, 2", Float64Array.from(values));

  test.each(
    Object.entries({
      float64: doubles,
      float32: npy("<f4", "3, 2", Float32Array.from(values)),
      float16: npy("<f2", "3, 2", Uint16Array.of(0x3c00, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600)),
      int64: npy("<i8", "3, 2", BigInt64Array.from(values, BigInt)),
      "big-endian": npy(
        ">i2",
        "3, 2",
        Int16Array.from(values, (value) => value << 8),
      ),
      "Fortran order": npy("|u1", "3, 2", Uint8Array.of(1, 3, 5, 2, 4, 6), "True"),
      "three axes": npy("|u1", "3, 1, 2", Uint8Array.from(values)),
    }),
  )("%s", async (_, bytes) => {
    const rows = [
      [1, 2],
      [3, 4],
      [5, 6],
    ];
    expect(read(bytes).slice(1)).toEqual(rows);
    expect((await batchesOf(saved(bytes), 2)).flatMap((batch) => contents(batch).slice(1))).toEqual(rows);
  });

  test("Fortran order comes in batches too, and a long identifier keeps its digits", async () => {
    const path = saved(npy("<i8", "3, 2", BigInt64Array.of(1n, 3n, 5n, 2n, 4n, 2n ** 60n + 1n), "True"));
    const batches = await batchesOf(path, 2);
    expect(batches.map(({ rows }) => rows)).toEqual([2, 1]);
    expect(batches[1].columns.map((column) => column.cell(0))).toEqual([5, "1152921504606846977"]);
  });

  test("pickled objects and false sizes are refused", () => {
    expect(() => read(npy("|O", "1,", new Uint8Array(8)))).toThrow(/astype/);
    expect(() => read(npy("<f8", "99999999999, 2", new Float64Array(6)))).toThrow(/promises/);
    expect(() => read(npy("<f8", "0, 99999999999", new Float64Array(0)))).toThrow(/limit/);
  });

  test("a damaged header gives the right values or a clear error", () => {
    const damage = fc.array(fc.tuple(fc.integer({ min: 6, max: 127 }), fc.nat(255)), { maxLength: 3 });
    fc.assert(
      fc.property(damage, fc.constantFrom(8, 11, 100, 170, 176, 176, 176), (changes, length) => {
        const bytes = Uint8Array.from(doubles);
        for (const [at, byte] of changes) bytes[at] = byte;
        try {
          const table = parseTable(bytes.subarray(0, length));
          expect(contents(table).slice(1).flat()).toHaveLength(6);
        } catch (error) {
          if (!(error instanceof NearkinError)) throw error;
        }
      }),
      { seed: 4, numRuns: 3000 },
    );
  });
});

describe("xlsx", () => {
  function workbook(sheets, corner = "", merges = "") {
    const cell = (value, column, row) => {
      const at = corner || `${"ABC"[column]}${row + 1}`;
      if (value === null) return "";
      return typeof value === "number"
        ? `<c r="${at}"><v>${value}</v></c>`
        : `<c r="${at}" t="inlineStr"><is><t>${value}</t></is></c>`;
    };
    const row = (cells, i) =>
      cells.length === 0 ? "" : `<row r="${i + 1}">${cells.map((value, j) => cell(value, j, i)).join("")}</row>`;
    const names = Object.keys(sheets);
    const base = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    const parts = {
      "xl/workbook.xml": `<workbook xmlns:r="${base}"><sheets>${names.map((name, i) => `<sheet name="${name}" sheetId="${i + 1}" r:id="r${i}"/>`).join("")}</sheets></workbook>`,
      "xl/_rels/workbook.xml.rels": `<Relationships>${names.map((_, i) => `<Relationship Id="r${i}" Type="${base}/worksheet" Target="worksheets/${i}.xml"/>`).join("")}</Relationships>`,
    };
    for (const [i, name] of names.entries())
      parts[`xl/worksheets/${i}.xml`] =
        `<worksheet><sheetData>${sheets[name].map(row).join("")}</sheetData>${merges}</worksheet>`;
    return Buffer.from(zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)]))));
  }
  const book = workbook({
    Cover: [["Our survey"]],
    Birds: [["Spring"], [], ...TABLE],
    Sites: [
      ["x", "y"],
      [1, 2],
    ],
  });

  test("the first sheet with a table is read, and knows its rows", async () => {
    const table = await readTable(saved(book));
    expect(contents(table)).toEqual(TABLE);
    expect(table.place(0)).toMatch(/^row 4 /);
    expect(table.notes[0]).toMatch(/"Birds".*--sheet/);
  });

  test("another goes by name or position", async () => {
    for (const sheet of ["sites", "3", 3])
      expect(await readSaved(book, { sheet })).toEqual([
        ["x", "y"],
        [1, 2],
      ]);
    await expect(readSaved(book, { sheet: "Site" })).rejects.toThrow(/Did you mean "Sites"/);
  });

  test("a cell merged down a column holds for each row, but not in a header or an empty one", async () => {
    const merges = ["B1:B2", "A3:A6"].map((range) => `<mergeCell ref="${range}"/>`).join("");
    const rows = [
      ["site", "egg_count", "mass"],
      [null, null, "(g)"],
      ["moor", 1, 2],
      [],
      [null, 3, 4],
      [null, 5, 6],
      [null, 7, 8],
    ];
    const merged = workbook({ Plots: rows }, "", `<mergeCells>${merges}</mergeCells>`);
    expect(await readSaved(merged)).toEqual([rows[0], ["moor", 1, 2], ["moor", 3, 4], ["moor", 5, 6], [null, 7, 8]]);
  });

  test("a sheet that is larger than the archive says is never read in part", async () => {
    const lying = Buffer.from(book);
    const declared = lying.lastIndexOf("xl/worksheets/1.xml") - 22;
    lying.writeUInt32LE(lying.readUInt32LE(declared) - 100, declared);
    await expect(readSaved(lying)).rejects.toThrow(/cut short/);
    await expect(readSaved(zipSync({ "a.csv": strToU8("x\n1") }))).rejects.toThrow(/zip archive/);
  });

  test("a cut workbook, or one that unpacks past the limit, is refused", async () => {
    await expect(readSaved(book.subarray(0, 300))).rejects.toThrow(/as an xlsx workbook/);
    await expect(readSaved(workbook({ Far: [[1]] }, "XFD1048576"))).rejects.toThrow(/stray values/);
    const huge = Buffer.from(book);
    // The archive's directory now says that its first file is stored as it is, and takes 2 GB.
    huge.writeUInt16LE(0, huge.indexOf("PK\x01\x02") + 10);
    huge.writeUInt32LE(2e9, huge.indexOf("PK\x01\x02") + 24);
    await expect(readSaved(huge)).rejects.toThrow(/past the limit/);
  });
});

describe("Parquet", () => {
  // Written by pyarrow from the values below, with Zstandard and two rows a group.
  const bytes = readFileSync(new URL("../fixtures/birds.parquet", import.meta.url));
  const rows = [
    ["wren", 9.5, 3, 1, 0.5, 1],
    ["jay", null, 40, 0, 2, 3],
    ["007", 14, 5, 1, 4, 5],
  ];

  test("is read whole or a row group at a time", async () => {
    expect(await readSaved(bytes)).toEqual([["kind", "mass", "count", "seen", "song_1", "song_2"], ...rows]);
    const batches = await batchesOf(saved(bytes), 1);
    expect(batches.map((batch) => contents(batch).slice(1))).toEqual([rows.slice(0, 2), rows.slice(2)]);
  });

  test("gives times as text, with all their digits", async () => {
    // By pyarrow, from the counts 1, −1 and 864e11 ns; 1500 and 2000 µs; 0 and 3663250000 µs; 6e5, 10 and 86399e3 ms.
    expect((await readSaved(readFileSync(new URL("../fixtures/times.parquet", import.meta.url)))).slice(1)).toEqual([
      ["1970-01-01T00:00:00.000000001Z", "1970-01-01T00:00:00.001500Z", "00:00:00", "00:10:00"],
      ["1969-12-31T23:59:59.999999999Z", null, "01:01:03.25", "00:00:00.01"],
      ["1970-01-02", "1970-01-01T00:00:00.002Z", null, "23:59:59"],
    ]);
  });

  test("is refused when two columns have one name", async () => {
    const renamed = Buffer.from(bytes.toString("latin1").replaceAll("seen", "mass"), "latin1");
    await expect(readSaved(renamed)).rejects.toThrow(/Two columns .* "mass". Rename one/);
  });

  test("is refused when cut", async () => {
    await expect(readSaved(bytes.subarray(0, -20))).rejects.toThrow(/as Parquet/);
  });

  test("with any byte of its footer damaged, gives a table or a clear error, and leaks no rejection", async () => {
    const leaks = [];
    const record = (reason) => leaks.push(reason);
    process.on("unhandledRejection", record);
    onTestFinished(() => void process.off("unhandledRejection", record));
    const path = saved("");
    for (let at = bytes.length - 8 - bytes.readUInt32LE(bytes.length - 8); at < bytes.length; at++) {
      writeFileSync(path, bytes.with(at, 0x7f));
      await readTable(path).catch((error) => expect(error).toBeInstanceOf(NearkinError));
    }
    await new Promise(setImmediate);
    expect(leaks).toEqual([]);
  });
});
