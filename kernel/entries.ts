// Ordering of (distance, row) entries held in two parallel arrays. No two entries are equal, as rows differ.
import { floatAt, intAt, setFloat, setInt } from "./state";

const INSERTION_SIZE = 12;

// @inline
export function comesBefore(distance: f64, row: i32, otherDistance: f64, otherRow: i32): bool {
  return <bool>(<i32>(distance < otherDistance) | (<i32>(distance === otherDistance) & <i32>(row < otherRow)));
}

/** Puts an entry in its place among the sorted entries from `start` up to `end`, which then reach one further. */
// @inline
export function insertEntry(distances: usize, rows: usize, start: i32, end: i32, distance: f64, row: i32): void {
  let at = end;
  for (; at > start; at--) {
    const before = floatAt(distances, at - 1);
    if (before < distance) break;
    const rowBefore = intAt(rows, at - 1);
    if (before === distance && rowBefore < row) break;
    setFloat(distances, at, before);
    setInt(rows, at, rowBefore);
  }
  setFloat(distances, at, distance);
  setInt(rows, at, row);
}

// @inline
function swap(distances: usize, rows: usize, i: i32, j: i32): void {
  const distance = floatAt(distances, i);
  const row = intAt(rows, i);
  setFloat(distances, i, floatAt(distances, j));
  setInt(rows, i, intAt(rows, j));
  setFloat(distances, j, distance);
  setInt(rows, j, row);
}

/** Splits around one entry and returns its place. The entry is picked by a hash, so no usual order is slow. */
function partition(distances: usize, rows: usize, start: i32, end: i32): i32 {
  const last = end - 1;
  const size = <u32>(end - start);
  swap(distances, rows, last, start + (size >> 2) + (((size * 0x9e3779b1) >> 7) % (size >> 1)));
  const pivot = floatAt(distances, last);
  const pivotRow = intAt(rows, last);
  let middle = start;
  for (let i = start; i < last; i++) {
    const isBefore = comesBefore(floatAt(distances, i), intAt(rows, i), pivot, pivotRow);
    swap(distances, rows, i, middle);
    middle += <i32>isBefore;
  }
  swap(distances, rows, middle, last);
  return middle;
}

export function sortEntries(distances: usize, rows: usize, start: i32, end: i32): void {
  let from = start;
  while (end - from > INSERTION_SIZE) {
    const middle = partition(distances, rows, from, end);
    sortEntries(distances, rows, from, middle);
    from = middle + 1;
  }
  for (let i = from + 1; i < end; i++) {
    insertEntry(distances, rows, from, i, floatAt(distances, i), intAt(rows, i));
  }
}

/** Puts the entry of that rank in its place, with the earlier ones before it. */
export function selectEntry(distances: usize, rows: usize, size: i32, rank: i32): void {
  let start = 0;
  let end = size;
  while (end - start > INSERTION_SIZE) {
    const middle = partition(distances, rows, start, end);
    if (middle === rank) return;
    if (middle < rank) start = middle + 1;
    else end = middle;
  }
  sortEntries(distances, rows, start, end);
}
