import { NearkinError } from "../core/errors.js";
import { checkCount } from "../core/options.js";
import { shown } from "../core/words.js";
import { checkSize, LIMITS, tooLarge } from "./limits.js";
import { readNpyHeader } from "./npy.js";
import { AnyTextReader, checkReadOptions, formatOf, PIECE, unsupported } from "./parse.js";
import { checkHeap, openSource, type Source, seekable } from "./source.js";
import type { BatchSize, FileTable, ReadOptions } from "./types.js";

const WHOLE: BatchSize = { rows: Number.POSITIVE_INFINITY, cells: Number.POSITIVE_INFINITY };
const BATCH: BatchSize = { rows: 2 ** 17, cells: 2 ** 21 };

/** Reads a file of any supported format, told from its content. "-" is standard input. */
export async function readTable(path: string, options: ReadOptions = {}): Promise<FileTable> {
  return readWhole(await open(path, options, "readTable"), options);
}

/**
 * Reads a file in bounded memory, as one or more tables with the same columns and about `batchRows` rows each.
 * A workbook or a JSON document comes as one table. Each table works out its own column types.
 */
export async function* readTableBatches(
  path: string,
  { batchRows, ...options }: ReadOptions & { batchRows?: number } = {},
): AsyncGenerator<FileTable> {
  if (batchRows !== undefined) checkCount(batchRows, "batchRows");
  yield* readInBatches(await open(path, options, "readTableBatches"), options, batchRows);
}

function open(path: string, options: ReadOptions, call: string): Promise<Source> {
  checkReadOptions(options, call);
  if (typeof path !== "string") throw new NearkinError("BAD_OPTION", `${call} takes a path, not ${shown(path)}.`);
  return openSource(path, options.name);
}

/** @internal */
export async function readWhole(source: Source, options: ReadOptions, onRead?: () => void): Promise<FileTable> {
  const tables = [];
  for await (const table of read(source, options, WHOLE, onRead)) tables.push(table);
  return tables[0];
}

/** @internal */
export async function* readInBatches(source: Source, options: ReadOptions, rows?: number): AsyncGenerator<FileTable> {
  let first = true;
  for await (const table of read(source, options, rows ? { rows, cells: 2 ** 25 } : BATCH)) {
    if (first || table.rows > 0 || table.notes.length > 0) yield table;
    first = false;
  }
}

async function* read(
  source: Source,
  options: ReadOptions,
  size: BatchSize,
  onRead?: () => void,
): AsyncGenerator<FileTable> {
  try {
    const format = formatOf(source.head);
    if (format === "text") yield* readText(source, options, size, onRead);
    else if (format === "npy") yield* readNpy(source, options, size);
    else if (format === "xlsx") yield await (await import("./xlsx.js")).readWorkbook(source, options);
    else if (format === "Parquet") yield* (await import("./parquet.js")).readParquet(source, options, size);
    else throw unsupported(source.name, format === "gzip" ? "gzipped twice" : format);
  } finally {
    source.close();
  }
}

async function* readText(
  source: Source,
  options: ReadOptions,
  size: BatchSize,
  onRead?: () => void,
): AsyncGenerator<FileTable> {
  const reader = new AnyTextReader(source.name, options);
  let held = 0;
  for await (const chunk of source.chunks()) {
    for (let at = 0; at < chunk.length; at += PIECE) {
      reader.push(chunk.subarray(at, at + PIECE));
      held += PIECE;
      const { rows, cells } = reader.waiting;
      if (rows >= size.rows || cells >= size.cells || (rows > 0 && held >= 32 * size.cells)) {
        held = 0;
        yield reader.take();
      }
    }
    checkHeap(source.name);
    onRead?.();
  }
  reader.end();
  yield reader.take();
}

async function* readNpy(source: Source, options: ReadOptions, size: BatchSize): AsyncGenerator<FileTable> {
  const file = await seekable(source);
  const { rows, columns, start, valueSize, fortran, table } = readNpyHeader(
    file.read(0, 2 ** 17),
    file.size,
    source.name,
  );
  const step = Math.min(rows, size.rows, Math.ceil(size.cells / columns));
  checkSize(source.name, step, columns);
  if (step * columns * valueSize > 2 * LIMITS.buffer)
    throw tooLarge(`The size of ${source.name}`, 2 * LIMITS.buffer, "byte", "Split the file");
  const values = (from: number, count: number): Uint8Array =>
    file.read(start + from * valueSize, start + (from + count) * valueSize);
  for (let first = 0; first < rows || first === 0; first += step || 1) {
    const count = Math.min(step, rows - first);
    const bytes =
      fortran && count < rows
        ? Buffer.concat(Array.from({ length: columns }, (_, i) => values(i * rows + first, count)))
        : values(first * columns, count * columns);
    yield table(bytes, first, count, options);
  }
}
