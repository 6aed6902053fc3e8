"""Cluster rows with scikit-learn: points_cluster.py arpack|amg POINTS K LABELS. A CSV file's last column is left out."""

import json
import sys
import time

import numpy as np
from sklearn.cluster import SpectralClustering


def main() -> None:
    solver, path, k, output = sys.argv[1:]
    points = np.load(path) if path.endswith(".npy") else np.loadtxt(path, delimiter=",")[:, :-1]
    start = time.perf_counter()
    model = SpectralClustering(
        int(k),
        affinity="nearest_neighbors",
        eigen_solver=solver,
        n_jobs=-1,
        random_state=0,
    )
    labels = model.fit_predict(points)
    seconds = time.perf_counter() - start
    np.savetxt(
        output,
        np.c_[np.arange(len(labels)), labels],
        fmt="%d",
        delimiter=",",
        header="row,cluster",
        comments="",
    )
    print(json.dumps({"compute_seconds": seconds}))


if __name__ == "__main__":
    main()
