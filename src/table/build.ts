import { NearkinError } from "../core/errors.js";
import { type Rows, toUncheckedMatrix } from "../core/matrix.js";
import { counted, shown } from "../core/words.js";
import { CellColumn, type Cells } from "./cell-column.js";
import { positionName } from "./find.js";
import type { Cell, Column, Table } from "./table.js";

/** What the models take as data. */
export type TableSource = Table | readonly object[] | Rows;

/** Each new key adds a whole column, so a small input with ever new keys could otherwise exhaust the memory. */
const MOST_KEYED_CELLS = 100_000_000;

const placeByNumber = (row: number): string => `row ${row}`;

export function isTable(data: unknown): data is Table {
  return typeof (data as Table | undefined)?.place === "function" && Array.isArray((data as Table).columns);
}

/** A table as it is, an array of objects, or numeric rows. `what` names the data in errors. */
export function toTable(data: TableSource, what: string): Table {
  if (isTable(data)) return data;
  if (Array.isArray(data) && !isList(data[0])) return tableFromObjects(data, what);
  if (Array.isArray(data) || (data as { data?: unknown } | undefined)?.data) return tableFromRows(data as Rows, what);
  throw new NearkinError(
    "BAD_SHAPE",
    `Give ${what} as an array of objects, an array of rows or a table, not ${shown(data)}.`,
  );
}

/** Columns come in order of first appearance. A key that an object lacks is a gap. */
export function tableFromObjects(objects: readonly object[], what: string): Table {
  const columns = [...cellsByKey(objects, (row) => `row ${row} of ${what}`)];
  return {
    rows: objects.length,
    columns: columns.map(([name, cells]) => columnFromValues(name, cells)),
    place: placeByNumber,
  };
}

export function cellsByKey(objects: readonly unknown[], place: (row: number) => string): Map<string, unknown[]> {
  const columns = new Map<string, unknown[]>();
  for (let row = 0; row < objects.length; row++) {
    const object = objects[row] as Record<string, unknown>;
    if (typeof object !== "object" || object === null || isList(object)) {
      throw new NearkinError(
        "BAD_SHAPE",
        `Found ${shown(object)} at ${place(row)}. Give an object for every row, such as { length: 45 }.`,
      );
    }
    for (const key of Object.keys(object)) {
      let cells = columns.get(key);
      if (!cells) {
        if ((columns.size + 1) * objects.length > MOST_KEYED_CELLS) {
          throw new NearkinError(
            "TOO_LARGE",
            `The keys up to ${place(row)} would make a table of over ${counted(MOST_KEYED_CELLS, "cell")}. Give every row the same few keys, or give rows of numbers.`,
          );
        }
        cells = new Array(objects.length).fill(null);
        columns.set(key, cells);
      }
      cells[row] = object[key];
    }
  }
  return columns;
}

/** NaN, null and undefined are gaps. */
export function tableFromRows(given: Rows, what: string): Table {
  const { data, rows, columns } = toUncheckedMatrix(given, what, { gaps: true });
  return {
    rows,
    columns: Array.from(
      { length: columns },
      (_, i) => new CellColumn(positionName(i), numberCells(data, rows, i, columns), { place: placeByNumber }),
    ),
    headerless: true,
    place: placeByNumber,
  };
}

/** Every `stride`-th number of `data`, from `first` on. NaN is a gap. */
export function numberCells(data: ArrayLike<number>, length: number, first = 0, stride = 1): Cells {
  return {
    length,
    at: (row) => (Number.isNaN(data[first + row * stride]) ? null : data[first + row * stride]),
    has: () => false,
    plainNumbers(values) {
      for (let row = 0, at = first; row < length; row++, at += stride)
        values[row] = Number.isFinite(data[at]) ? data[at] : Number.NaN;
    },
  };
}

/** One column, such as a target given as an array. */
export function columnFromValues(name: string, values: ArrayLike<unknown>): Column {
  return new CellColumn(name, { length: values.length, at: (row) => toCell(values[row]) }, { place: placeByNumber });
}

export function toCell(value: unknown): Cell | null {
  if (typeof value === "string" || typeof value === "number" || typeof value === "boolean") return value;
  if (value === null || value === undefined) return null;
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (value instanceof Date) return value.toJSON()?.replace("T00:00:00.000Z", "") ?? null;
  try {
    return JSON.stringify(value, (_, inner) => (typeof inner === "bigint" ? toCell(inner) : inner)) ?? null;
  } catch {
    // An object that refers to itself is no reason to refuse the columns beside it.
    return "[object]";
  }
}

function isList(value: unknown): boolean {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}
