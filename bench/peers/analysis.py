"""SciPy's neighbours, and scikit-learn's outliers, gap filling and clusters, on standardised columns."""

import numpy as np
from scipy.spatial import cKDTree
from sklearn.cluster import DBSCAN, KMeans
from sklearn.impute import KNNImputer
from sklearn.metrics import silhouette_score
from sklearn.neighbors import LocalOutlierFactor
from sklearn.preprocessing import StandardScaler

CHECKED = 200
SILHOUETTE_SAMPLE = 1000


def standardised(rows):
    return StandardScaler().fit_transform(rows)


def neighbors(rows):
    def run():
        scaled = standardised(rows)
        return cKDTree(scaled).query(scaled, 6, workers=-1)

    return run, lambda found: found[0][:, 1:].ravel()[:CHECKED]


def outliers(rows):
    return (
        lambda: LocalOutlierFactor(20, n_jobs=-1).fit(standardised(rows)),
        lambda model: -model.negative_outlier_factor_[:CHECKED],
    )


def impute(rows):
    def run():
        scaler = StandardScaler().fit(rows)
        return scaler.inverse_transform(KNNImputer().fit_transform(scaler.transform(rows)))

    return run, lambda filled: filled[np.isnan(rows)][:CHECKED]


def dbscan(rows, radius):
    return (
        lambda: DBSCAN(radius.item(), n_jobs=-1).fit_predict(standardised(rows)),
        lambda labels: [labels.max() + 1, np.sum(labels < 0)],
    )


def kmeans(k):
    def peer(rows):
        def run():
            scaled = standardised(rows)
            model = KMeans(k, random_state=0).fit(scaled)
            silhouette_score(scaled, model.labels_, sample_size=SILHOUETTE_SAMPLE, random_state=0)
            return model

        return run, lambda model: [model.inertia_ / rows.size]

    return peer


kmeans_8 = kmeans(8)
kmeans_12 = kmeans(12)
kmeans_30 = kmeans(30)
kmeans_500 = kmeans(500)
