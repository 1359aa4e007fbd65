"""The penguin landscape. It answers with the number of grid points of each species."""

import numpy as np


def landscape(birds):
    from sklearn.neighbors import KNeighborsClassifier

    model = KNeighborsClassifier(10).fit(birds[:, :2], birds[:, 2].astype(int))

    def run():
        bill, flipper = np.meshgrid(np.arange(175, 300) / 5, np.arange(850, 1150) / 5)
        return model.predict(np.column_stack([bill.ravel(), flipper.ravel()]))

    return run, np.bincount
