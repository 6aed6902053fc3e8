"""circa on Apache Spark: each partition is summarised where it lies, and the summaries merge in a tree."""

from circa_spark._circa import Circa
from circa_spark._results import (
    Counts,
    Distinct,
    Estimate,
    Group,
    Groups,
    Moments,
    Pca,
    Projection,
    Top,
)

__all__ = [
    "Circa",
    "Counts",
    "Distinct",
    "Estimate",
    "Group",
    "Groups",
    "Moments",
    "Pca",
    "Projection",
    "Top",
]
