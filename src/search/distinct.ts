import type { Matrix } from "../core/matrix.js";

export interface DistinctRows {
  /** The first row of each group of identical rows, ascending. */
  first: Int32Array;
  /** Each row's group: an index into `first`. */
  groupOf: Int32Array;
}

const bits = new Float64Array(1);
const halves = new Int32Array(bits.buffer);

function mixed(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

function hashOf(data: Matrix["data"], start: number, columns: number): number {
  let hash = 1;
  for (let at = start; at < start + columns; at++) {
    // Adding 0 turns −0 into 0, and every NaN counts as the same gap.
    bits[0] = Number.isNaN(data[at]) ? Number.MAX_VALUE : data[at] + 0;
    hash = mixed(mixed(hash, halves[1]), halves[0]);
  }
  return mixed(hash, 0);
}

function areSame(data: Matrix["data"], a: number, b: number, columns: number): boolean {
  for (let i = 0; i < columns; i++) {
    if (data[a + i] !== data[b + i] && !(Number.isNaN(data[a + i]) && Number.isNaN(data[b + i]))) return false;
  }
  return true;
}

export function distinctRows({ data, rows, columns }: Matrix): DistinctRows {
  // Open addressing. An entry is its group's number plus one, under the hash's spare bits, which settle most misses.
  const mask = 2 ** Math.ceil(Math.log2(1.5 * rows + 1)) - 1;
  const table = new Int32Array(mask + 1);
  const first = new Int32Array(rows);
  const groupOf = new Int32Array(rows);
  // Hashing in a pass of its own lets the table's cache misses overlap.
  for (let row = 0; row < rows; row++) groupOf[row] = hashOf(data, row * columns, columns);
  let groups = 0;
  for (let row = 0; row < rows; row++) {
    const tag = groupOf[row] & ~mask;
    for (let slot = groupOf[row] & mask; ; slot = (slot + 1) & mask) {
      if (table[slot] === 0) {
        first[groups] = row;
        groupOf[row] = groups++;
        table[slot] = tag | groups;
        break;
      }
      const group = (table[slot] & mask) - 1;
      if ((table[slot] & ~mask) === tag && areSame(data, first[group] * columns, row * columns, columns)) {
        groupOf[row] = group;
        break;
      }
    }
  }
  return { first: groups === rows ? first : first.slice(0, groups), groupOf };
}
