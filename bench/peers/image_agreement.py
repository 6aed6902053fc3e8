"""Score label images against people's segmentations: image_agreement.py FOLDER LABELS_FOLDER.

With the first folder alone, print each image's k: the median number of segments that people drew.
"""

import json
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from skimage.io import imread
from sklearn.metrics import mutual_info_score, rand_score


def variation_in_bits(a: NDArray[np.uint8], b: NDArray[np.uint8]) -> float:
    nats = mutual_info_score(a, a) + mutual_info_score(b, b) - 2 * mutual_info_score(a, b)
    return float(nats / np.log(2))


def main() -> None:
    folder = Path(sys.argv[1])
    truths = {
        image.stem: [imread(path).ravel() for path in sorted(folder.glob(f"{image.stem}.truth*.png"))]
        for image in sorted(folder.glob("*.jpg"))
    }
    if len(sys.argv) == 2:
        print(json.dumps({name: int(np.median([len(np.unique(t)) for t in drawn])) for name, drawn in truths.items()}))
        return
    scores = []
    for name, drawn in truths.items():
        labels = imread(Path(sys.argv[2]) / f"{name}.png").ravel()
        scores.append(
            np.mean(
                [(rand_score(t, labels), variation_in_bits(t, labels)) for t in drawn],
                axis=0,
            )
        )
    rand, bits = np.mean(scores, axis=0)
    print(json.dumps({"rand": rand, "bits": bits}))


if __name__ == "__main__":
    main()
