"""What a pandas and scikit-learn user would write in place of each command."""

import sys

import numpy as np
import pandas as pd

job = sys.argv[1]
known = pd.read_csv("known.csv")
features = known.select_dtypes("number").columns


def scaled(table):
    return ((table[features] - known[features].mean()) / known[features].std(ddof=0)).to_numpy()


if job == "predict":
    from sklearn.neighbors import KNeighborsClassifier

    target = known.columns.difference(features)[0]
    model = KNeighborsClassifier(10, n_jobs=-1).fit(scaled(known), known[target])
    new = pd.read_csv("new.csv")
    shares = model.predict_proba(scaled(new))
    new.assign(prediction=model.classes_[shares.argmax(1)], confidence=shares.max(1)).to_csv("out.csv", index=False)
elif job == "scale":
    known[features] = scaled(known)
    known.to_csv("out.csv", index=False)
elif job == "neighbors":
    from scipy.spatial import cKDTree

    points = scaled(known)
    distances, rows = cKDTree(points).query(points, 6, workers=-1)
    query, rank = np.divmod(np.arange(5 * len(points)), 5)
    listing = {"query": query, "rank": rank, "neighbor": rows[:, 1:].ravel(), "distance": distances[:, 1:].ravel()}
    pd.DataFrame(listing).to_csv("out.csv", index=False)
elif job == "plot":
    import matplotlib.pyplot as plt

    for kind, rows in known.groupby("kind"):
        plt.plot(rows.a, rows.b, ".", markersize=2, label=kind)
    plt.legend(loc="upper right")
    plt.savefig("out.png", dpi=170)
else:
    from scipy.spatial.distance import pdist, squareform

    pd.DataFrame(squareform(pdist(scaled(known)))).to_csv("out.csv")
