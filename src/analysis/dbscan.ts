/**
 * DBSCAN in memory that is linear however dense the points are, since it never lists everything within the radius.
 *
 * One search for a few nearest points tells which points are cores, and joins the cores that it finds within the
 * radius. That is every link of a point whose list reaches past the radius. The other, crowded points may have more, but
 * only links between different components matter, and `bridge` looks for those alone.
 */
import { type Float64Matrix, sliceRows, takeRows } from "../core/matrix.js";
import type { WorkOptions } from "../core/options.js";
import { permutation, seededRandom, sequence } from "../core/random.js";
import type { Metric } from "../metrics/types.js";
import { NeighborIndex } from "../search/neighbor-index.js";
import { TIE_TOLERANCE } from "../search/ties.js";
import type { Points } from "./points.js";

export const NOISE = -1;
/** How many of its nearest points each point keeps. */
const LEAST_LINKS = 6;
const MOST_LINKS = 24;
const RESULTS_A_BLOCK = 2 ** 21;

export interface DensityOptions extends WorkOptions {
  metric: Metric;
  /** The default is where the sorted core distances bend upwards. */
  radius?: number;
  minRows: number;
}

/** Each point's cluster, numbered in no order, or NOISE. A point within reach of two clusters joins the nearer. */
export function dbscan(points: Points, options: DensityOptions): { clusters: Int32Array; radius: number } {
  const { matrix } = points;
  const { metric, threads } = options;
  const surveyed = survey(points, options);
  const radius = options.radius ?? knee(surveyed.coreDistances);
  const components = new Components(matrix.rows);
  const { cores, crowded, edges } = joinLinked(surveyed, radius, components);
  while (bridge(matrix, crowded, components, { metric, radius, threads }));

  const clusters = new Int32Array(matrix.rows).fill(NOISE);
  for (let i = 0; i < cores.length; i++) clusters[cores[i]] = components.find(cores[i]);
  if (cores.length === 0 || edges.length === 0) return { clusters, radius };
  // These points are not cores, so each has fewer than minRows within the radius.
  const { offsets, indices, distances } = surveyed.index.within(takeRows(matrix, edges), { radius });
  edges.forEach((point, i) => {
    let high = radius;
    for (let at = offsets[i]; at < offsets[i + 1] && distances[at] <= high; at++) {
      if (!(surveyed.coreDistances[indices[at]] <= radius)) continue;
      const cluster = clusters[indices[at]];
      if (clusters[point] === NOISE) high = distances[at] * (1 + TIE_TOLERANCE);
      else if (components.sizes[cluster] <= components.sizes[clusters[point]]) continue;
      clusters[point] = cluster;
    }
  });
  return { clusters, radius };
}

/** Joins each core to the cores that it lists within the radius. An edge is no core, but has a point within the radius. */
function joinLinked(
  { coreDistances, links, lengths, width }: Survey,
  radius: number,
  components: Components,
): Record<"cores" | "crowded" | "edges", number[]> {
  const [cores, crowded, edges]: number[][] = [[], [], []];
  const isCore = new Uint8Array(coreDistances.length);
  for (let point = 0; point < isCore.length; point++) isCore[point] = Number(coreDistances[point] <= radius);
  for (let point = 0; point < isCore.length; point++) {
    const end = (point + 1) * width;
    if (isCore[point]) {
      cores.push(point);
      if (lengths[end - 1] <= radius) crowded.push(point);
      for (let at = end - width; at < end && lengths[at] <= radius; at++) {
        if (isCore[links[at]]) components.join(point, links[at]);
      }
    } else if (lengths[end - width] <= radius) edges.push(point);
  }
  return { cores, crowded, edges };
}

interface Survey {
  index: NeighborIndex;
  /** The least radius at which each point has minRows rows within reach, its own included. */
  coreDistances: Float64Array;
  /** Each point's `width` nearest other points, and their distances. */
  links: Int32Array;
  lengths: Float64Array;
  width: number;
}

