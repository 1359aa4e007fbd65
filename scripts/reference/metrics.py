"""Every metric: `within` is the pdist of `rows`, and `between` the cdist from `queries` to `rows`."""

import numpy as np
from astropy import units
from astropy.coordinates import angular_separation
from geographiclib.geodesic import Geodesic
from scipy.spatial.distance import cdist, pdist
from sklearn.metrics.pairwise import nan_euclidean_distances

ROWS, QUERIES = 5, 2


def case(metric, data, measure, settled=None, **settings):
    """`settled` is the metric with what it estimates from `rows` written out."""
    rows, queries = data[:ROWS], data[ROWS:]
    return {
        "metric": metric,
        "settled": settled or metric,
        "rows": rows,
        "queries": queries,
        "within": pdist(rows, measure, **settings),
        "between": cdist(queries, rows, measure, **settings).ravel(),
    }


def numeric(random, columns):
    data = np.round(random.normal(1, 2, (ROWS + QUERIES, columns)) * random.uniform(0.2, 5, columns), 3)
    weights = np.round(random.uniform(0.1, 3, columns), 2)
    weights[1] = 0
    for name in ["euclidean", "sqeuclidean", "manhattan", "cityblock", "chebyshev"]:
        theirs = name.replace("manhattan", "cityblock")
        yield case(name, data, theirs)
        yield case({"name": name, "weights": weights}, data, theirs, w=weights)
    for p in [0.5, 1, 1.5, 2, 3, np.inf]:
        yield case({"name": "minkowski", "p": p}, data, "minkowski", p=p)
        yield case({"name": "minkowski", "p": p, "weights": weights}, data, "minkowski", p=p, w=weights)
    for name in ["cosine", "correlation", "canberra", "braycurtis"]:
        yield case(name, data, name)

    variances = data[:ROWS].var(axis=0, ddof=1)
    yield case("seuclidean", data, "seuclidean", {"name": "seuclidean", "variances": variances}, V=variances)
    yield case({"name": "seuclidean", "variances": weights + 1}, data, "seuclidean", V=weights + 1)
    # With more columns than rows the covariance is singular, and the queries lie outside the rows' span.
    covariance = np.cov(data[:ROWS].T)
    inverse = np.linalg.pinv(covariance, rcond=1e-12)
    yield case("mahalanobis", data, "mahalanobis", {"name": "mahalanobis", "covariance": covariance}, VI=inverse)
    given = np.round(covariance + np.eye(columns), 2)
    yield case({"name": "mahalanobis", "covariance": given}, data, "mahalanobis", VI=np.linalg.inv(given))


def counts(random, columns):
    data = random.poisson(1.2, (ROWS + QUERIES, columns))
    for name in ["canberra", "braycurtis", "jensenshannon", "hamming"]:
        yield case(name, data, name)


def binary(random, columns):
    data = random.random((ROWS + QUERIES, columns)) < 0.45
    for name in ["matching", "jaccard", "dice", "rogerstanimoto", "russellrao", "sokalsneath", "yule"]:
        bits = case(name, data, name.replace("matching", "hamming"))
        yield bits | {key: bits[key].astype(int) for key in ["rows", "queries"]}


def gower(ranges, weights, categorical):
    """Gower's 1971 formula, which none of the libraries has."""

    def measure(a, b):
        terms = np.abs(a - b) / ranges
        terms[categorical] = np.sign(terms[categorical])
        shared = ~np.isnan(terms)
        return np.average(terms[shared], weights=weights[shared])

    return measure


def gaps(random):
    data = np.round(random.normal(0, 3, (ROWS + QUERIES, 6)), 2)
    categorical = [1, 4]
    data[:, categorical] = np.transpose([[0, 1, 2, 0, 1, 2, 1], [2, 0, 1, 1, 0, 1, 0]])
    data[ROWS:] = np.clip(data[ROWS:], data[1:3].min(axis=0), data[1:3].max(axis=0))
    data[[0, 0, 3, 4, 5], [0, 4, 2, 2, 5]] = np.nan
    yield case("nan_euclidean", data, lambda a, b: nan_euclidean_distances([a], [b])[0, 0])

    ranges = np.nanmax(data[:ROWS], axis=0) - np.nanmin(data[:ROWS], axis=0)
    even, uneven = np.ones(6), np.array([1, 2, 0.5, 0, 3, 1])
    yield case("gower", data, gower(ranges, even, []), {"name": "gower", "ranges": ranges})
    mixed = {"name": "gower", "categorical": categorical}
    yield case(mixed, data, gower(ranges, even, categorical), mixed | {"ranges": ranges})
    yield case(mixed | {"ranges": 2 * ranges, "weights": uneven}, data, gower(2 * ranges, uneven, categorical))


def positions():
    data = np.array([[8, 20], [-8, -160], [90, 77], [-0.5, 179.5], [7.86795, 80.99456], [7.872174, 80.97454], [1, -179]])
    arc = lambda a, b: angular_separation(*np.radians([a[1], a[0], b[1], b[0]]))
    per_km = {"km": 1, "m": 1000, "mi": units.km.to(units.imperial.mile)}
    yield case("haversine", data, lambda a, b: 6371 * arc(a, b))
    yield case({"name": "haversine", "radius": 1737.4}, data, lambda a, b: 1737.4 * arc(a, b))
    for unit in ["deg", "arcmin", "arcsec", "rad"]:
        yield case({"name": "haversine", "unit": unit}, data, lambda a, b: units.rad.to(unit) * arc(a, b))
    ellipsoid = lambda a, b: Geodesic.WGS84.Inverse(*a, *b)["s12"] / 1000
    yield case("geodesic", data, ellipsoid)
    for unit, factor in per_km.items():
        yield case({"name": "haversine", "unit": unit}, data, lambda a, b: 6371 * factor * arc(a, b))
        yield case({"name": "geodesic", "unit": unit}, data, lambda a, b: factor * ellipsoid(a, b))


def cases(random):
    # The widths leave a remainder after whole SIMD vectors and whole words of bits.
    for columns in [3, 9]:
        yield from numeric(random, columns)
    yield from counts(random, 11)
    for columns in [12, 131]:
        yield from binary(random, columns)
    yield from gaps(random)
    yield from positions()
