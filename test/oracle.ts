// The slow twin: each metric as its textbook formula, and search as a sort of every distance.
import geographiclib from "geographiclib-geodesic";

const sum = (values) => values.reduce((total, value) => total + value, 0);
const zip = (a, b, term) => Array.from(a, (x, i) => term(x, b[i], i));
const ratio = (top, bottom) => (top === 0 ? 0 : top / bottom);
const radians = (degrees) => (degrees * Math.PI) / 180;

function minkowski(a, b, p, weights) {
  const gaps = zip(a, b, (x, y) => Math.abs(x - y));
  if (p === Number.POSITIVE_INFINITY) return Math.max(0, ...gaps.filter((_, i) => weights?.[i] !== 0));
  const total = sum(gaps.map((gap, i) => (weights?.[i] ?? 1) * (p === 2 ? gap * gap : gap ** p)));
  if (p === 1) return total;
  if (total > 1e-280 && total < 1e280) return p === 2 ? Math.sqrt(total) : total ** (1 / p);
  const scaled = gaps.map((gap, i) => gap * (weights?.[i] ?? 1) ** (1 / p));
  const largest = Math.max(...scaled);
  return largest && largest * sum(scaled.map((gap) => (gap / largest) ** p)) ** (1 / p);
}

function cosine(a, b) {
  const dot = (x, y) => sum(zip(x, y, (u, v) => u * v));
  return 1 - dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

const centred = (row) => Array.from(row, (value) => value - sum(row) / row.length);
const shares = (row) => Array.from(row, (value) => value / sum(row));

function presence(formula) {
  return (a, b) => {
    const count = (inA, inB) => sum(zip(a, b, (x, y) => Number((x !== 0) === inA && (y !== 0) === inB)));
    const [both, onlyA, onlyB, neither] = [
      count(true, true),
      count(true, false),
      count(false, true),
      count(false, false),
    ];
    return formula({ both, onlyA, onlyB, neither, differ: onlyA + onlyB, all: a.length });
  };
}

const present = (a, b) => [...a.keys()].filter((i) => !Number.isNaN(a[i] + b[i]));

const FORMULAS = {
  euclidean: (a, b, { weights }) => minkowski(a, b, 2, weights),
  manhattan: (a, b, { weights }) => minkowski(a, b, 1, weights),
  cityblock: (a, b, { weights }) => minkowski(a, b, 1, weights),
  chebyshev: (a, b, { weights }) => minkowski(a, b, Number.POSITIVE_INFINITY, weights),
  minkowski: (a, b, { p, weights }) => minkowski(a, b, p, weights),
  sqeuclidean: (a, b, { weights }) => sum(zip(a, b, (x, y, i) => (weights?.[i] ?? 1) * ((x - y) * (x - y)))),
  seuclidean: (a, b, { variances }) => Math.sqrt(sum(zip(a, b, (x, y, i) => (x - y) ** 2 / variances[i]))),
  mahalanobis: (a, b, { covariance }) => {
    const gaps = zip(a, b, (x, y) => x - y);
    const system = covariance.map((row, i) => [...row, gaps[i]]);
    for (const [i, pivot] of system.entries()) {
      for (const row of system.filter((other) => other !== pivot)) {
        const factor = row[i] / pivot[i];
        for (const j of row.keys()) row[j] -= factor * pivot[j];
      }
    }
    return Math.sqrt(sum(system.map((row, i) => (gaps[i] * row.at(-1)) / row[i])));
  },
  cosine,
  correlation: (a, b) => cosine(centred(a), centred(b)),
  canberra: (a, b) => sum(zip(a, b, (x, y) => ratio(Math.abs(x - y), Math.abs(x) + Math.abs(y)))),
  braycurtis: (a, b) => ratio(minkowski(a, b, 1), sum(zip(a, b, (x, y) => Math.abs(x + y)))),
  jensenshannon: (a, b) => {
    const part = (x, y) => x && x * Math.log((2 * x) / (x + y));
    return Math.sqrt(Math.max(0, sum(zip(shares(a), shares(b), (x, y) => part(x, y) + part(y, x))) / 2));
  },
  hamming: (a, b) => sum(zip(a, b, (x, y) => Number(x !== y))) / a.length,
  matching: presence(({ differ, all }) => differ / all),
  jaccard: presence(({ both, differ }) => ratio(differ, both + differ)),
  dice: presence(({ both, differ }) => ratio(differ, 2 * both + differ)),
  sokalsneath: presence(({ both, differ }) => ratio(2 * differ, both + 2 * differ)),
  rogerstanimoto: presence(({ both, neither, differ }) => (2 * differ) / (both + neither + 2 * differ)),
  russellrao: presence(({ both, all }) => (all - both) / all),
  yule: presence(({ both, neither, onlyA, onlyB }) => ratio(2 * onlyA * onlyB, both * neither + onlyA * onlyB)),
  nan_euclidean: (a, b) => {
    const shared = present(a, b);
    if (shared.length === 0) return Number.POSITIVE_INFINITY;
    return Math.sqrt((sum(shared.map((i) => (a[i] - b[i]) * (a[i] - b[i]))) / shared.length) * a.length);
  },
  gower: (a, b, { ranges, categorical = [] }) => {
    const terms = present(a, b).map((i) =>
      categorical.includes(i) ? Number(a[i] !== b[i]) : Math.abs(a[i] - b[i]) / ranges[i],
    );
    return terms.length === 0 ? 1 : sum(terms) / terms.length;
  },
  haversine: (a, b) => {
    const [from, to, apart] = [a[0], b[0], b[1] - a[1]].map(radians);
    const { sin, cos } = Math;
    const across = Math.hypot(cos(to) * sin(apart), cos(from) * sin(to) - sin(from) * cos(to) * cos(apart));
    return 6371 * Math.atan2(across, sin(from) * sin(to) + cos(from) * cos(to) * cos(apart));
  },
  geodesic: (a, b) => geographiclib.Geodesic.WGS84.Inverse(a[0], a[1], b[0], b[1]).s12 / 1000,
};

export function naiveDistance(a, b, metric = "euclidean") {
  if (typeof metric === "function") return metric(a, b);
  const spec = typeof metric === "string" ? { name: metric } : metric;
  return FORMULAS[spec.name](a, b, spec);
}

/** Every row as [distance, row], in order. */
export function ranked(distances, isAllowed = (_row) => true) {
  return Array.from(distances, (distance, row) => [distance, row])
    .filter(([, row]) => isAllowed(row))
    .sort((a, b) => a[0] - b[0] || a[1] - b[1]);
}

export function naiveRanking(rows, query, metric, isAllowed) {
  return ranked(
    rows.map((row) => naiveDistance(query, row, metric)),
    isAllowed,
  );
}

/** One query's part of a result, as [distance, row]. */
export function entriesOf({ k, offsets, indices, distances }, query) {
  const [start, end] = offsets ? [offsets[query], offsets[query + 1]] : [query * k, (query + 1) * k];
  return Array.from(indices.subarray(start, end), (row, i) => [distances[start + i], row]);
}
