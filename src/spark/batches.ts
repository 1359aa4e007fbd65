// Spark fetches the files, but text is parsed by our own reader, so that it means what it does on one machine.
import { createHash } from "node:crypto";
import { assemble } from "../io/assemble.js";
import { parseJson } from "../io/json.js";
import { AnyTextReader, PIECE } from "../io/parse.js";
import { spreadValues } from "../io/records.js";
import type { FileTable, ReadOptions } from "../io/types.js";
import { formatCsv, type OutputColumn } from "../io/write.js";
import type { Cell } from "../table/table.js";
import { type Lines, MARK, type Output, pack, unpack } from "./protocol.js";

const BATCH_ROWS = 4096;
const BATCH_CELLS = 2 ** 17;

/** Some rows of one file, as plain data. */
interface Batch extends Pick<FileTable, "source" | "rows" | "likelyDecimal"> {
  /** How many rows of the file come before. */
  first: number;
  headings?: string[];
  cells: (Cell | null)[][];
}

type Part = Pick<FileTable, "rows" | "notes" | "likelyDecimal"> & Pick<Batch, "headings" | "cells">;

/**
 * Each line is a record of one file, after its path and, for Parquet, its column types; those are on the first alone.
 * Gives a line for each batch: file, first, size, layout, notes, data.
 */
export async function* readBatches(lines: Lines, options: ReadOptions): Output {
  let reader: PartReader | undefined;
  let [file, source, first] = ["", "", 0];
  const lineOf = ({ notes, ...part }: Part): (string | number)[] => {
    const layout = createHash("sha1")
      .update(JSON.stringify(part.headings ?? part.cells.length))
      .digest("hex");
    const said = notes.length > 0 ? MARK + pack(notes.map((note) => `${source}: ${note}`)) : "";
    first += part.rows;
    return [file, first - part.rows, part.rows, layout, said, pack({ ...part, source, first: first - part.rows })];
  };
  for await (const [path, types, record] of lines) {
    if (!reader) {
      [file, source] = [path, decodeURIComponent(fromHex(path)).replace(/^file:\/\//, "")];
      reader = types ? parquetReader(fromHex(types)) : textReader(source, options);
    }
    if (reader.add(record)) yield lineOf(reader.take(false));
  }
  const rest = reader?.take(true);
  if (rest && (rest.rows > 0 || first === 0)) yield lineOf(rest);
}

export function tableOf(packed: string, options: ReadOptions): FileTable {
  const { first, cells, ...batch } = unpack<Batch>(packed);
  const place = (row: number): string => `row ${first + row + 1} of ${batch.source}`;
  return assemble({ ...batch, cells, place, format: "" }, options);
}

/** Gives lines for one output file. Spark ends each with a line break of its own. */
export function partWriter(): (rows: number, columns: readonly OutputColumn[]) => string[][] {
  let started = false;
  return (rows, columns) => {
    const text = formatCsv(rows, columns).slice(started ? formatCsv(0, columns).length : 0, -1);
    started = true;
    return text === "" ? [] : [[Buffer.from(text).toString("base64")]];
  };
}

interface PartReader {
  /** Takes a record in hex, and says whether a batch is ready. */
  add(record: string): boolean;
  take(last: boolean): Part;
}

function textReader(source: string, options: ReadOptions): PartReader {
  const reader = new AnyTextReader(source, options);
  let waiting = "";
  const flush = (): void => {
    reader.push(Buffer.from(waiting, "hex"));
    waiting = "";
  };
  return {
    add(record) {
      waiting += `${record}0A`;
      if (waiting.length < PIECE) return false;
      flush();
      return reader.waiting.rows >= BATCH_ROWS || reader.waiting.cells >= BATCH_CELLS;
    },
    take(last) {
      if (last) {
        flush();
        reader.end();
      }
      const { rows, notes, likelyDecimal, columns, headerless } = reader.take();
      const headings = headerless ? undefined : columns.map(({ heading, name }) => heading ?? name);
      const cells = columns.map((column) => Array.from({ length: rows }, (_, row) => column.cell(row)));
      return { rows, notes, likelyDecimal, headings, cells };
    },
  };
}

/** The records are JSON objects, and `types` is like "struct<id:bigint,x:float>". */
function parquetReader(types: string): PartReader {
  const typeList = types.replace("<", ",");
  const placeOf = (name: string): number => typeList.indexOf(`,${name}:`) + name.length + 2;
  // JSON has the shortest digits for a float32, and text for what is not finite.
  const converter = (name: string): ((value: unknown) => unknown) => {
    const type = /^(?:array<)?(float|double)\b/.exec(typeList.slice(placeOf(name)))?.[1];
    const convert = (value: unknown): unknown =>
      Array.isArray(value) ? value.map(convert) : value && (type === "float" ? Math.fround : Number)(value as number);
    return type ? convert : (value) => value;
  };
  let records: Record<string, unknown>[] = [];
  let length = 0;
  let names: string[] | undefined;
  return {
    add(record) {
      const text = fromHex(record);
      length += text.length;
      const count = records.push(parseJson(text, isPastFloat64) as Record<string, unknown>);
      return count >= BATCH_ROWS || length >= 16 * BATCH_CELLS;
    },
    take() {
      // An object lists names such as "1960" first.
      names ??= Object.keys(records[0]).sort((a, b) => placeOf(a) - placeOf(b));
      const rows = records.length;
      const columns = names.flatMap((name) =>
        spreadValues(name, [records.map((record) => record[name]).map(converter(name))]),
      );
      [records, length] = [[], 0];
      const cells = columns.map(([, column]) => Array.from({ length: rows }, (_, row) => column.at(row) ?? null));
      return { rows, notes: [], headings: columns.map(([name]) => name), cells };
    },
  };
}

function isPastFloat64(number: string): boolean {
  return /^-?\d+$/.test(number) && !Number.isSafeInteger(Number(number));
}

function fromHex(hex: string): string {
  return Buffer.from(hex, "hex").toString();
}
