"""Cluster an edge list of integer names: graph_cluster.py sklearn|eigsh EDGES K LABELS."""

import json
import sys
import time

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.sparse.linalg import eigsh


def read_adjacency(path: str) -> sparse.csr_matrix:
    edges = pd.read_csv(path, sep=" ", header=None, dtype=np.int32).to_numpy()
    edges = edges[edges[:, 0] != edges[:, 1]]
    n = int(edges.max()) + 1
    listed = sparse.csr_matrix((np.ones(len(edges)), (edges[:, 0], edges[:, 1])), shape=(n, n))
    adjacency = listed + listed.T
    adjacency.data[:] = 1
    return adjacency


def by_sklearn(adjacency: sparse.csr_matrix, k: int) -> NDArray[np.intp]:
    # Imported here, so that the other method does not pay for it.
    from sklearn.cluster import spectral_clustering

    return np.asarray(
        spectral_clustering(
            adjacency,
            n_clusters=k,
            eigen_solver="lobpcg",
            assign_labels="cluster_qr",
            random_state=0,
        )
    )


def by_eigsh(adjacency: sparse.csr_matrix, k: int) -> NDArray[np.intp]:
    """The largest eigenvectors of the normalised adjacency, to a loose tolerance, and pivoted QR."""
    scale = sparse.diags(np.asarray(adjacency.sum(axis=1)).ravel() ** -0.5)
    start = np.random.default_rng(0).standard_normal(adjacency.shape[0])
    _, vectors = eigsh(scale @ adjacency @ scale, k=k, which="LA", tol=1e-3, v0=start)
    _, pivots = linalg.qr(vectors.T, mode="r", pivoting=True)
    left, _, right = linalg.svd(vectors[pivots[:k]].T)
    return np.asarray(np.abs(vectors @ (left @ right)).argmax(axis=1))


def main() -> None:
    method, edges, k, output = sys.argv[1:]
    adjacency = read_adjacency(edges)
    start = time.perf_counter()
    labels = {"sklearn": by_sklearn, "eigsh": by_eigsh}[method](adjacency, int(k))
    seconds = time.perf_counter() - start
    pd.DataFrame({"cluster": labels}).to_csv(output, index_label="vertex")
    print(json.dumps({"compute_seconds": seconds}))


if __name__ == "__main__":
    main()
