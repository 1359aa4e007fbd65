"""The peer for choosing k."""


def grid_search(rows, labels):
    from sklearn.model_selection import GridSearchCV
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.preprocessing import StandardScaler

    def run():
        search = GridSearchCV(KNeighborsClassifier(algorithm="brute"), {"n_neighbors": range(1, 31)}, cv=10)
        return search.fit(StandardScaler().fit_transform(rows), labels.ravel().astype(int))

    return run
