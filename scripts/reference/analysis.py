"""Outliers, filled gaps, clusters and catalogue matches, from scikit-learn and astropy."""

import astropy.units as u
import numpy as np
from astropy.coordinates import SkyCoord, search_around_sky
from sklearn.cluster import DBSCAN, KMeans
from sklearn.impute import KNNImputer
from sklearn.metrics import silhouette_score
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors
from sklearn.preprocessing import StandardScaler


def blobs(random, rows, columns, count, apart):
    centres = apart * random.normal(size=(count, columns))
    values = centres[random.integers(count, size=rows)] + random.normal(size=(rows, columns))
    return (values * 3.0 ** np.arange(columns)).round(5)


def outliers(random):
    for metric, k in [("euclidean", 20), ("manhattan", 4)]:
        rows, queries = np.split(blobs(random, 70, 3, 3, 3), [60])
        rows[1] = rows[0]
        scaler = StandardScaler().fit(rows)
        scaled, fresh = scaler.transform(rows), scaler.transform(queries)
        settings = {"n_neighbors": k, "metric": metric, "algorithm": "kd_tree"}
        factor = LocalOutlierFactor(novelty=True, **settings).fit(scaled)
        nearest = NearestNeighbors(**settings).fit(scaled)
        yield {
            "kind": "outliers",
            "options": {"metric": metric, "k": k},
            "rows": rows,
            "queries": queries,
            "lof": [-factor.negative_outlier_factor_, -factor.score_samples(fresh)],
            "distance": [nearest.kneighbors()[0][:, -1], nearest.kneighbors(fresh)[0][:, -1]],
        }


def gaps(random):
    for share, k in [(0.1, 5), (0.3, 2)]:
        rows = blobs(random, 50, 5, 3, 2)
        rows[random.random(rows.shape) < share] = np.nan
        rows = rows[~np.isnan(rows).all(axis=1)]
        scaler = StandardScaler().fit(rows)
        imputer = KNNImputer(n_neighbors=k)
        yield {
            "kind": "impute",
            "k": k,
            "rows": rows,
            "none": imputer.fit_transform(rows),
            "standard": scaler.inverse_transform(imputer.fit_transform(scaler.transform(rows))),
        }


def clusters(random):
    rows = blobs(random, 150, 3, 4, 5)
    scaled = StandardScaler().fit_transform(rows)
    labels = KMeans(4, n_init=50, tol=0, random_state=0).fit_predict(scaled)
    yield {"kind": "kmeans", "rows": rows, "labels": labels, "silhouette": silhouette_score(scaled, labels)}
    for radius, least in [(0.2, 4), (0.45, 15)]:
        rows = blobs(random, 200, 2, 4, 4)
        model = DBSCAN(radius, min_samples=least).fit(StandardScaler().fit_transform(rows))
        yield {
            "kind": "dbscan",
            "options": {"radius": radius, "minRows": least},
            "rows": rows,
            "labels": model.labels_,
            "cores": model.core_sample_indices_,
        }


def matches(random):
    """Two fields: one across 0h, and one round the south pole."""
    ra = np.concatenate([random.uniform(-0.05, 0.05, 40) % 360, random.uniform(0, 360, 40)])
    dec = np.concatenate([random.uniform(-0.05, 0.05, 40), random.uniform(-90, -89.95, 40)])
    both = SkyCoord(ra, dec, unit="deg")
    catalogue = [
        {"RA": point.ra.to_string(u.hour, sep=":", precision=5), "Dec": point.dec.to_string(sep=":", precision=4)}
        for point in both[::2]
    ]
    known = SkyCoord([row["RA"] for row in catalogue], [row["Dec"] for row in catalogue], unit=(u.hourangle, u.deg))
    sources = both[1::2]
    nearest, separations, _ = sources.match_to_catalog_sky(known)
    yield {
        "kind": "sky",
        "catalogue": catalogue,
        "sources": [{"RAJ2000": point.ra.deg, "DEJ2000": point.dec.deg} for point in sources],
        "nearest": nearest,
        "arcsec": separations.arcsec,
        "within40arcsec": sorted(zip(*search_around_sky(sources, known, 40 * u.arcsec)[:2])),
    }


def cases(random):
    return [case for make in (outliers, gaps, clusters, matches) for case in make(random)]
