"""Peers for the width suite. Metrics that are Euclidean after a transform get it, timed, and then a Euclidean search."""

import json
import os

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial import distance as distances

from search import CHECKED, last

SETTINGS = json.loads(os.environ["SETTINGS"])
METRIC, K = SETTINGS["metric"], SETTINGS.get("k", 10)
POWER = {"manhattan": 1, "chebyshev": np.inf}.get(METRIC, SETTINGS.get("p", 2))
FINISH = {"cosine": lambda chord: chord**2 / 2, "haversine": lambda chord: 2 * 6371 * np.arcsin(chord / 2)}


def transformed(rows, queries):
    if METRIC == "cosine":
        return [part / np.linalg.norm(part, axis=1, keepdims=True) for part in (rows, queries)]
    if METRIC == "mahalanobis":
        whitening = np.linalg.cholesky(np.linalg.inv(np.cov(rows.T)))
        return rows @ whitening, queries @ whitening
    if METRIC == "haversine":
        angles = [np.radians(part).T for part in (rows, queries)]
        return [np.column_stack([np.cos(a) * np.cos(b), np.cos(a) * np.sin(b), np.sin(a)]) for a, b in angles]
    return rows, queries


def searching(search):
    finish = FINISH.get(METRIC, lambda found: found)
    return lambda rows, queries: (lambda: search(*transformed(rows, queries)).reshape(-1, K), last(finish))


def threads(rows, queries):
    """Starting them costs more than a small job does."""
    return -1 if len(rows) * len(queries) > 1e5 else 1


def tree(rows):
    return cKDTree(rows, balanced_tree=False, compact_nodes=False)


scipy = searching(lambda rows, queries: tree(rows).query(queries, K, p=POWER, workers=threads(rows, queries))[0])


def scikit(rows, queries):
    from sklearn.neighbors import NearestNeighbors

    model = NearestNeighbors(n_neighbors=K, metric=METRIC, algorithm="brute", n_jobs=threads(rows, queries))
    if METRIC == "jaccard":
        rows, queries = rows != 0, queries != 0
    return lambda: model.fit(rows).kneighbors(queries)[0], last()


def faiss(rows, queries):
    import faiss

    metric = {"manhattan": faiss.METRIC_L1, "braycurtis": faiss.METRIC_BrayCurtis}.get(METRIC, faiss.METRIC_L2)

    def search(rows, queries):
        index = faiss.IndexFlat(rows.shape[1], metric)
        index.add(rows)
        found = index.search(queries, K)[0]
        return np.sqrt(found) if metric == faiss.METRIC_L2 else found

    return searching(search)(rows.astype("float32"), queries.astype("float32"))


def within(rows, queries):
    return lambda: tree(rows).query_ball_point(queries, 1.5, workers=-1), lambda found: sum(map(len, found))


def filtered(rows, queries):
    return scipy(rows[::100], queries)


def sample(values):
    return np.ravel(values)[np.arange(CHECKED) * np.size(values) // CHECKED]


def pdist(rows):
    power = {"p": POWER} if METRIC == "minkowski" else {}
    rows = rows != 0 if METRIC == "jaccard" else rows
    return lambda: distances.pdist(rows, METRIC.replace("manhattan", "cityblock"), **power), sample


def cdist(rows, queries):
    return lambda: distances.cdist(rows, queries), sample


def squareform(rows):
    return lambda: distances.squareform(rows[0]), sample


def distance(rows):
    return lambda: [distances.euclidean(row, rows[0]) for row in rows], sample
