import numpy as np
import pandas as pd
import pytest

from schemas.errors import InputError
from schemas.settings import Reading
from tasks.ingest.clock import timeline
from tasks.ingest.prepare import prepare
from tasks.ingest.read import read_readings


def clock_series(start, end, step, zone=None):
    """Readings whose value is the hour on the local clock."""
    stamps = pd.date_range(start, end, freq=f"{step}min", tz=zone, inclusive="left")
    return pd.DataFrame({"timestamp": stamps, "load_kw": stamps.hour + stamps.minute / 60})


@pytest.fixture
def prepared(tmp_path):
    def prepared(table):
        table.to_csv(tmp_path / "meter.csv", index=False)
        return prepare(read_readings(tmp_path / "meter.csv", Reading(cumulative=False)))

    return prepared


@pytest.mark.parametrize("step", [15, 30, 60])
@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/New_York", "Australia/Adelaide"])
def test_clock_changes_shift_no_hour(prepared, step, zone):
    table = clock_series("2024-01-01", "2025-01-01", step, zone)
    result = prepared(table)
    assert (result.cleaning.whole, result.cleaning.clock_changes) == (366, 2)
    assert (result.days.values == np.arange(0, 24, step / 60)).all()
    stamps, slots = timeline(result.days.dates, step, result.shape.timezone)
    assert (stamps == table["timestamp"]).all()
    assert (result.days.values.ravel()[slots] == table["load_kw"]).all()


def test_up_to_two_missing_hours_are_filled_and_more_drop_the_day(prepared):
    table = clock_series("2024-01-01", "2024-01-06", 60)
    table.loc[[5, 6, 24 + 3, 24 + 9, 24 + 20], "load_kw"] = None
    result = prepared(table.drop(range(72, 96)))
    assert [str(date)[-1] for date in result.days.dates] == ["1", "3", "5"]
    assert (result.days.values == np.arange(24)).all()
    assert str(result.cleaning) == (
        "3 usable days: 2 whole, 1 filled (up to two hours missing), "
        "1 dropped (more than two hours missing), 1 dropped (no readings)"
    )
    with pytest.raises(InputError, match="too short"):
        result.require_enough()


@pytest.mark.parametrize(
    ("step", "first_two"), [(5, [5, 20]), (1, [7, 22]), (10, [10 / 3, 50 / 3])]
)
def test_finer_data_is_averaged_to_quarter_hours(prepared, step, first_two):
    result = prepared(clock_series("2024-01-01", "2024-01-03", step))
    assert result.shape.step_minutes == 15
    np.testing.assert_allclose(result.days.values[0, :2] * 60, first_two, rtol=1e-5)


def test_meters_keep_their_own_days(prepared):
    early = (
        clock_series("2024-01-01", "2024-01-03", 60)
        .eval("load_kw = load_kw - 1")
        .assign(meter_id="b")
    )
    late = (
        clock_series("2024-02-01", "2024-02-02", 60)
        .eval("load_kw = load_kw + 2")
        .assign(meter_id="a")
    )
    result = prepared(pd.concat([early, late]).sample(frac=1, random_state=0))
    assert [result.meter_ids[series] for series in result.days.series] == ["a", "b", "b"]
    assert list(result.days.values[:, 0]) == [2, -1, -1]
    assert (result.shape.meters, result.shape.days) == (2, 32)


def test_an_unsupported_step_is_refused(prepared):
    with pytest.raises(InputError, match="120 minutes apart"):
        prepared(clock_series("2024-01-01", "2024-01-03", 120))


def test_dead_and_stuck_meters_are_set_aside_and_counted(prepared):
    days = clock_series("2024-01-01", "2024-01-04", 60)
    meters = {"a": days["load_kw"], "b": days["load_kw"] * 2, "dead": 0.0, "stuck": 0.4}
    result = prepared(
        pd.concat(days.assign(meter_id=name, load_kw=load) for name, load in meters.items())
    )
    assert (len(result.days), result.shape.meters) == (6, 2)
    assert str(result.cleaning).endswith(
        "6 set aside (dead or stuck meter); dead meters: 1, stuck meters: 1"
    )


@pytest.mark.parametrize(("column", "step"), [("price", 15), ("load_kw", 60)])
def test_where_the_step_changes_prices_take_the_finer_and_load_the_coarser(prepared, column, step):
    table = pd.concat(
        [clock_series("2024-01-01", "2024-01-03", 60), clock_series("2024-01-03", "2024-01-05", 15)]
    )
    result = prepared(table.rename(columns={"load_kw": column}))
    assert (result.shape.step_minutes, result.cleaning.whole) == (step, 4)
    assert list(result.days.values.mean(axis=1)) == [11.5, 11.5, 11.875, 11.875]
