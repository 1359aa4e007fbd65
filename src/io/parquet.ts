import {
  type AsyncBuffer,
  type ColumnData,
  type FileMetaData,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type SchemaElement,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { NearkinError } from "../core/errors.js";
import { shown } from "../core/words.js";
import { assemble } from "./assemble.js";
import { badFile, checkSize } from "./limits.js";
import { TIMESTAMP_PARSERS, withClockTimes } from "./parquet-times.js";
import { type NamedCells, spreadValues } from "./records.js";
import { checkHeap, type Source, seekable } from "./source.js";
import type { BatchSize, FileTable, ReadOptions } from "./types.js";

/** About what a value takes on the heap, between the library's copy and ours. */
const CELL_BYTES = 24;
/** The library boxes many values, so columns are unpacked a few at a time and packed again before the next. */
const CELLS_AT_ONCE = 2 ** 20;

/** A batch is one or more whole row groups, since less than one cannot be unpacked. */
export async function* readParquet(source: Source, options: ReadOptions, size: BatchSize): AsyncGenerator<FileTable> {
  const { name } = source;
  const { size: byteLength, read } = await seekable(source);
  const file: AsyncBuffer = {
    byteLength,
    slice(start, end = byteLength) {
      // The library asks ahead for ranges that it may never await, and an unhandled rejection ends the process.
      const bytes = Promise.resolve().then(() => new Uint8Array(read(start, end)).buffer);
      bytes.catch(() => {});
      return bytes;
    },
  };
  try {
    const metadata = await parquetMetadataAsync(file);
    const elements = parquetSchema(metadata).children.map(({ element }) => element);
    const names = elements.map((element) => element.name);
    const twice = names.toSorted().find((column, i, sorted) => column === sorted[i + 1]);
    if (twice !== undefined) throw badFile(`Two columns of ${name} are called ${shown(twice)}. Rename one.`);
    const ends = batchEnds(metadata, Math.min(size.rows, size.cells / names.length));
    for (const [i, end] of ends.entries()) {
      const start = ends[i - 1] ?? 0;
      checkSize(name, end - start, names.length);
      checkHeap(name, CELL_BYTES * (end - start) * names.length);
      const columns: NamedCells[] = [];
      // A damaged file can claim any number of rows.
      const step = end > start ? Math.ceil(CELLS_AT_ONCE / (end - start)) : names.length;
      for (let first = 0; first < names.length; first += step) {
        for (const column of await readColumns(file, metadata, elements.slice(first, first + step), start, end)) {
          columns.push(column);
        }
      }
      const [headings, cells] = [columns.map(([heading]) => heading), columns.map(([, column]) => column)];
      if (cells.some(({ length }) => length !== end - start)) throw new Error("its columns differ in length");
      const place = (row: number): string => `row ${start + row + 1} of ${name}`;
      yield assemble({ source: name, format: "Parquet", rows: end - start, cells, headings, place }, options);
    }
  } catch (error) {
    if (error instanceof NearkinError) throw error;
    throw badFile(`Cannot read ${name} as Parquet: ${(error as Error).message}. Copy or save it again.`, error);
  }
}

function batchEnds(metadata: FileMetaData, rows: number): number[] {
  const ends = [0];
  for (const group of metadata.row_groups) {
    const end = ends[ends.length - 1];
    if (end - (ends.at(-2) ?? 0) >= rows) ends.push(end);
    ends[ends.length - 1] += Number(group.num_rows);
  }
  return ends;
}

async function readColumns(
  file: AsyncBuffer,
  metadata: FileMetaData,
  elements: SchemaElement[],
  rowStart: number,
  rowEnd: number,
): Promise<NamedCells[]> {
  const columns = elements.map(({ name }) => name);
  const parts = new Map(columns.map((name) => [name, [] as ArrayLike<unknown>[]]));
  const chunks: ColumnData[] = [];
  const onChunk = (chunk: ColumnData): number => chunks.push(chunk);
  if (rowEnd > rowStart)
    await parquetRead({ file, metadata, compressors, parsers: TIMESTAMP_PARSERS, columns, rowStart, rowEnd, onChunk });
  for (const { columnName, columnData } of chunks.sort((a, b) => a.rowStart - b.rowStart))
    parts.get(columnName)?.push(columnData);
  return [...parts].flatMap(([name, values], i) =>
    spreadValues(
      name,
      values.map((part) => withClockTimes(part, elements[i])),
    ),
  );
}
