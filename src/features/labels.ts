import type { Cell } from "../table/table.js";

/** Label order: numbers by value, then the rest by their characters, so that it is the same in every locale. */
export function compareLabels(a: Cell, b: Cell): number {
  const [x, y] = [numberOf(a), numberOf(b)];
  if (x !== y) return x < y ? -1 : 1;
  return String(a) < String(b) ? -1 : Number(String(a) > String(b));
}

function numberOf(label: Cell): number {
  const value = Number(label);
  return Number.isNaN(value) ? Number.POSITIVE_INFINITY : value;
}
