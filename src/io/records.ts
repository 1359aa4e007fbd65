import { cellsByKey, numberCells, toCell } from "../table/build.js";
import type { Cells } from "../table/cell-column.js";
import type { Cell } from "../table/table.js";

export type NamedCells = [name: string, cells: Cells];

/**
 * Values from a typed format, in one or more parts. Lists of numbers that are all as long, such as embeddings, give a
 * column for each place.
 */
export function spreadValues(name: string, parts: readonly ArrayLike<unknown>[]): NamedCells[] {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const numbers = numbersIn(parts, length);
  if (numbers) return [[name, numberCells(numbers, length)]];
  const values = parts.length === 1 ? parts[0] : joined(parts, length);
  const width = listWidth(values);
  if (width === 0) return [[name, { length, at: (row) => toCell(values[row]) }]];
  const at = (row: number, i: number): Cell | null => toCell((values[row] as ArrayLike<unknown> | null)?.[i]);
  return Array.from({ length: width }, (_, i) => [`${name}_${i + 1}`, { length, at: (row) => at(row, i) }]);
}

export function spreadObjects(objects: readonly unknown[], place: (row: number) => string): NamedCells[] {
  return [...cellsByKey(objects, place)].flatMap(([name, values]) => spreadValues(name, [values]));
}

/** The parts end to end, with NaN for a gap. Undefined if a value is no number, or one that float64 would round. */
function numbersIn(parts: readonly ArrayLike<unknown>[], length: number): Float64Array | undefined {
  const numbers = new Float64Array(length);
  let at = 0;
  for (const part of parts) {
    if (part instanceof Float64Array || part instanceof Float32Array || part instanceof Int32Array) {
      numbers.set(part, at);
      at += part.length;
      continue;
    }
    for (let i = 0; i < part.length; i++) {
      const value = part[i] ?? Number.NaN;
      if (typeof value === "number") numbers[at] = value;
      else if (typeof value !== "bigint") return undefined;
      else {
        numbers[at] = Number(value);
        if (!Number.isSafeInteger(numbers[at])) return undefined;
      }
      at++;
    }
  }
  return numbers;
}

function joined(parts: readonly ArrayLike<unknown>[], length: number): unknown[] {
  const values = new Array(length);
  let at = 0;
  for (const part of parts) for (let i = 0; i < part.length; i++) values[at++] = part[i];
  return values;
}

function listWidth(values: ArrayLike<unknown>): number {
  let width = 0;
  for (let row = 0; row < values.length; row++) {
    const list = values[row] as number[] | null | undefined;
    if (list === null || list === undefined) continue;
    if (!(Array.isArray(list) || ArrayBuffer.isView(list)) || (width > 0 && list.length !== width)) return 0;
    if (
      list.length === 0 ||
      !list.every((value) => typeof value === "number" || typeof value === "bigint" || value === null)
    )
      return 0;
    width = list.length;
  }
  return width;
}
