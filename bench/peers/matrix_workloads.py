"""Writes a matrix workload: matrix_workloads.py fashion|fashion-scaled|tfidf|tfidf-tenth PATH."""

import gzip
import sys

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

FASHION = "/usr/share/datasets/fashion-mnist/train-images-idx3-ubyte.gz"


def fashion(path: str, divisor: int) -> None:
    """Fashion-MNIST's training images, from Debian's dataset-fashion-mnist."""
    with gzip.open(FASHION) as file:
        pixels = np.frombuffer(file.read(), dtype=np.uint8, offset=16)
    np.save(path, pixels.reshape(-1, 784).astype(np.float32) / divisor)


def tfidf(path: str, divisor: int) -> None:
    """Topics and words follow Zipf's law. Half the words are in a common order, half in their topic's own."""
    documents, words, topics, length = 200_000 // divisor, 50_000 // divisor, 200, 61
    random = np.random.default_rng(1)
    zipf = 1 / np.arange(1, words + 1)
    ranks = random.choice(words, size=(documents, length), p=zipf / zipf.sum())
    orders = np.array([random.permutation(words) for _ in range(topics)])
    popularity = zipf[:topics] / zipf[:topics].sum()
    topic = random.choice(topics, size=(documents, 1), p=popularity)
    chosen = np.where(random.random(ranks.shape) < 0.5, ranks, orders[topic, ranks])
    rows = np.repeat(np.arange(documents), length)
    counts = sparse.csr_matrix((np.ones(rows.size), (rows, chosen.ravel())), shape=(documents, words))
    sparse.save_npz(path, TfidfTransformer().fit_transform(counts), compressed=False)


if __name__ == "__main__":
    if sys.argv[1].startswith("tfidf"):
        tfidf(sys.argv[2], {"tfidf": 1, "tfidf-tenth": 10}[sys.argv[1]])
    else:
        fashion(sys.argv[2], {"fashion": 1, "fashion-scaled": 255}[sys.argv[1]])
