import { cellsByKey, toCell } from "../table/build.js";
import type { Cells } from "../table/cell-column.js";
import type { Cell } from "../table/table.js";

export type NamedCells = [name: string, cells: Cells];

/** Values from a typed format. Lists of numbers that are all as long, such as embeddings, give a column for each place. */
export function spreadValues(name: string, values: ArrayLike<unknown>): NamedCells[] {
  const { length } = values;
  const width = listWidth(values);
  if (width === 0) return [[name, { length, at: (row) => toCell(values[row]) }]];
  const at = (row: number, i: number): Cell | null => toCell((values[row] as ArrayLike<unknown> | null)?.[i]);
  return Array.from({ length: width }, (_, i) => [`${name}_${i + 1}`, { length, at: (row) => at(row, i) }]);
}

export function spreadObjects(objects: readonly unknown[], place: (row: number) => string): NamedCells[] {
  return [...cellsByKey(objects, place)].flatMap(([name, values]) => spreadValues(name, values));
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
