// The smallest few of a stream of unsigned keys, in order. Insertion is a row of minima and maxima with no
// branch, which matters because a processor cannot guess where a key belongs.

export const MOST_RANKS = 132;
export const RANKS_BYTES: usize = 4 * MOST_RANKS;

export function clearRanks(keys: usize, count: i32): void {
  for (let at = keys; at < keys + ((<usize>count) << 2); at += 16) v128.store(at, i32x4.splat(-1));
}

// @inline
export function insertRank(keys: usize, count: i32, key: u32): void {
  const inserted = i32x4.splat(key);
  const end = keys + ((<usize>count) << 2);
  let before = i32x4.splat(0);
  let at = keys;
  do {
    const four = v128.load(at);
    v128.store(at, i32x4.min_u(four, i32x4.max_u(i32x4.shuffle(before, four, 3, 4, 5, 6), inserted)));
    before = four;
    at += 16;
  } while (at < end);
}

// @inline
export function rankAt(keys: usize, rank: i32): u32 {
  return load<u32>(keys + ((<usize>rank) << 2));
}
