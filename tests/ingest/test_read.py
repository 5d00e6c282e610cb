import numpy as np
import pandas as pd
import pytest

from deployments.simulate import simulate_load
from schemas.errors import InputError
from schemas.settings import Reading
from tasks.ingest.read import read_readings


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "meter.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_readings(path, Reading(**options))

    return read


def stamps(readings):
    return [stamp.isoformat() for stamp in readings.table["timestamp"]]


@pytest.mark.parametrize(
    "content",
    [
        "timestamp,load_kw\n2024-03-13 13:00:00,1.5\n2024-03-13 14:00:00,-2\n",
        "Timestamp;Load kW\r\n13.03.2024 13:00;1,5\r\n\r\n;\r\n13.03.2024 14:00;-2\r\n",
        "Export of 2024-04-01\n\nLOAD_KW\tTIMESTAMP\n"
        "-2\t3/13/2024 2:00 PM\n1.5\t3/13/2024 1:00 PM\n",
        '"timestamp", "load_kw"\n13 Mar 2024 13:00, 1.5 \n13 Mar 2024 14:00,−2',
        "timestamp,load_kw\n20240313T130000,1.5\n20240313T140000,-2\n20240313T140000,-2\n",
        "timestamp,load_kw\n2024-03-13T13:00,1.5\n2024-03-13T14:00,-2\n".encode("utf-16"),
        "timestamp,load_kw\n2024-03-13T13:00,1.5\n2024-03-13T14:00,-2\n".encode("utf-8-sig"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, content):
    readings = read(content)
    assert stamps(readings) == ["2024-03-13T13:00:00", "2024-03-13T14:00:00"]
    assert list(readings.table["value"]) == [1.5, -2]


def test_parquet_and_csv_agree(read):
    table = simulate_load(100, meters=2)
    text, binary = read(table.to_csv(index=False)), read(table.to_parquet())
    assert text.timezone == binary.timezone == "Europe/Berlin"
    pd.testing.assert_frame_equal(text.table, binary.table, check_categorical=False)
    np.testing.assert_array_equal(text.table["value"], table["load_kw"])


def test_energy_stamped_at_the_end_becomes_power_stamped_at_the_start(read):
    readings = read(
        "timestamp,Wh\n2024-01-01 00:30,500\n2024-01-01 01:00,250\n", kind="load", stamp="end"
    )
    assert stamps(readings) == ["2024-01-01T00:00:00", "2024-01-01T00:30:00"]
    assert list(readings.table["value"]) == [1, 0.5]


@pytest.mark.parametrize("order", [1, -1])
def test_a_repeated_hour_is_told_apart_by_its_order(read, order):
    rows = [f"2024-10-27 0{hour}:00,{value}" for value, hour in enumerate([1, 2, 2, 3])]
    readings = read("\n".join(["timestamp,load_kw", *rows[::order]]), timezone="Europe/Berlin")
    assert [stamp[11:] for stamp in stamps(readings)[1:3]] == ["02:00:00+02:00", "02:00:00+01:00"]
    assert list(readings.table["value"]) == [0, 1, 2, 3]


def test_all_faults_are_listed_by_row_and_no_reading_is_quoted(read):
    with pytest.raises(InputError) as error:
        read(
            "timestamp,meter_id,load_kw\n2024-01-01 00:00,secret,1.234\nsoon,secret,1.234\n"
            "2024-01-01 01:00,secret,1.234 kW\n2024-01-01 00:00,secret,7.654\n"
            "2024-01-01 03:00,,1.234\n2999-01-01 00:00,secret,1.234\n"
        )
    message = str(error.value)
    for fault in [
        "2: the timestamp",
        "3: the value",
        "4: the interval",
        "5: the meter",
        "6: the year",
    ]:
        assert f"data row {fault}" in message
    assert not any(private in message for private in ["secret", "1.234", "7.654"])


@pytest.mark.parametrize(
    ("content", "way_out", "options", "expected"),
    [
        (
            "timestamp,load_kw\n03/04/2024 00:00,1\n03/04/2024 01:00,2",
            "--date-order",
            {"date_order": "mdy"},
            [1, 2],
        ),
        (
            'timestamp,load_kw\n2024-04-03 00:00,"1,234"\n2024-04-03 01:00,2',
            "--decimal",
            {"decimal": "point"},
            [1234, 2],
        ),
        (
            "timestamp,load\n2024-04-03 00:00,1\n2024-04-03 01:00,2",
            "--unit",
            {"unit": "MW"},
            [1000, 2000],
        ),
        (
            "timestamp,value\n2024-04-03 00:00,1\n2024-04-03 01:00,2",
            "--kind",
            {"kind": "price"},
            [1, 2],
        ),
        (
            "timestamp,load A kW,load B kW\n2024-04-03 00:00,1,3\n2024-04-03 01:00,2,4",
            "--value",
            {"value": "load b"},
            [3, 4],
        ),
        (
            "timestamp,load_kw\n2024-04-03 00:00,1\n2024-04-03 00:00,2\n2024-04-03 01:00,3",
            "--duplicates",
            {"duplicates": "last"},
            [2, 3],
        ),
    ],
)
def test_what_is_ambiguous_names_the_option_that_settles_it(
    read, content, way_out, options, expected
):
    with pytest.raises(InputError, match=way_out):
        read(content)
    assert list(read(content, **options).table["value"]) == expected


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("", {}, "empty"),
        ("timestamp,load_kw\n", {}, "no rows"),
        ("timestamp,load_kw", {}, "no rows"),
        (b"PAR1\x00\x01", {}, "damaged"),
        ("timestamp,load_kw\n2024-01-01 00:00,1\n2024-01-0", {}, "cut short"),
        ("timestamp,load_kw\n2024-01-01 00:00,1\n2124-01-01 00:00,1", {}, "stray date"),
        ("timestamp,load_kw\n2024-01-01 00:00,1", {"kind": "price"}, "--kind is price"),
        ("timestamp,load_kw\n2024-03-31 02:00,1", {"timezone": "Europe/Berlin"}, "does not exist"),
    ],
)
def test_bad_input_names_its_cause(read, content, options, cause):
    with pytest.raises(InputError, match=cause):
        read(content, **options)


def day_rows(fault):
    rows = [[f"2024-01-{day}", *["0.5"] * 24] for day in (13, 14, 15)]
    rows[1][20] = fault
    return [["Date", *(f"{hour}:00" for hour in range(24))], *rows]


@pytest.mark.parametrize(
    ("content", "options", "row"),
    [
        ("\n".join(map(",".join, day_rows("oops"))), {}, 2),
        (
            "time,area,load\n2024-01-13 00:00,a,1\n2024-01-13 00:00,b,1\n2024-01-13 01:00,b,1\n"
            "2024-01-13 02:00,b,oops\n",
            {"only": "b"},
            4,
        ),
        (
            "time,load,note\n2024-01-13 00:00,1\n2024-01-13 01:00,oops,estimated\n"
            "2024-01-13 02:00,1\n2024-01-13 03:00,1\n",
            {},
            2,
        ),
    ],
    ids=["wide", "only", "ragged"],
)
def test_a_fault_is_named_by_its_row_in_the_file(read, content, options, row):
    with pytest.raises(InputError, match=f"^data row {row}: the value"):
        read(content, kind="load", unit="kWh", **options)
