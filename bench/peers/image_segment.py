"""Cluster the pixel graph of an image with scikit-learn: image_segment.py IMAGE K LABELS."""

import json
import sys
import time

import numpy as np
from PIL import Image
from sklearn.cluster import spectral_clustering
from sklearn.feature_extraction.image import img_to_graph


def main() -> None:
    path, k, output = sys.argv[1:]
    grey = np.asarray(Image.open(path).convert("L"), dtype=np.float64)
    start = time.perf_counter()
    graph = img_to_graph(grey)
    graph.data = np.exp(-graph.data / graph.data.std()) + 1e-6
    labels = spectral_clustering(
        graph,
        n_clusters=int(k),
        eigen_solver="amg",
        assign_labels="cluster_qr",
        random_state=0,
    )
    seconds = time.perf_counter() - start
    Image.fromarray(labels.reshape(grey.shape).astype(np.uint8)).save(output)
    print(json.dumps({"compute_seconds": seconds}))


if __name__ == "__main__":
    main()
