"""Peers for fitting a scaler and transforming the same rows. Each answers with the start of its last row."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.preprocessing import RobustScaler, StandardScaler


def peer(work):
    return lambda rows: (lambda: work(rows), lambda result: result[-1][:100])


def whiten(rows):
    solver = "covariance_eigh" if rows.shape[0] > rows.shape[1] else "full"
    return PCA(whiten=True, svd_solver=solver).fit_transform(rows)


def whiten_by_cholesky(rows):
    centred = rows - rows.mean(axis=0)
    return centred @ np.linalg.cholesky(np.linalg.inv(centred.T @ centred / (len(rows) - 1)))


standard = peer(StandardScaler().fit_transform)
robust = peer(RobustScaler().fit_transform)
pca = peer(whiten)
cholesky = peer(whiten_by_cholesky)
covariance = peer(lambda rows: np.cov(rows, rowvar=False))
