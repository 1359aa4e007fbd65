"""What a pandas and scikit-learn user would write in place of each command."""

import sys

import numpy as np
import pandas as pd

known = pd.read_csv("known.csv")
features = known.select_dtypes("number").columns


def scaled(table):
    return ((table[features] - known[features].mean()) / known[features].std(ddof=0)).to_numpy()


def write(table):
    table.to_csv("out.csv", index=False)


def write_listing(rows, distances):
    query, rank = np.divmod(np.arange(rows.size), rows.size // len(rows))
    write(pd.DataFrame({"query": query, "rank": rank, "neighbor": rows.ravel(), "distance": distances.ravel()}))


def classifier():
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    return make_pipeline(StandardScaler(), KNeighborsClassifier(10, n_jobs=-1))


def held_out():
    from sklearn.model_selection import cross_val_predict

    return cross_val_predict(classifier(), known[features], known.kind, cv=10)


def predict():
    from sklearn.neighbors import KNeighborsClassifier

    target = known.columns.difference(features)[0]
    model = KNeighborsClassifier(10, n_jobs=-1).fit(scaled(known), known[target])
    new = pd.read_csv("new.csv")
    shares = model.predict_proba(scaled(new))
    write(new.assign(prediction=model.classes_[shares.argmax(1)], confidence=shares.max(1)))


def evaluate():
    from sklearn.metrics import classification_report

    print(classification_report(known.kind, held_out()))


def fit():
    import joblib

    joblib.dump(classifier().fit(known[features], known.kind), "out.model")


def inspect():
    print(known.describe(include="all"))


def scale():
    known[features] = scaled(known)
    write(known)


def distances():
    from scipy.spatial.distance import pdist, squareform

    pd.DataFrame(squareform(pdist(scaled(known)))).to_csv("out.csv")


def neighbors():
    from scipy.spatial import cKDTree

    points = scaled(known)
    apart, rows = cKDTree(points).query(points, 6, workers=-1)
    write_listing(rows[:, 1:], apart[:, 1:])


def stream():
    from scipy.spatial import cKDTree

    apart, rows = cKDTree(scaled(known)).query(scaled(pd.read_csv("new.csv")), 5, workers=-1)
    write_listing(rows, apart)


def sky():
    from astropy.coordinates import SkyCoord

    catalogue, sources = (SkyCoord(table.ra, table.dec, unit="deg") for table in (known, pd.read_csv("new.csv")))
    rows, apart, _ = sources.match_to_catalog_sky(catalogue)
    write_listing(rows, apart.deg)


def outliers():
    from sklearn.neighbors import LocalOutlierFactor

    write(known.assign(score=-LocalOutlierFactor(20, n_jobs=-1).fit(scaled(known)).negative_outlier_factor_))


def impute():
    from sklearn.impute import KNNImputer

    known[features] = KNNImputer().fit_transform(known[features])
    write(known)


def cluster():
    from sklearn.cluster import KMeans

    write(known.assign(cluster=KMeans(8).fit_predict(scaled(known))))


def scatter(plt):
    for kind, rows in known.groupby("kind"):
        plt.plot(rows.a, rows.b, ".", markersize=2, label=kind)
    plt.legend(loc="upper right")


def landscape(plt):
    from sklearn.inspection import DecisionBoundaryDisplay

    plane = known[["a", "b"]]
    DecisionBoundaryDisplay.from_estimator(classifier().fit(plane, known.kind), plane, response_method="predict")
    scatter(plt)


def correlation(plt):
    plt.colorbar(plt.imshow(known[features].corr()))


def confusion(_):
    from sklearn.metrics import ConfusionMatrixDisplay

    ConfusionMatrixDisplay.from_predictions(known.kind, held_out())


def plot(kind):
    import matplotlib.pyplot as plt

    globals()[kind](plt)
    plt.savefig("out.png", dpi=170)


globals()[sys.argv[1]](*sys.argv[2:])
