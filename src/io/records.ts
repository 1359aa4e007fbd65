import { cellsByKey, type NamedCells, numberCells, spreadLists } from "../table/build.js";

/** Values from a typed format, in one or more parts. */
export function spreadValues(name: string, parts: readonly ArrayLike<unknown>[]): NamedCells[] {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const numbers = numbersIn(parts, length);
  if (numbers) return [[name, numberCells(numbers, length)]];
  return spreadLists(name, parts.length === 1 ? parts[0] : joined(parts, length));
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
