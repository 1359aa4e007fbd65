import { type UnzipFileInfo, unzipSync } from "fflate";
import readSheets, { type Sheet } from "read-excel-file/node";
import { NearkinError } from "../core/errors.js";
import { shown, suggestion } from "../core/words.js";
import { toCell } from "../table/build.js";
import type { Cell } from "../table/table.js";
import { filled } from "./fields.js";
import { Grid } from "./grid.js";
import { badFile, LIMITS, tooLarge } from "./limits.js";
import type { Source } from "./source.js";
import type { FileTable, ReadOptions } from "./types.js";

export async function readWorkbook(source: Source, options: ReadOptions): Promise<FileTable> {
  const sheets = await sheetsOf(await source.bytes(LIMITS.document), source.name);
  const names = sheets.map(({ sheet }) => sheet);
  const index =
    options.sheet === undefined
      ? firstTable(sheets.map(({ data }) => data))
      : findSheet(names, options.sheet, source.name);
  const records = sheets[index].data.map((row) => row.map(toCell));
  const format = `xlsx, sheet ${shown(names[index])}`;
  const createStore = (): (Cell | null)[] => [];
  const grid = new Grid(
    records,
    records.map((_, i) => i + 1),
    { source: source.name, format, unit: "row", createStore },
    options,
  );
  grid.end();
  const table = grid.take();
  if (options.sheet !== undefined || names.length === 1) return table;
  const others = names.filter((_, i) => i !== index).map(shown);
  return {
    ...table,
    notes: [`Read sheet ${shown(names[index])}. --sheet picks another: ${others.join(", ")}.`, ...table.notes],
  };
}

/** A cover sheet holds a few lines of text and no rows of several cells. */
function firstTable(sheets: unknown[][][]): number {
  const wideRows = (rows: unknown[][]): number =>
    rows.slice(0, 1000).filter((row) => filled(row.map(toCell)) > 1).length;
  const table = sheets.findIndex((rows) => wideRows(rows) > 1);
  return table >= 0
    ? table
    : Math.max(
        0,
        sheets.findIndex((rows) => rows.length > 0),
      );
}

async function sheetsOf(bytes: Buffer, name: string): Promise<Sheet[]> {
  try {
    checkWorkbookSize(bytes, name);
    return await readSheets(bytes, { trim: false });
  } catch (error) {
    if (error instanceof NearkinError) throw error;
    throw badFile(
      `Cannot read ${name} as an xlsx workbook: ${(error as Error).message}. Save the table again as xlsx or CSV.`,
      error,
    );
  }
}

/** The library holds every sheet as a full rectangle, so one value in a far corner would exhaust the memory. */
function checkWorkbookSize(bytes: Buffer, name: string): void {
  let unpacked = 0;
  const filter = (file: UnzipFileInfo): boolean => {
    unpacked += file.originalSize;
    if (unpacked > LIMITS.document)
      throw tooLarge(`The unpacked size of ${name}`, LIMITS.document, "byte", "Save the sheet as CSV");
    return file.name.includes("worksheets/");
  };
  let cells = 0;
  for (const { buffer, byteOffset, length } of Object.values(unzipSync(bytes, { filter }))) {
    const xml = Buffer.from(buffer, byteOffset, length).toString("latin1");
    let [rows, columns] = [0, 0];
    for (const [, letters, row] of xml.matchAll(/ r="([A-Z]+)(\d+)"[^<>/]*><[^/]/g)) {
      rows = Math.max(rows, Number(row));
      columns = Math.max(columns, columnNumber(letters));
    }
    cells += rows * columns;
  }
  if (cells > LIMITS.sheetCells) {
    throw tooLarge(
      `The area in use in ${name}`,
      LIMITS.sheetCells,
      "cell",
      "Delete stray values far from the table, or save the sheet as CSV",
    );
  }
}

function columnNumber(letters: string): number {
  let number = 0;
  for (let i = 0; i < letters.length; i++) number = 26 * number + letters.charCodeAt(i) - 64;
  return number;
}

function findSheet(names: string[], wanted: string | number, source: string): number {
  const named =
    typeof wanted === "string"
      ? names.findIndex((name) => name.trim().toLowerCase() === wanted.trim().toLowerCase())
      : -1;
  const index = named >= 0 ? named : Number(wanted) - 1;
  if (index in names) return index;
  throw new NearkinError(
    "BAD_OPTION",
    `There is no sheet ${shown(wanted)} in ${source}. ${suggestion(String(wanted), names)}`,
  );
}
