import {
  type AsyncBuffer,
  type ColumnData,
  type FileMetaData,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { NearkinError } from "../core/errors.js";
import { assemble } from "./assemble.js";
import { badFile, checkSize } from "./limits.js";
import { spreadValues } from "./records.js";
import { checkHeap, type Source, seekable } from "./source.js";
import type { BatchSize, FileTable, ReadOptions } from "./types.js";

/** About what a value takes on the heap, between the library's copy and ours. */
const CELL_BYTES = 24;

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
    const names = parquetSchema(metadata).children.map((child) => child.element.name);
    const ends = batchEnds(metadata, Math.min(size.rows, size.cells / names.length));
    for (const [i, end] of ends.entries()) {
      const start = ends[i - 1] ?? 0;
      checkSize(name, end - start, names.length);
      checkHeap(name, CELL_BYTES * (end - start) * names.length);
      const values = await readColumns(file, metadata, names, start, end);
      const columns = names.flatMap((column, at) => spreadValues(column, values[at]));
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

/** Each column, in the parts that the library unpacks it in. */
async function readColumns(
  file: AsyncBuffer,
  metadata: FileMetaData,
  names: string[],
  rowStart: number,
  rowEnd: number,
): Promise<ArrayLike<unknown>[][]> {
  const columns = new Map(names.map((name) => [name, [] as ArrayLike<unknown>[]]));
  const chunks: ColumnData[] = [];
  if (rowEnd > rowStart)
    await parquetRead({ file, metadata, compressors, rowStart, rowEnd, onChunk: (chunk) => chunks.push(chunk) });
  for (const { columnName, columnData } of chunks.sort((a, b) => a.rowStart - b.rowStart))
    columns.get(columnName)?.push(columnData);
  return [...columns.values()];
}
