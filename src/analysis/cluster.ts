import { NearkinError } from "../core/errors.js";
import { checkChoice, checkCount } from "../core/options.js";
import { counted } from "../core/words.js";
import { nameOf } from "../features/space.js";
import type { Data } from "../features/types.js";
import type { Metric } from "../metrics/types.js";
import { type Center, centersOf } from "./centers.js";
import { dbscan, NOISE } from "./dbscan.js";
import { kMeans } from "./kmeans.js";
import {
  compareRows,
  distinctPoints,
  drawLots,
  inModerateUnits,
  type Lotted,
  type Points,
  samplePoints,
  sizesOf,
} from "./points.js";
import { type Analysis, type AnalysisOptions, neighborCount, prepare, workOf } from "./prepare.js";
import { type Radius, readRadius } from "./radius.js";
import { silhouette } from "./silhouette.js";

const CLUSTER_METHODS = ["kmeans", "dbscan"] as const;
const USUAL_MIN_ROWS = 5;
/** Counts past the first are tried only while the silhouette still rises. */
const CLUSTERS_TRIED = 10;
const MOST_CLUSTERS_TRIED = 50;
const LEAST_POINTS_A_CLUSTER = 5;
const SAMPLE_FOR_K = 1500;

export interface ClusterOptions extends AnalysisOptions {
  /** The default is "kmeans", or "dbscan" if its options or a metric other than euclidean are given. */
  method?: (typeof CLUSTER_METHODS)[number];
  /** For k-means: how many clusters. The default is the number with the best silhouette, from 2 to at most 50. */
  k?: number;
  /** For k-means. The default is 0. */
  seed?: number;
  /** For DBSCAN: rows this near, after scaling, are neighbours. The default is chosen from the data. */
  radius?: Radius;
  /** For DBSCAN: a row with this many within the radius, itself included, is a core of a cluster. The default is 5. */
  minRows?: number;
}

export interface Clustering extends Analysis {
  method: (typeof CLUSTER_METHODS)[number];
  /** Each row's cluster, from 0 for the largest; −1 for noise, and −2 for a row that cannot be compared. */
  clusters: Int32Array;
  sizes: number[];
  centers: Center[];
  /** How many rows DBSCAN put in no cluster. */
  noise: number;
  /** From −1 to 1, higher for tighter and better separated clusters. Null for fewer than two. */
  silhouette: number | null;
  /** DBSCAN's radius, given or chosen. */
  radius?: number;
}

/** Groups the rows by k-means or by density. */
export function cluster(data: Data, options: ClusterOptions = {}): Clustering {
  const prepared = prepare(data, options, "cluster", ["method", "k", "seed", "radius", "minRows"]);
  const { selection, encoder, features, notes, rowNotes } = prepared;
  const { metric, training } = encoder;
  const method = chooseMethod(options, metric);
  const seed = method === "kmeans" ? checkCount(options.seed ?? 0, "seed", 0) : 0;
  const distinct = distinctPoints(training.matrix, method === "dbscan");
  const moderate = selection.scale === "none" ? inModerateUnits(distinct.matrix) : distinct.matrix;
  // A radius is in the units given.
  const points = { ...distinct, ...(method === "kmeans" && { matrix: moderate }), lots: drawLots(moderate, seed) };
  let found: { clusters: Int32Array; radius?: number };
  if (method === "kmeans") {
    const k = neighborCount(
      options.k ?? chooseK(points, seed, options.threads),
      0,
      points.matrix.rows,
      "different row",
    );
    found = { clusters: kMeans(points, k, seed, workOf(options)) };
    notes.push(`k-means with k = ${k}${options.k === undefined ? ", chosen for its silhouette" : ""}.`);
    if (!options.k && k === MOST_CLUSTERS_TRIED)
      notes.push("That is the most that are tried. A larger k may fit better.");
  } else {
    const minRows = checkCount(options.minRows ?? USUAL_MIN_ROWS, "minRows");
    found = dbscan(points, { metric, radius: readRadius(options.radius, selection), minRows, ...workOf(options) });
    const radius = options.radius ?? `${Number(found.radius?.toPrecision(4))}, chosen from the data`;
    notes.push(`DBSCAN with ${counted(minRows, "row")} within a radius of ${radius}.`);
  }

  const sizes = renumberBySize(found.clusters, points);
  const clusters = new Int32Array(selection.table.rows).fill(-2);
  for (let i = 0; i < training.rows.length; i++) clusters[training.rows[i]] = found.clusters[points.pointOf[i]];
  const noise = sizes.reduce((left, size) => left - size, training.rows.length);
  const { score, sampled } = silhouette(points, found.clusters, metric, options.threads);
  notes.push(`Found ${counted(sizes.length, "cluster")}${noise > 0 ? `, and ${counted(noise, "row")} of noise` : ""}.`);
  if (score !== null) notes.push(`Silhouette: ${score.toFixed(3)}${sampled ? ", estimated from a sample" : ""}.`);
  const centers = centersOf(selection, clusters, sizes.length);
  return { method, ...found, clusters, sizes, centers, noise, silhouette: score, features, notes, rowNotes };
}

