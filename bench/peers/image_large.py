"""Enlarge a photograph to 3:2, with a camera's grain: image_large.py SMALL PIXELS LARGE."""

import sys

import numpy as np
from PIL import Image


def main() -> None:
    height = round((int(sys.argv[2]) / 1.5) ** 0.5)
    pixels = np.asarray(
        Image.open(sys.argv[1]).resize((height * 3 // 2, height), Image.Resampling.LANCZOS),
        dtype=np.int16,
    )
    grain = np.random.default_rng(0).integers(-6, 7, pixels.shape, dtype=np.int16)
    Image.fromarray((pixels + grain).clip(0, 255).astype(np.uint8)).save(sys.argv[3], quality=92)


if __name__ == "__main__":
    main()
