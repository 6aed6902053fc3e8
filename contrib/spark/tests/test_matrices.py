import subprocess
from pathlib import Path

import numpy as np
import pytest
from circa_spark import Circa
from numpy.typing import NDArray
from pyspark.sql import DataFrame, SparkSession


def column(frame: DataFrame, name: str) -> NDArray[np.float64]:
    rows = frame.select("id", name).toArrow().sort_by("id")
    return np.array(rows[name].to_pylist())


def test_pca_and_apply_match_lapack(circa: Circa, spark: SparkSession) -> None:
    # Partitions of no rows, one row, and more than one batch, all far from the origin.
    frame = (
        spark.range(0, 32_000, numPartitions=4)
        .where("id >= 15999")
        .selectExpr("id", "1e4 + 5 * sin(id) as x", "sin(id) + cos(3 * id) as label")
        .selectExpr("*", "id % 3 as `z, z`")
    )
    names = ["x", "label", "z, z"]
    got = circa.pca(frame, names, k=2)

    table = frame.toArrow().sort_by("id")
    rows = np.column_stack([table[name] for name in names])
    centred = rows - rows.mean(axis=0)
    _, values, vectors = np.linalg.svd(centred, full_matrices=False)
    assert got.rows == len(rows)
    assert all(v in e for v, e in zip(values, got.singular_values, strict=False))
    np.testing.assert_allclose(abs(got.components), abs(vectors[:2]), atol=1e-9)

    scores = column(circa.apply(frame, names[::-1], got.model), "point")
    np.testing.assert_allclose(scores, centred @ got.components.T, atol=1e-8)


@pytest.mark.parametrize("size", [{"eps": 0.4}, {"dims": 100}])
def test_projection_equals_one_process(
    circa: Circa,
    spark: SparkSession,
    binary: Path,
    tmp_path: Path,
    size: dict[str, float],
) -> None:
    frame = spark.range(0, 200, numPartitions=2).selectExpr(
        "id", "transform(sequence(1, 300), j -> sin(id * j * j)) as embedding"
    )
    if "eps" in size:
        got = circa.project(frame, "embedding", eps=size["eps"])
    else:
        got = circa.project(frame, "embedding", k=int(size["dims"]))

    rows, points = column(frame, "embedding"), column(got.frame, "point")
    np.save(tmp_path / "rows.npy", rows)
    flags = [f"--{name}={value}" for name, value in size.items()]
    command = [str(binary), "project", "rows.npy", *flags, "-o", "points.npy"]
    subprocess.run(command, cwd=tmp_path, check=True)
    np.testing.assert_allclose(points, np.load(tmp_path / "points.npy"), atol=1e-10)

    if got.distortion is None:
        assert (got.method, got.dims) == ("hadamard", 100)
    else:
        i, j = np.triu_indices(len(rows), 1)
        before, after = (np.linalg.norm(m[i] - m[j], axis=1) for m in (rows, points))
        assert abs(after / before - 1).max() in got.distortion
        assert 0.39 < got.distortion.high <= 0.4
