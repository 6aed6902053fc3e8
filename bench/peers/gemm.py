"""Squares a matrix, and prints the best time and a checksum: gemm.py float32|float64 N REPEATS."""

import json
import sys
import timeit

import numpy as np


def main() -> None:
    precision, n, repeats = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    places = np.arange(n * n).reshape(n, n)
    a = (places % 11 - 5).astype(precision)
    c = np.ones_like(a)
    seconds = min(timeit.repeat(lambda: np.matmul(a, a, out=c), number=1, repeat=repeats))
    print(json.dumps({"compute_seconds": seconds, "checksum": int((c.astype(np.int64) * (places % 1009)).sum())}))


if __name__ == "__main__":
    main()