function chooseMethod({ method, k, radius, minRows }: ClusterOptions, metric: Metric): Clustering["method"] {
  const byDensity = radius !== undefined || minRows !== undefined;
  const isEuclidean = nameOf(metric) === "euclidean" && !(metric as { weights?: unknown }).weights;
  const usual = k === undefined && (byDensity || !isEuclidean) ? "dbscan" : "kmeans";
  const chosen = checkChoice(method ?? usual, CLUSTER_METHODS, "method");
  if (chosen === "kmeans" ? byDensity : k !== undefined) {
    throw new NearkinError(
      "BAD_OPTION",
      "k-means takes k, and DBSCAN takes a radius and a least number of rows. Give the options of one method only.",
    );
  }
  if (chosen === "kmeans" && !isEuclidean) {
    throw new NearkinError(
      "BAD_OPTION",
      `k-means works with the plain euclidean distance only, not with this ${nameOf(metric)}. Leave out k to use DBSCAN.`,
    );
  }
  return chosen;
}

function chooseK(points: Lotted, seed: number, threads?: number): number {
  const sample = samplePoints(points, SAMPLE_FOR_K);
  // Whole weights would say that each sampled row has that many exact copies, which flatters tiny clusters.
  const counted = { ...sample, weights: Float64Array.from(sample.rows, (row) => points.weights[row]) };
  let [best, highest] = [1, Number.NEGATIVE_INFINITY];
  const { length } = sample.rows;
  // Among few different rows, such as ratings, it rises until each is a cluster.
  const most = Math.min(length, MOST_CLUSTERS_TRIED, Math.max(CLUSTERS_TRIED, length / LEAST_POINTS_A_CLUSTER));
  for (let k = 2; k <= Math.min(most, Math.max(CLUSTERS_TRIED, best + 2)); k++) {
    const { score } = silhouette(counted, kMeans(sample, k, seed, { threads }), "euclidean", threads);
    if ((score ?? -1) > highest + 1e-9) [best, highest] = [k, score ?? -1];
  }
  return best;
}

/** In place: the largest becomes 0, and clusters of one size go by their least point. Returns the sizes. */
function renumberBySize(clusters: Int32Array, points: Points): number[] {
  const sizes = sizesOf(clusters, points);
  const least = new Int32Array(clusters.length).fill(-1);
  const used = findLeastPoints(clusters, points, least);
  used.sort((a, b) => sizes[b] - sizes[a] || compareRows(points.matrix, least[a], least[b]));
  const numberOf = new Int32Array(clusters.length);
  for (const [number, cluster] of used.entries()) numberOf[cluster] = number;
  for (let point = 0; point < clusters.length; point++) {
    if (clusters[point] !== NOISE) clusters[point] = numberOf[clusters[point]];
  }
  return used.map((cluster) => sizes[cluster]);
}

/** Writes each cluster's least point, and lists the clusters that there are. */
function findLeastPoints(clusters: Int32Array, { matrix }: Points, least: Int32Array): number[] {
  const used: number[] = [];
  for (let point = 0; point < clusters.length; point++) {
    const cluster = clusters[point];
    if (cluster === NOISE) continue;
    if (least[cluster] < 0) used.push(cluster);
    if (least[cluster] < 0 || compareRows(matrix, point, least[cluster]) < 0) least[cluster] = point;
  }
  return used;
}
