"""The sweep cut by SciPy's lobpcg with pyamg: graph_cut.py GRAPH, a METIS file or a list of numbered edges."""

import json
import sys
import time

import numpy as np
import pyamg
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import lobpcg


def read_metis(path: str) -> sparse.csr_matrix:
    with open(path) as file:
        lines = file.read().splitlines()[1:]
    starts = np.cumsum([0] + [len(line.split()) for line in lines])
    neighbours = np.fromstring(" ".join(lines), dtype=np.int32, sep=" ") - 1
    return sparse.csr_matrix((np.ones(len(neighbours)), neighbours, starts), shape=(len(lines), len(lines)))


def read_edges(path: str) -> sparse.csr_matrix:
    edges = np.loadtxt(path, dtype=np.int32)
    n = int(edges.max()) + 1
    listed = sparse.csr_matrix((np.ones(len(edges)), (edges[:, 0], edges[:, 1])), shape=(n, n))
    return listed + listed.T


def second_eigenpair(adjacency: sparse.csr_matrix, degrees: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
    """One vector, to a residual of 1e-7, which gets these values right to 1e-6 but bounds them far less tightly."""
    n = len(degrees)
    scale = sparse.diags(degrees**-0.5)
    laplacian = sparse.csr_matrix(sparse.identity(n) - scale @ adjacency @ scale)
    null = np.sqrt(degrees / degrees.sum())[:, None]
    np.random.seed(0)
    hierarchy = pyamg.smoothed_aggregation_solver(laplacian, B=null)
    start = np.random.default_rng(0).standard_normal((n, 1))
    values, vectors = lobpcg(
        laplacian, start, M=hierarchy.aspreconditioner(), Y=null, largest=False, tol=1e-7, maxiter=500
    )
    return float(values[0]), scale @ vectors[:, 0]


def sweep(adjacency: sparse.csr_matrix, degrees: NDArray[np.float64], vector: NDArray[np.float64]) -> float:
    order = np.argsort(vector)
    rank = np.empty_like(order)
    rank[order] = np.arange(len(order))
    edges = adjacency.tocoo()
    change = np.bincount(rank[edges.row], weights=edges.data * np.sign(rank[edges.col] - rank[edges.row]))
    volume = np.cumsum(degrees[order])[:-1]
    return float((np.cumsum(change)[:-1] / np.minimum(volume, degrees.sum() - volume)).min())


def main() -> None:
    path = sys.argv[1]
    adjacency = read_metis(path) if path.endswith(".graph") else read_edges(path)
    start = time.perf_counter()
    degrees = np.asarray(adjacency.sum(axis=1)).ravel()
    value, vector = second_eigenpair(adjacency, degrees)
    conductance = sweep(adjacency, degrees, vector)
    print(json.dumps({"lambda2": value, "conductance": conductance, "compute_seconds": time.perf_counter() - start}))


if __name__ == "__main__":
    main()
