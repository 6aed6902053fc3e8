"""The projection rows: projection.py wide PATH | project INPUT K OUTPUT | distortion INPUT OUTPUT."""

import json
import sys
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray


def wide(path: str) -> None:
    np.save(path, np.random.default_rng(1).standard_normal((20_000, 4096), dtype=np.float32))


def project(path: str, k: str, output: str) -> None:
    from sklearn.random_projection import GaussianRandomProjection

    rows = np.load(path)
    start = time.perf_counter()
    points = GaussianRandomProjection(int(k), random_state=0).fit_transform(rows)
    print(json.dumps({"compute_seconds": time.perf_counter() - start}))
    np.save(output, points)


def distances(path: str) -> NDArray[np.float64]:
    """Those among every tenth row."""
    rows = np.load(path, mmap_mode="r")[::10].astype(np.float64)
    products = rows @ rows.T
    squares = np.diag(products)
    i, j = np.triu_indices(len(rows), 1)
    return np.asarray(np.sqrt(squares[i] + squares[j] - 2 * products[i, j]))


def distortion(before: str, after: str) -> None:
    errors = np.abs(distances(after) / distances(before) - 1)
    print(json.dumps({"mean": errors.mean(), "worst": errors.max()}))


if __name__ == "__main__":
    jobs: dict[str, Callable[..., None]] = {"wide": wide, "project": project, "distortion": distortion}
    jobs[sys.argv[1]](*sys.argv[2:])
