"""Prints one data set as JSON, with its splits and how many test rows a grid-searched pipeline gets right."""

import json
import os
import sys

import numpy as np
from sklearn import datasets
from sklearn.model_selection import GridSearchCV, RepeatedStratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

if sys.argv[1] == "letters":
    cells = np.loadtxt(os.environ["NEARKIN_LETTERS"], str, delimiter=",")
    rows, labels = cells[:, 1:].astype(float), np.unique(cells[:, 0], return_inverse=True)[1]
    splits = [(np.arange(16000), np.arange(16000, len(rows)))]
else:
    rows, labels = getattr(datasets, f"load_{sys.argv[1]}")(return_X_y=True)
    splits = list(RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=0).split(rows, labels))

pipeline = Pipeline([("scale", StandardScaler()), ("knn", KNeighborsClassifier(algorithm="brute"))])
search = GridSearchCV(pipeline, {"knn__n_neighbors": range(1, 31), "knn__weights": ["uniform", "distance"]})
right = sum(int((search.fit(rows[train], labels[train]).predict(rows[test]) == labels[test]).sum()) for train, test in splits)
splits = [[part.tolist() for part in split] for split in splits]
print(json.dumps({"rows": rows.tolist(), "labels": labels.tolist(), "splits": splits, "right": right}))
