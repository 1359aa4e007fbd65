/** Uniform numbers in [0, 1). */
export type Random = () => number;

/** The same seed gives the same numbers on every machine: a Weyl sequence through an integer hash. */
export function seededRandom(seed: number): Random {
  let state = seed | 0;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  };
}

/** 0, 1, …, count − 1. */
export function sequence(count: number): Int32Array {
  return fillSequence(new Int32Array(count));
}

export function fillSequence(numbers: Int32Array): Int32Array {
  for (let i = 0; i < numbers.length; i++) numbers[i] = i;
  return numbers;
}

/** 0, 1, …, count − 1 in random order. */
export function permutation(count: number, random: Random): Int32Array {
  const order = sequence(count);
  for (let i = count - 1; i > 0; i--) {
    const j = Math.floor(random() * (i + 1));
    const moved = order[j];
    order[j] = order[i];
    order[i] = moved;
  }
  return order;
}

/** Up to `size` different rows out of `count`, ascending: one drawn from each of `size` equal stretches. */
export function sampleRows(count: number, size: number, random: Random): Int32Array {
  if (size >= count) return sequence(count);
  const edge = (i: number): number => Math.floor((i * count) / size);
  return sequence(size).map((i) => edge(i) + Math.floor(random() * (edge(i + 1) - edge(i))));
}
