"""What a pandas and scikit-learn user would write in place of each command."""

import sys

import pandas as pd
from sklearn.preprocessing import StandardScaler

known = pd.read_csv("known.csv")
features = known.select_dtypes("number").columns
scaler = StandardScaler()
points = scaler.fit_transform(known[features])

if sys.argv[1] == "predict":
    from sklearn.neighbors import KNeighborsClassifier

    target = known.columns.difference(features)[0]
    model = KNeighborsClassifier(10, n_jobs=-1).fit(points, known[target])
    new = pd.read_csv("new.csv")
    shares = model.predict_proba(scaler.transform(new[features]))
    new.assign(prediction=model.classes_[shares.argmax(1)], confidence=shares.max(1)).to_csv("out.csv", index=False)
elif sys.argv[1] == "scale":
    known[features] = points
    known.to_csv("out.csv", index=False)
else:
    from scipy.spatial.distance import pdist, squareform

    pd.DataFrame(squareform(pdist(points))).to_csv("out.csv")
