/**
 * DBSCAN's radius where none is given. The knee of the sorted core distances parts clusters from noise, but there a
 * cluster's thin fringe breaks into crumbs, by the thousand in a large table. So the radius grows while that mends them.
 */
import { sum } from "../core/matrix.js";
import { TIE_TOLERANCE } from "../search/ties.js";

/** A crumb has fewer points than this many times minRows, and than this share of the largest. */
const CRUMB = 6;
const CRUMB_SHARE = 0.4;
/** With this share of the points in crumbs, the larger clusters may be mere pieces too. */
const SHATTERED = 0.01;
/** A count has fallen once it is down to this share. */
const FALLEN = 0.8;
const MOST_GROWTH = 2;

/** `clusterAt` gives the clusters at a radius, with each one's number of points. It is asked for ever wider ones. */
export function chooseRadius<Found extends { sizes: Float64Array }>(
  coreDistances: Float64Array,
  minRows: number,
  clusterAt: (radius: number) => Found,
): Found {
  const all = coreDistances.toSorted();
  const sorted = all.subarray(0, all.findLastIndex(Number.isFinite) + 1);
  const first = knee(sorted);
  let radius = sorted[first] ?? 0;
  let found = clusterAt(radius * (1 + TIE_TOLERANCE));
  // Each step makes cores of half the points that are not yet, which suits any number of columns.
  for (let left = sorted.length - 1 - first; left > 0; ) {
    const { sizes } = found;
    const crumb = Math.min(CRUMB * minRows, CRUMB_SHARE * sizes.reduce((most, size) => Math.max(most, size), 0));
    const inCrumbs = sum(sizes.filter((size) => size < crumb));
    if (inCrumbs === 0) break;
    left >>= 1;
    radius = Math.min(MOST_GROWTH * radius, sorted[sorted.length - 1 - left]);
    const wider = clusterAt(radius * (1 + TIE_TOLERANCE));
    const joinsLarge = effectiveCount(wider.sizes) <= FALLEN * effectiveCount(sizes);
    if (wider.sizes.length > FALLEN * sizes.length || (joinsLarge && inCrumbs < SHATTERED * sum(sizes))) break;
    found = wider;
  }
  return found;
}

/** Where the sorted distances lie farthest below the line from the first to the last. */
function knee(sorted: Float64Array): number {
  // The last hundredth is left out of the line, or one wild row would put the knee just below itself.
  const last = Math.floor(0.99 * (sorted.length - 1) + 0.5);
  const slope = (sorted[last] - sorted[0]) / last;
  let best = last;
  for (let i = last; i >= last / 2; i--) if (i * slope - sorted[i] > best * slope - sorted[best]) best = i;
  return best;
}

/** The inverse of Simpson's index: as many clusters of one size would be as diverse. Crumbs hardly count. */
function effectiveCount(sizes: Float64Array): number {
  return sum(sizes) ** 2 / sum(sizes.map((size) => size * size));
}
