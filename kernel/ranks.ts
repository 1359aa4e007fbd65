// The smallest few of a stream of unsigned keys, in order. Insertion is a row of minima and maxima with no
// branch, which matters because a processor cannot guess where a key belongs.

export const MOST_RANKS = 132;
export const RANKS_BYTES: usize = 4 * MOST_RANKS;

export function clearRanks(keys: usize, count: i32): void {
  for (let at = keys; at < keys + ((<usize>count) << 2); at += 16) v128.store(at, i32x4.splat(-1));
}

/** Four ranks after a key is inserted, given the four before them as they were. */
// @inline
function shifted(before: v128, four: v128, key: v128): v128 {
  return i32x4.min_u(four, i32x4.max_u(i32x4.shuffle(before, four, 3, 4, 5, 6), key));
}

/**
 * Inserts the u32 at every `step` bytes from `start` up to `end`, of which there is at least one. The bits of
 * `numberMask` in each are replaced by a count that starts at `firstNumber`.
 */
// @inline
export function insertRanks(
  keys: usize,
  count: i32,
  start: usize,
  end: usize,
  step: usize,
  numberMask: u32,
  firstNumber: u32,
): void {
  const zeros = i32x4.splat(0);
  const last = keys + ((<usize>count) << 2);
  // The first twelve ranks stay in registers, and for the usual k there are no others.
  let first = v128.load(keys);
  let second = v128.load(keys, 16);
  let third = v128.load(keys, 32);
  let number = firstNumber;
  let from = start;
  do {
    const key = i32x4.splat((load<u32>(from) & ~numberMask) | (number++ & numberMask));
    for (let at = keys + 48, before = third; at < last; at += 16) {
      const four = v128.load(at);
      v128.store(at, shifted(before, four, key));
      before = four;
    }
    third = shifted(second, third, key);
    second = shifted(first, second, key);
    first = shifted(zeros, first, key);
    from += step;
  } while (from < end);
  v128.store(keys, first);
  v128.store(keys, second, 16);
  v128.store(keys, third, 32);
}

// @inline
export function rankAt(keys: usize, rank: i32): u32 {
  return load<u32>(keys + ((<usize>rank) << 2));
}
