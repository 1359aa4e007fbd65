import type { NeighborLists } from "./types.js";

/**
 * Joins two results for the same queries, found among different rows, into what one index would give.
 * `firstRow` is added to `b`'s row numbers. Lists are cut to `k`, and past it to rows within `tieFactor` of the k-th.
 */
export function mergeLists(
  a: NeighborLists,
  b: NeighborLists,
  {
    firstRow = 0,
    k = Number.POSITIVE_INFINITY,
    tieFactor = 0,
  }: { firstRow?: number; k?: number; tieFactor?: number } = {},
): NeighborLists {
  const queries = a.offsets.length - 1;
  const most = Math.min(a.indices.length + b.indices.length, tieFactor ? Number.POSITIVE_INFINITY : queries * k);
  const offsets = new Int32Array(queries + 1);
  const indices = new Int32Array(most);
  const distances = new Float64Array(most);
  let size = 0;
  for (let query = 0; query < queries; query++) {
    const start = size;
    const endOfA = a.offsets[query + 1];
    const endOfB = b.offsets[query + 1];
    for (let i = a.offsets[query], j = b.offsets[query]; i < endOfA || j < endOfB; size++) {
      const takesA =
        j === endOfB ||
        (i < endOfA &&
          (a.distances[i] < b.distances[j] ||
            (a.distances[i] === b.distances[j] && a.indices[i] < b.indices[j] + firstRow)));
      const distance = takesA ? a.distances[i] : b.distances[j];
      if (size - start >= k && !(tieFactor && distance <= distances[start + k - 1] * tieFactor)) break;
      distances[size] = distance;
      indices[size] = takesA ? a.indices[i++] : b.indices[j++] + firstRow;
    }
    offsets[query + 1] = size;
  }
  if (size === most) return { offsets, indices, distances };
  return { offsets, indices: indices.slice(0, size), distances: distances.slice(0, size) };
}
