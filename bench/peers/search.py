"""Peers for k = 10 search. Each answers with the 10th distance of the checked queries."""

import os

import numpy as np

K = 10
CHECKED = 40
THREADS = int(os.environ.get("OMP_NUM_THREADS", -1))


def last(convert=lambda distances: distances):
    return lambda found: convert(found[np.arange(CHECKED) * len(found) // CHECKED, -1].astype(float))


def asked(rows, queries):
    """Without queries each row finds itself too, so it needs one more."""
    return (rows, K + 1) if queries is None else (queries, K)


def ckdtree(rows, queries=None):
    from scipy.spatial import cKDTree

    queries, k = asked(rows, queries)
    return lambda: cKDTree(rows, balanced_tree=False, compact_nodes=False).query(queries, k, workers=THREADS)[0], last()


def pykdtree(rows, queries=None):
    from pykdtree.kdtree import KDTree

    queries, k = asked(rows, queries)
    return lambda: KDTree(rows).query(queries, k)[0], last()


def sklearn(metric, convert=lambda values: values):
    def peer(rows, queries=None):
        from sklearn.neighbors import NearestNeighbors

        queries, k = asked(rows, queries)
        rows, queries = convert(rows), convert(queries)
        model = NearestNeighbors(n_neighbors=k, metric=metric, algorithm="brute", n_jobs=-1)
        return lambda: model.fit(rows).kneighbors(queries)[0], last()

    return peer


sklearn_euclidean = sklearn("euclidean")
sklearn_manhattan = sklearn("manhattan")
sklearn_jaccard = sklearn("jaccard", lambda values: values != 0)


def faiss_flat(metric, convert, normalise=False):
    def peer(rows, queries=None):
        import faiss

        queries, k = asked(rows, queries)
        rows, queries = rows.astype("float32"), queries.astype("float32")

        def run():
            if normalise:
                faiss.normalize_L2(rows)
                faiss.normalize_L2(queries)
            index = faiss.IndexFlat(rows.shape[1], getattr(faiss, metric))
            index.add(rows)
            return index.search(queries, k)[0]

        return run, last(convert)

    return peer


faiss_euclidean = faiss_flat("METRIC_L2", np.sqrt)
faiss_manhattan = faiss_flat("METRIC_L1", lambda distances: distances)
faiss_cosine = faiss_flat("METRIC_INNER_PRODUCT", lambda similarities: 1 - similarities, normalise=True)


def faiss_binary(rows, queries):
    import faiss

    columns = rows.shape[1]

    def run():
        index = faiss.IndexBinaryFlat(columns)
        index.add(np.packbits(rows != 0, axis=1))
        return index.search(np.packbits(queries != 0, axis=1), K)[0]

    return run, last(lambda bits: bits / columns)


def astropy_match(rows, queries):
    from astropy.coordinates import SkyCoord

    def run():
        catalogue, sources = (SkyCoord(part[:, 1], part[:, 0], unit="deg") for part in (rows, queries))
        return sources.match_to_catalog_sky(catalogue)[1].deg[:, None]

    return run, last()


def ckdtree_match(rows, queries):
    from scipy.spatial import cKDTree

    def vectors(part):
        dec, ra = np.radians(part).T
        return np.column_stack([np.cos(dec) * np.cos(ra), np.cos(dec) * np.sin(ra), np.sin(dec)])

    def run():
        tree = cKDTree(vectors(rows), balanced_tree=False, compact_nodes=False)
        return np.degrees(2 * np.arcsin(tree.query(vectors(queries), workers=-1)[0] / 2))[:, None]

    return run, last()


def scipy_pdist(rows):
    from scipy.spatial.distance import pdist

    return lambda: pdist(rows), lambda found: found[len(rows) - 1 :][:CHECKED]


def one_by_one(make_search):
    def peer(rows, queries):
        def run():
            search = make_search(rows)
            return [search(query) for query in queries]

        return run, lambda found: last()(np.array(found).reshape(len(queries), K))

    return peer


def ckdtree_single(rows, queries):
    from scipy.spatial import cKDTree

    def make_search(rows):
        tree = cKDTree(rows, balanced_tree=False, compact_nodes=False)
        return lambda query: tree.query(query, K)[0]

    return one_by_one(make_search)(rows, queries)


def sklearn_single(rows, queries):
    from sklearn.neighbors import KDTree

    def make_search(rows):
        tree = KDTree(rows)
        return lambda query: tree.query(query[None], K)[0]

    return one_by_one(make_search)(rows, queries)
