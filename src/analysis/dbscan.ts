/**
 * DBSCAN in memory that is linear however dense the points are, since it never lists everything within the radius.
 *
 * One search for a few nearest points tells which points are cores, and joins the cores that it finds within the
 * radius. That is every link of a point whose list reaches past the radius. The other, crowded points may have more, but
 * only links between different components matter, and `bridge` looks for those alone.
 */
import { type Float64Matrix, sliceRows, takeRows } from "../core/matrix.js";
import type { WorkOptions } from "../core/options.js";
import type { Metric } from "../metrics/types.js";
import { NeighborIndex } from "../search/neighbor-index.js";
import { TIE_TOLERANCE } from "../search/ties.js";
import type { NeighborLists } from "../search/types.js";
import { chooseRadius } from "./choose-radius.js";
import { bridge, Components } from "./components.js";
import { compareRows, type Points, sizesOf } from "./points.js";

export const NOISE = -1;
/** How many of its nearest points each point keeps. */
const LEAST_LINKS = 6;
const MOST_LINKS = 24;
const FEW_OTHERS = 4;
const RESULTS_A_BLOCK = 2 ** 21;

export interface DensityOptions extends WorkOptions {
  metric: Metric;
  /** The default is chosen from the data. */
  radius?: number;
  minRows: number;
}

/** Each point's cluster, numbered in no order, or NOISE. A point within reach of two clusters joins the nearer. */
export function dbscan(points: Points, options: DensityOptions): { clusters: Int32Array; radius: number } {
  const surveyed = survey(points, options);
  const { radius, minRows } = options;
  // What one radius joins, a wider one joins too, so each trial goes on from the last.
  const components = new Components(points.matrix.rows);
  const clustersAt = (radius: number): Int32Array => grow(components, points, surveyed, { ...options, radius });
  if (radius !== undefined) return { clusters: clustersAt(radius), radius };
  const once = { ...points, weights: new Float64Array(points.matrix.rows).fill(1) };
  const chosen = chooseRadius(spacingsOf(surveyed, minRows), minRows, (radius) => {
    const clusters = clustersAt(radius);
    return { clusters, radius, sizes: sizesOf(clusters, once).filter(Boolean) };
  });
  return { clusters: chosen.clusters, radius: chosen.radius };
}

/**
 * The core distances, but no less than it takes to reach a few different points, since copies of rounded values would
 * make them 0. Where there are too few points for two clusters of that size, the copies are the clusters.
 */
function spacingsOf({ coreDistances, lengths, width }: Survey, minRows: number): Float64Array {
  const others = Math.min(Math.max(1, minRows - 1), FEW_OTHERS);
  if (coreDistances.length < 2 * (FEW_OTHERS + 1)) return coreDistances;
  return coreDistances.map((distance, point) => Math.max(distance, lengths[point * width + others - 1]));
}

/** Joins all the cores that lie within the radius of each other, and gives each point's cluster. */
function grow(
  components: Components,
  { matrix }: Points,
  surveyed: Survey,
  { metric, radius, threads }: DensityOptions & { radius: number },
): Int32Array {
  const { coreDistances, lengths, width } = surveyed;
  const isCore = areWithin(coreDistances, 0, 1, radius, matrix.rows);
  joinLinked(components, surveyed, isCore, radius);
  const crowded = pointsWhere(areWithin(lengths, width - 1, width, radius, matrix.rows), isCore, 1);
  while (bridge(matrix, crowded, components, { metric, radius, threads }));

  const clusters = clustersOfCores(components, isCore);
  // An edge has a point within the radius, but is no core, so it has fewer than minRows there.
  const edges = pointsWhere(areWithin(lengths, 0, width, radius, matrix.rows), isCore, 0);
  if (edges.length === 0 || !isCore.includes(1)) return clusters;
  const lists = surveyed.index.within(takeRows(matrix, edges), { radius });
  for (let i = 0; i < edges.length; i++) {
    const core = nearestCore(lists, i, isCore, matrix);
    if (core >= 0) clusters[edges[i]] = clusters[core];
  }
  return clusters;
}

/** 1 for each point whose distance, at `first` and then every `step` places, is within the radius. */
function areWithin(distances: Float64Array, first: number, step: number, radius: number, count: number): Uint8Array {
  const marks = new Uint8Array(count);
  for (let point = 0; point < count; point++) marks[point] = Number(distances[first + point * step] <= radius);
  return marks;
}

/** The marked points that are cores, or for 0 that are not. */
function pointsWhere(marks: Uint8Array, isCore: Uint8Array, core: 0 | 1): Int32Array {
  const points = new Int32Array(marks.length);
  let count = 0;
  for (let point = 0; point < marks.length; point++)
    if (marks[point] && isCore[point] === core) points[count++] = point;
  return points.subarray(0, count);
}

/** Joins each core to the cores that it lists within the radius. */
function joinLinked(components: Components, surveyed: Survey, isCore: Uint8Array, radius: number): void {
  const { links, lengths, width } = surveyed;
  for (let point = 0; point < isCore.length; point++) {
    for (let at = point * width, end = at + width * isCore[point]; at < end && lengths[at] <= radius; at++) {
      if (isCore[links[at]]) components.join(point, links[at]);
    }
  }
}

/** The other points are noise. */
function clustersOfCores(components: Components, isCore: Uint8Array): Int32Array {
  const clusters = new Int32Array(isCore.length).fill(NOISE);
  for (let point = 0; point < isCore.length; point++) if (isCore[point]) clusters[point] = components.find(point);
  return clusters;
}

/** The nearest core in a list, or −1. Ties go by the cores' values, so that the order of rows has no say. */
function nearestCore(lists: NeighborLists, query: number, isCore: Uint8Array, matrix: Float64Matrix): number {
  const { offsets, indices, distances } = lists;
  let nearest = -1;
  let high = Number.POSITIVE_INFINITY;
  for (let at = offsets[query]; at < offsets[query + 1] && distances[at] <= high; at++) {
    if (!isCore[indices[at]]) continue;
    if (nearest < 0) high = distances[at] * (1 + TIE_TOLERANCE);
    if (nearest < 0 || compareRows(matrix, indices[at], nearest) < 0) nearest = indices[at];
  }
  return nearest;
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
