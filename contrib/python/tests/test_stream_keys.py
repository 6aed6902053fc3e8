"""Keys that differ between the sides of a comparison, are periods, or look like CSV."""

import circa
import pandas as pd


def test_each_side_may_name_its_key() -> None:
    flights = pd.DataFrame({"dest": ["BOS", "BOS", "SJU"], "faa": ["x", "y", "z"]})
    airports = pd.DataFrame({"name": ["Logan", "Kennedy"], "faa": ["BOS", "JFK"]})
    assert circa.compare(flights, airports, "dest", columns_b="faa").intersection.value == 1


def test_a_period_is_a_key() -> None:
    frame = pd.DataFrame({"t": pd.to_datetime(["2026-03-01 23:00", "2026-03-01 01:00"]).tz_localize("Asia/Tokyo")})
    assert circa.distinct(frame, "t:day").distinct.value == 1


def test_a_key_keeps_its_quotes() -> None:
    frame = pd.DataFrame({"org": ['"a,b"', '"a,b"', "a,b"]})
    assert circa.count(frame, "org", keys=['"a,b"']).counts['"a,b"'].value == 2
