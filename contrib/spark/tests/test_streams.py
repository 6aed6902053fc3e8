import subprocess
from collections import Counter
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from circa_spark import Circa
from pyspark.errors import PythonException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F


@pytest.fixture(scope="module")
def events(spark: SparkSession) -> DataFrame:
    """Ten partitions, so two levels of merging. The first two are empty and the third all null."""
    user = """case when id < 60000 then null when id % 50 = 0 then 'two\\nlines, "quoted"'
        when id % 100 = 1 then '' else concat('user-', id % 90001) end"""
    return (
        spark.range(0, 200_000, numPartitions=10)
        .where("id >= 40000")
        .selectExpr(
            "id",
            f"{user} as user",
            "if(id % 7 = 0, null, id % 3) as team",
            "if(id < 150000, 1, -1) as change",
        )
    )


@pytest.fixture(scope="module")
def whole(events: DataFrame, tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("events") / "events.parquet"
    pq.write_table(events.toArrow(), path)
    return path


def one_process(binary: Path, data: Path, *args: str) -> bytes:
    saved = data.with_suffix(".circa")
    subprocess.run([binary, *args, data, "-c", "user", "--save", saved], check=True)
    return saved.read_bytes()


def true_counts(data: Path, weighted: bool = False) -> Counter[str]:
    counts: Counter[str] = Counter()
    for row in pq.read_table(data).to_pylist():
        if row["user"]:
            counts[row["user"]] += row["change"] if weighted else 1
    return counts


def test_distinct_equals_one_process(circa: Circa, events: DataFrame, binary: Path, whole: Path) -> None:
    got, truth = circa.distinct(events, "user"), true_counts(whole)
    assert got.summary == one_process(binary, whole, "distinct")
    assert len(truth) in got.distinct and got.distinct.basis == "probability"
    assert (got.items, got.empty) == (truth.total(), 160_000 - truth.total())


def test_groups_equal_one_process(circa: Circa, events: DataFrame, binary: Path, whole: Path) -> None:
    got = circa.distinct_by(events.coalesce(3), "user", by="team")
    assert got.summary == one_process(binary, whole, "distinct", "--by", "team")
    assert set(got.groups) == {"", "0", "1", "2"}


def test_count_equals_one_process(circa: Circa, events: DataFrame, binary: Path, whole: Path) -> None:
    truth = true_counts(whole)
    keys = ['two\nlines, "quoted"', "user-7", "nobody"]
    got = circa.count(events.coalesce(3), "user", keys)
    assert got.summary == one_process(binary, whole, "count")
    assert [truth[key] in got.counts[key] for key in keys] == [True] * 3


def test_moments_with_deletions_equal_one_process(circa: Circa, events: DataFrame, binary: Path, whole: Path) -> None:
    got = circa.moments(events.coalesce(3), "user", weight="change")
    assert got.summary == one_process(binary, whole, "moments", "--weight", "change")
    assert sum(n * n for n in true_counts(whole, weighted=True).values()) in got.f2


def test_top_has_true_bounds(circa: Circa, events: DataFrame, whole: Path) -> None:
    (leader, most), (_, second) = true_counts(whole).most_common(2)
    got = circa.top(events.coalesce(3), "user", k=1)
    assert list(got.top) == [leader] and most in got.top[leader]
    assert second <= got.unlisted_max < most


def test_no_rows(circa: Circa, events: DataFrame) -> None:
    got = circa.distinct(events.limit(0), "user")
    assert (got.distinct.high, got.distinct.basis, got.items) == (0, "exact", 0)


def test_a_failing_child_fails_the_job_with_its_message(circa: Circa, spark: SparkSession) -> None:
    words = spark.range(0, 1, numPartitions=1).selectExpr("'seven' as n")
    with pytest.raises(PythonException, match='the key "seven" is not an integer'):
        circa.distinct(words, "n", key_type="int")


def test_a_retried_task_is_not_counted_twice(spark: SparkSession, binary: Path, tmp_path: Path) -> None:
    # It does its work and then fails, once for a partition and once for a merge.
    flaky = tmp_path / "flaky-circa"
    flaky.write_text(f'#!/bin/sh\n"{binary}" "$@" || exit\n! mkdir "{tmp_path}/failed-$1" 2>/dev/null\n')
    flaky.chmod(0o755)
    got = Circa(spark, flaky).count(spark.range(0, 1000, numPartitions=2), "id", [5])
    assert (got.f1, got.counts["5"].value) == (1000, 1)
    assert (tmp_path / "failed-count").exists() and (tmp_path / "failed-merge").exists()


@pytest.mark.parametrize("key", ["id", "concat('ké\\n', id)"])
def test_theta_sketches_go_both_ways(circa: Circa, spark: SparkSession, key: str) -> None:
    def keys(start: int, end: int) -> DataFrame:
        rows = spark.range(start, end, numPartitions=1)
        return rows.selectExpr(f"{key} as key", "id % 11 as part")

    ours = F.lit(circa.theta_sketch(keys(0, 1000), "key"))
    theirs = F.theta_sketch_agg("key")
    sizes = keys(700, 1500).agg(
        F.theta_sketch_estimate(F.theta_union(theirs, ours)),
        F.theta_sketch_estimate(F.theta_intersection(theirs, ours)),
    )
    assert tuple(sizes.collect()[0]) == (1500, 300)

    # Large enough to be samples, which the union with ours must not count twice.
    sketches = keys(0, 100_000).groupBy("part").agg(theirs.alias("sketch"))
    alone = circa.union_of_sketches(sketches, "sketch")
    assert 100_000 in alone.distinct and alone.items is None
    both = sketches.select("sketch").union(spark.range(0, 1, 1, 1).select(ours))
    assert circa.union_of_sketches(both, "sketch").distinct == alone.distinct
