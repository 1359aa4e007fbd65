"""Every scaler, fitted on `rows` and applied to `rows` and then `queries`."""

import mpmath
import numpy as np
from scipy.linalg import cholesky
from sklearn.decomposition import PCA
from sklearn.preprocessing import MinMaxScaler, RobustScaler, StandardScaler, minmax_scale


def components(square):
    """The eigenvalues above 0, descending, and their vectors as rows, each with its largest entry positive."""
    values, vectors = np.linalg.eigh(square)
    kept = np.flatnonzero(values > 1e-12 * values[-1])[::-1]
    return values[kept], np.array([v * np.sign(v[np.abs(v).argmax()]) for v in vectors.T[kept]])


def whitenings(rows):
    """The five matrices of Kessy, Lewin and Strimmer, "Optimal whitening and decorrelation"."""
    covariance = np.cov(rows.T)
    matrices = {}
    for suffix, square, units in [("", covariance, 1), ("-cor", np.corrcoef(rows.T), rows.std(axis=0, ddof=1))]:
        values, vectors = components(square)
        pca = vectors / np.sqrt(values)[:, None] / units
        matrices["pca" + suffix] = np.pad(pca, [(0, len(square) - len(values)), (0, 0)])
        matrices["zca" + suffix] = vectors.T @ pca
    if len(values) == len(covariance):
        matrices["cholesky"] = cholesky(np.linalg.inv(covariance), lower=True).T
    return matrices


def precise_zca(rows):
    """In 100 digits, for columns whose sizes differ too much for NumPy's eigenvectors."""
    with mpmath.workdps(100):
        centred = mpmath.matrix((rows - rows.mean(axis=0)).tolist())
        values, vectors = mpmath.eigsy(centred.T * centred / (len(rows) - 1))
        matrix = vectors * mpmath.diag([1 / mpmath.sqrt(value) for value in values]) * vectors.T
        return np.array(matrix.tolist(), dtype=float)


def case(name, rows, queries, matrices):
    both = np.vstack([rows, queries])
    scaled = {method: (both - rows.mean(axis=0)) @ matrix.T for method, matrix in matrices.items()}
    for method, scaler in [("standard", StandardScaler), ("minmax", MinMaxScaler), ("robust", RobustScaler)]:
        scaled[method] = scaler().fit(rows).transform(both)
    return {
        "name": name,
        "rows": rows,
        "queries": queries,
        "scaled": scaled,
        "covariance": np.cov(rows.T),
        "correlation": np.corrcoef(rows.T),
        "minmaxRows": minmax_scale(rows, axis=1),
    }


def cases(random):
    def draw(rows, columns):
        mixed = random.normal(size=(rows + 2, columns)) @ random.normal(size=(columns, columns))
        return np.round(mixed * random.uniform(0.5, 20, columns) + random.normal(0, 30, columns), 2)

    tall = draw(12, 4)
    full = case("full rank", tall[:-2], tall[-2:], whitenings(tall[:-2]))
    full["scaled"]["pca"] = PCA(whiten=True, svd_solver="full").fit(tall[:-2]).transform(tall)
    yield full

    singular = draw(9, 4)
    singular[:-2, 2] = singular[:-2, 0] - 3 * singular[:-2, 1]
    for name, data in [("a dependent column", singular), ("more columns than rows", draw(4, 7))]:
        yield case(name, data[:-2], data[-2:], whitenings(data[:-2]))

    graded = draw(10, 5) * [1e-9, 1e12, 1, 3e-9, 1e5]
    yield case("columns of very different size", graded[:-2], graded[-2:], {"zca": precise_zca(graded[:-2])})
