// The plain float64 scan that every timed search is checked against.
import { rowAt } from "./data.js";

export const CHECKED = 40;

function total(a, b, term) {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += term(a[i], b[i]);
  return sum;
}

const product = (x, y) => x * y;
const differs = (x, y) => Number(x !== y);
const haversine = (degrees) => Math.sin((degrees * Math.PI) / 360) ** 2;
const cosine = (degrees) => Math.cos((degrees * Math.PI) / 180);

export const DISTANCES = {
  euclidean: (a, b) => Math.sqrt(total(a, b, (x, y) => (x - y) * (x - y))),
  manhattan: (a, b) => total(a, b, (x, y) => Math.abs(x - y)),
  cosine: (a, b) => 1 - total(a, b, product) / Math.sqrt(total(a, a, product) * total(b, b, product)),
  hamming: (a, b) => total(a, b, differs) / a.length,
  jaccard: (a, b) => total(a, b, differs) / (total(a, b, Math.max) || 1),
  haversine: (a, b) =>
    (360 / Math.PI) *
    Math.asin(Math.sqrt(haversine(a[0] - b[0]) + cosine(a[0]) * cosine(b[0]) * haversine(a[1] - b[1]))),
};

/** The queries that are checked, spread evenly. */
export const checkedQueries = (count) => Array.from({ length: CHECKED }, (_, i) => Math.floor((i * count) / CHECKED));

/** The k-th distance of each checked query. Without queries, that of rows to their own neighbours. */
export function kthDistances({ rows, queries }, metric, k) {
  return checkedQueries((queries ?? rows).rows).map((query) => {
    const values = rowAt(queries ?? rows, query);
    const nearest = new Float64Array(queries ? k : k + 1).fill(Number.POSITIVE_INFINITY);
    for (let row = 0; row < rows.rows; row++) {
      const distance = DISTANCES[metric](values, rowAt(rows, row));
      if (distance >= nearest.at(-1)) continue;
      nearest[nearest.length - 1] = distance;
      nearest.sort();
    }
    return nearest.at(-1);
  });
}
