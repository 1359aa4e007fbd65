"""scikit-learn's held-out predictions and scores, with the scaler refitted in each fold."""

import numpy as np
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.model_selection import GridSearchCV, KFold, LeaveOneGroupOut, LeaveOneOut, StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def class_scores(actual, predicted):
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(actual, predicted, zero_division=0)
    return {
        "accuracy": metrics.accuracy_score(actual, predicted),
        "interval": list(binomtest(int((actual == predicted).sum()), len(actual)).proportion_ci(method="wilson")),
        "balancedAccuracy": metrics.balanced_accuracy_score(actual, predicted),
        "precision": precision,
        "recall": recall,
        "f1": f1,
        "confusion": metrics.confusion_matrix(actual, predicted),
    }


def value_scores(actual, predicted):
    return {
        "rmse": metrics.root_mean_squared_error(actual, predicted),
        "mae": metrics.mean_absolute_error(actual, predicted),
        "r2": metrics.r2_score(actual, predicted),
    }


def case(task, rows, target, splitter, models, scores):
    splits = list(splitter.split(rows, target))
    folds = np.zeros(len(rows), dtype=int)
    for fold, (_, held_out) in enumerate(splits):
        folds[held_out] = fold
    runs = []
    for options, model in models:
        params = {"gridsearchcv__groups": folds} if isinstance(model, GridSearchCV) else {}
        predicted = cross_val_predict(make_pipeline(StandardScaler(), model), rows, target, cv=splits, params=params)
        runs.append({"options": options, "predicted": predicted, "scores": scores(target, predicted)})
    return {"task": task, "rows": rows, "target": target, "folds": folds, "runs": runs}


def cases(rng):
    labels = rng.choice(4, 90, p=[0.5, 0.3, 0.13, 0.07])
    rows = np.round((rng.normal(size=(90, 3)) + rng.normal(size=(4, 3))[labels]) * [1, 30, 500], 4)
    values = np.round(np.sin(rows[:, 0]) + rows[:, 1] / 30 + rng.normal(size=90), 4)
    settings = [{"k": 1}, {"k": 4}, {"k": 7, "weights": "distance"}, {"k": 6, "metric": "manhattan"}]

    def fixed(kind):
        return [(s, kind(s["k"], weights=s.get("weights", "uniform"), metric=s.get("metric", "euclidean"))) for s in settings]

    grid = {"n_neighbors": range(1, 31), "weights": ["uniform", "distance"]}
    searched = GridSearchCV(KNeighborsRegressor(), grid, cv=LeaveOneOut(), scoring="neg_mean_squared_error")
    stratified = StratifiedKFold(3, shuffle=True, random_state=0)
    yield case("classification", rows, labels, stratified, fixed(KNeighborsClassifier), class_scores)
    by_group = GridSearchCV(KNeighborsRegressor(), grid, cv=LeaveOneGroupOut(), scoring="neg_mean_squared_error")
    regressors = [*fixed(KNeighborsRegressor), ({}, by_group)]
    splitter = KFold(3, shuffle=True, random_state=0)
    by_row = cross_val_predict(make_pipeline(StandardScaler(), searched), rows, values, cv=splitter)
    yield {**case("regression", rows, values, splitter, regressors, value_scores), "chosenByRow": by_row}