function survey({ matrix, weights }: Points, { metric, minRows, threads, onProgress }: DensityOptions): Survey {
  const { rows } = matrix;
  const index = new NeighborIndex(matrix, { metric, threads });
  const deep = minRows > MOST_LINKS;
  const width = Math.min(deep ? LEAST_LINKS : Math.max(LEAST_LINKS, minRows - 1), rows - 1);
  const { indices: links, distances: lengths } =
    width > 0
      ? index.searchSelf({ k: width, onProgress })
      : { indices: new Int32Array(0), distances: new Float64Array(0) };
  const coreDistances = new Float64Array(rows);
  const reach = (wanted: number, indices: Int32Array, distances: Float64Array, start: number, k: number): number => {
    let left = wanted;
    let at = start;
    while (left > 0 && at < start + k) left -= weights[indices[at++]];
    return left > 0 ? Number.NaN : at > start ? distances[at - 1] : 0;
  };
  for (let point = 0; point < rows && !deep; point++) {
    coreDistances[point] = reach(minRows - weights[point], links, lengths, point * width, width);
  }
  // Lists as long as a large minRows are held one block at a time.
  const k = Math.min(minRows, rows);
  for (let start = 0, size = Math.ceil(RESULTS_A_BLOCK / k); start < rows && deep; start += size) {
    const block = sliceRows(matrix, start, start + size);
    const { indices, distances } = index.search(block, { k });
    for (let i = 0; i < block.rows; i++) coreDistances[start + i] = reach(minRows, indices, distances, i * k, k);
    onProgress?.(start + block.rows, rows);
  }
  return { index, coreDistances, links, lengths, width };
}

/** Where the sorted distances lie farthest below the line from the first to the last. */
function knee(coreDistances: Float64Array): number {
  const sorted = coreDistances.filter(Number.isFinite).sort();
  // The last hundredth is left out of the line, or one wild row would put the knee just below itself.
  const last = Math.floor(0.99 * (sorted.length - 1) + 0.5);
  const slope = (sorted[last] - sorted[0]) / last;
  let best = last;
  for (let i = last; i >= last / 2; i--) if (i * slope - sorted[i] > best * slope - sorted[best]) best = i;
  return (sorted[best] ?? 0) * (1 + TIE_TOLERANCE);
}

/**
 * Joins components that come within the radius of each other. Each gets a Shannon code, short for a large component, and
 * any two codes differ in some bit. So it is enough to search, for each bit, from the points with a 1 among those with a
 * 0. Once much has been found it stops and returns true, to be called again on the fewer components that are left.
 */
function bridge(
  matrix: Float64Matrix,
  points: readonly number[],
  components: Components,
  { metric, radius, threads }: { metric: Metric; radius: number; threads?: number },
): boolean {
  const total = points.length;
  const groups: number[][] = [];
  // By root, counting from 1.
  const groupOf = new Int32Array(matrix.rows);
  for (let i = 0; i < total; i++) {
    const root = components.find(points[i]);
    groupOf[root] ||= groups.push([]);
    groups[groupOf[root] - 1].push(points[i]);
  }
  groups.sort((a, b) => b.length - a.length);
  const random = seededRandom(groups.length);
  let found = 0;
  for (let scale = 1; groups.length > 1 && scale * groups[groups.length - 1].length < total; scale *= 2) {
    // A code is the leading binary digits of the share of the points that are in larger components.
    const [targets, ones]: number[][] = [[], []];
    let before = 0;
    for (const group of groups) {
      const side = Math.floor((2 * scale * before) / total) % 2 ? ones : targets;
      for (let i = 0; i < group.length && scale * group.length < total; i++) side.push(group[i]);
      before += group.length;
    }
    if (targets.length === 0 || ones.length === 0) continue;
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

/** Union–find. */
class Components {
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
