"""Peers for fitting a scaler and transforming the same rows. Each answers with the last row."""

from sklearn.decomposition import PCA
from sklearn.preprocessing import RobustScaler, StandardScaler


def scaling(scaler):
    return lambda rows: (lambda: scaler.fit_transform(rows), lambda scaled: scaled[-1])


standard = scaling(StandardScaler())
robust = scaling(RobustScaler())
pca = scaling(PCA(whiten=True, svd_solver="covariance_eigh"))
