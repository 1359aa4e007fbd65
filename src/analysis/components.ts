// The connected components of points that lie within a radius of each other.
import { type Float64Matrix, takeRows } from "../core/matrix.js";
import { permutation, seededRandom, sequence } from "../core/random.js";
import { rowsOf } from "../features/gaps.js";
import { gatherGroups } from "../features/groups.js";
import type { Metric } from "../metrics/types.js";
import { NeighborIndex } from "../search/neighbor-index.js";

/** Union–find. */
export class Components {
  /** How many points each root has. */
  readonly sizes: Int32Array;
  private readonly parents: Int32Array;

  constructor(count: number) {
    this.parents = sequence(count);
    this.sizes = new Int32Array(count).fill(1);
  }

  find(point: number): number {
    const { parents } = this;
    let root = point;
    while (parents[root] !== root) {
      parents[root] = parents[parents[root]];
      root = parents[root];
    }
    return root;
  }

  join(a: number, b: number): void {
    const first = this.find(a);
    const second = this.find(b);
    if (first === second) return;
    const larger = this.sizes[first] < this.sizes[second] ? second : first;
    const smaller = first + second - larger;
    this.parents[smaller] = larger;
    this.sizes[larger] += this.sizes[smaller];
  }
}

/**
 * Joins components that come within the radius of each other. Each gets a Shannon code, short for a large component, and
 * any two codes differ in some bit. So it is enough to search, for each bit, from the points with a 1 among those with a
 * 0. Once much has been found it stops and returns true, to be called again on the fewer components that are left.
 */
export function bridge(
  matrix: Float64Matrix,
  points: Int32Array,
  components: Components,
  { metric, radius, threads }: { metric: Metric; radius: number; threads?: number },
): boolean {
  const total = points.length;
  const groups = groupsOf(points, components);
  const random = seededRandom(groups.length);
  let found = 0;
  for (let scale = 1; groups.length > 1 && scale * groups[groups.length - 1].rows.length < total; scale *= 2) {
    // A code is the leading binary digits of the share of the points that are in larger components.
    const sides: (typeof groups)[] = [[], []];
    let before = 0;
    for (const group of groups) {
      if (scale * group.rows.length < total) sides[Math.floor((2 * scale * before) / total) % 2].push(group);
      before += group.rows.length;
    }
    if (sides[0].length === 0 || sides[1].length === 0) continue;
    const [targets, ones] = sides.map(rowsOf);
    // In random order, the blocks so far tell how much the next will find.
    const sources = permutation(ones.length, random).map((i) => ones[i]);
    const index = new NeighborIndex(takeRows(matrix, targets), { metric, threads });
    for (let start = 0; start < sources.length; start = 4 * start + 8) {
      const block = sources.subarray(start, 4 * start + 8);
      const { offsets, indices } = index.within(takeRows(matrix, block), { radius });
      for (let i = 0; i < block.length; i++) {
        for (let at = offsets[i]; at < offsets[i + 1]; at++) components.join(block[i], targets[indices[at]]);
      }
      found += indices.length;
      if (found > 2 * total) return true;
    }
  }
  return false;
}

/** The points of each component, the largest first. */
function groupsOf(points: Int32Array, components: Components): { rows: Int32Array }[] {
  // By root, counting from 1.
  const numbers = new Int32Array(components.sizes.length);
  let count = 0;
  const groupOf = points.map((point) => {
    const root = components.find(point);
    numbers[root] ||= ++count;
    return numbers[root] - 1;
  });
  const { starts, members } = gatherGroups(groupOf, count);
  const gathered = members.map((i) => points[i]);
  const groups = Array.from({ length: count }, (_, i) => ({ rows: gathered.subarray(starts[i], starts[i + 1]) }));
  return groups.sort((a, b) => b.rows.length - a.rows.length);
}
