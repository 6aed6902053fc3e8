"""Score vertex labels on the vertices whose true label is known: graph_agreement.py LABELS TRUTH."""

import json
import re
import sys
from pathlib import Path

from sklearn.metrics import adjusted_rand_score


def read_labels(path: str) -> dict[str, str]:
    text = Path(path).read_text()
    if path.endswith(".gml"):
        return dict(re.findall(r"\bid (\d+)\s+label .*\s+(?:gt|value) (.*)", text))
    return dict(re.findall(r"^(\d+)[, ](-?\d+)", text, re.MULTILINE))


def main() -> None:
    labels, truth = map(read_labels, sys.argv[1:])
    known = [vertex for vertex in labels if vertex in truth]
    if 2 * len(known) < len(labels):
        sys.exit("most vertices have no true label")
    print(json.dumps({"ari": adjusted_rand_score([truth[v] for v in known], [labels[v] for v in known])}))


if __name__ == "__main__":
    main()
