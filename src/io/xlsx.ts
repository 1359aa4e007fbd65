import { type UnzipFileInfo, unzipSync, zipSync } from "fflate";
import readSheets, { type Sheet } from "read-excel-file/node";
import { NearkinError } from "../core/errors.js";
import { shown, suggestion } from "../core/words.js";
import { toCell } from "../table/build.js";
import type { Cell } from "../table/table.js";
import { filled } from "./fields.js";
import { Grid } from "./grid.js";
import { badFile, LIMITS, tooLarge } from "./limits.js";
import { unsupported } from "./parse.js";
import { areaOf, fillMerged, markupOf, type Parts } from "./sheet-xml.js";
import type { Source } from "./source.js";
import type { FileTable, ReadOptions } from "./types.js";

export async function readWorkbook(source: Source, options: ReadOptions): Promise<FileTable> {
  const { sheets, parts } = await sheetsOf(await source.bytes(LIMITS.document), source.name);
  const names = sheets.map(({ sheet }) => sheet);
  const index =
    options.sheet === undefined
      ? firstTable(sheets.map(({ data }) => data))
      : findSheet(names, options.sheet, source.name);
  const records = sheets[index].data.map((row) => row.map(toCell));
  const format = `xlsx, sheet ${shown(names[index])}`;
  const createStore = (): (Cell | null)[] => [];
  const beforeData = (start: number): void => fillMerged(records, start, parts, index);
  const grid = new Grid(
    records,
    records.map((_, i) => i + 1),
    { source: source.name, format, unit: "row", createStore, beforeData },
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

async function sheetsOf(bytes: Buffer, name: string): Promise<{ sheets: Sheet[]; parts: Parts }> {
  try {
    const parts = checkedParts(bytes, name);
    // The library unpacks without any limit, so it gets only what has been checked, in an archive that is not compressed.
    const { buffer, byteOffset, length } = zipSync(parts, { level: 0 });
    const sheets = await readSheets(Buffer.from(buffer, byteOffset, length), { trim: false });
    // A sheet that is only a chart comes with no data.
    return { sheets: sheets.map(({ sheet, data = [] }) => ({ sheet, data })), parts };
  } catch (error) {
    if (error instanceof NearkinError) throw error;
    throw badFile(
      `Cannot read ${name} as an xlsx workbook: ${(error as Error).message}. Save the table again as xlsx or CSV.`,
      error,
    );
  }
}

/** No part is unpacked past the size that the archive declares for it, so one that is larger comes out unfinished. */
function checkedParts(bytes: Buffer, name: string): Parts {
  let unpacked = 0;
  const filter = (file: UnzipFileInfo): boolean => {
    if (!/\.xml(?:\.rels)?$/.test(file.name)) return false;
    unpacked += Math.max(file.originalSize, file.size);
    if (unpacked > LIMITS.document)
      throw tooLarge(`The unpacked size of ${name}`, LIMITS.document, "byte", "Save the sheet as CSV");
    return true;
  };
  const parts = unzipSync(bytes, { filter });
  if (!parts["xl/workbook.xml"]) throw unsupported(name, "a zip archive (such as .ods or .npz) but no xlsx workbook");
  let cells = 0;
  for (const [path, part] of Object.entries(parts)) {
    const xml = markupOf(part);
    if (!/<(?:\w+:)?worksheet[\s>]/.test(xml)) continue;
    if (!/<\/(?:\w+:)?worksheet\s*>/.test(xml)) throw new Error(`${path} is cut short`);
    cells += areaOf(xml);
  }
  if (cells <= LIMITS.sheetCells) return parts;
  throw tooLarge(
    `The area in use in ${name}`,
    LIMITS.sheetCells,
    "cell",
    "Delete stray values far from the table, or save the sheet as CSV",
  );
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
