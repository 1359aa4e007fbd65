"""Peers for choosing k, predicting, scoring and saving."""

import pickle

from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def classes(labels):
    return labels.ravel().astype(int)


def pipeline(k=10, jobs=-1):
    return make_pipeline(StandardScaler(), KNeighborsClassifier(k, n_jobs=jobs))


def grid_search(rows, labels):
    def run():
        search = GridSearchCV(KNeighborsClassifier(algorithm="brute"), {"n_neighbors": range(1, 31)}, cv=10)
        return search.fit(StandardScaler().fit_transform(rows), classes(labels))

    return run


def predict_by(k):
    return lambda rows, queries, labels: (
        lambda: pipeline(k).fit(rows, classes(labels)).predict(queries),
        lambda found: found[:100],
    )


predict_by_10 = predict_by(10)
predict_by_1000 = predict_by(1000)


def predict_singly(rows, queries, labels):
    def run():
        model = pipeline(jobs=1).fit(rows, classes(labels))
        return [model.predict(query[None])[0] for query in queries]

    return run, lambda found: found


def cross_validate(rows, labels):
    return lambda: cross_val_predict(pipeline(jobs=1), rows, classes(labels), cv=10, n_jobs=-1)


def round_trip(rows, queries, labels):
    def run():
        return pickle.loads(pickle.dumps(pipeline().fit(rows, classes(labels)))).predict(queries)

    return run, lambda found: found
