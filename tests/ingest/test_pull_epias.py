from datetime import date, timedelta

import pandas as pd
import pytest

from schemas.errors import WattloomError
from schemas.settings import Dataset
from tasks.ingest.pull import pull
from tasks.storage.store import open_store

DATASET = Dataset(source="epias:mcp", since=date(2024, 11, 1))


@pytest.fixture
def private(tmp_path):
    return open_store(str(tmp_path))


def test_a_later_pull_asks_for_the_last_week_alone_and_takes_its_revisions(epias, private):
    before = pull("mcp", DATASET, private).table
    hour = before["timestamp"].iloc[-30]
    epias.revise("mcp", hour.to_pydatetime(), 1234.5)
    epias.now += timedelta(days=1)
    asked = len(epias.calls)
    after = pull("mcp", DATASET, private).table
    assert [call.first for call in epias.calls[asked:]] == [date(2025, 4, 3)]
    assert len(after) == len(before) + 24
    assert after.set_index("timestamp")["value"][hour] == 1234.5
    pd.testing.assert_frame_equal(after[:100], before[:100])


def test_a_failed_pull_leaves_the_history_as_it_was(epias, private):
    pull("mcp", DATASET, private)
    stored = {key: private.read(key) for key in private.keys("")}
    epias.now += timedelta(days=100)
    epias.faults.extend([None, *["500"] * 5])
    with pytest.raises(WattloomError):
        pull("mcp", DATASET, private)
    assert {key: private.read(key) for key in private.keys("")} == stored


def test_consumption_is_load_in_kilowatts(epias, private):
    readings = pull("use", Dataset(source="epias:consumption", since=date(2025, 4, 1)), private)
    first = readings.table.iloc[0]
    assert readings.columns.kind == "load"
    assert first["value"] == pytest.approx(
        1000 * epias.value("consumption", first["timestamp"].to_pydatetime())
    )
