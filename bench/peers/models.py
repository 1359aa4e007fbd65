"""Peers for choosing k, and, run as a script, for `nearkin predict`: models.py TRAIN NEW TARGET K OUTPUT"""

import sys

from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def grid_search(rows, labels):
    from sklearn.model_selection import GridSearchCV

    def run():
        search = GridSearchCV(KNeighborsClassifier(algorithm="brute"), {"n_neighbors": range(1, 31)}, cv=10)
        return search.fit(StandardScaler().fit_transform(rows), labels.ravel().astype(int))

    return run


if __name__ == "__main__":
    import pandas as pd

    train_path, new_path, target, k, output = sys.argv[1:]
    train, new = pd.read_csv(train_path), pd.read_csv(new_path)
    features = [name for name in train if name != target]
    model = make_pipeline(StandardScaler(), KNeighborsClassifier(int(k), n_jobs=-1)).fit(train[features], train[target])
    shares = model.predict_proba(new[features])
    new.assign(prediction=model.classes_[shares.argmax(axis=1)], confidence=shares.max(axis=1)).to_csv(output, index=False)
