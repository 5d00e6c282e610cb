"""A known series, written as people and portals write it, comes back the same."""

import gzip
import io
import json
import tomllib
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from schemas.config import Config
from schemas.errors import InputError
from schemas.settings import Reading
from tasks.ingest.cells.units import unit_in
from tasks.ingest.formats import files
from tasks.ingest.read import read_readings

STARTS = pd.date_range(
    "2024-10-25", "2024-10-29", freq="30min", tz="Europe/Berlin", inclusive="left", unit="s"
)
KWH = np.random.default_rng(0).integers(1, 2000, len(STARTS)) / 1000
HALF = pd.Timedelta(minutes=30)
DATES = ["%Y-%m-%d", "%d.%m.%Y", "%d/%m/%y", "%m/%d/%Y", "%d-%b-%Y", "%Y/%m/%d", "%b %d %Y"]
CLOCKS = ["%H:%M", "%H:%M:%S", "%I:%M %p"]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("dialects") / "export"

    def read(content, **options):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_readings(path, Reading(**{"kind": "load"} | options))

    return read


def assert_known(readings, kwh=KWH):
    assert list(readings.table["timestamp"]) == list(STARTS)
    np.testing.assert_allclose(readings.table["value"], kwh * 2, atol=1e-9)


@st.composite
def dialects(draw):
    def pick(*choices):
        return draw(st.sampled_from(choices))

    date, clock, layout = (
        pick(*DATES),
        pick(*CLOCKS),
        pick("stamp", "apart", "range", "end", "offset", "epoch"),
    )
    both, ends = f"{date} {clock}", STARTS + HALF
    columns = {
        "stamp": {"Zeitstempel": STARTS.strftime(both)},
        "apart": {"Date": STARTS.strftime(date), "Time": STARTS.strftime(clock)},
        "range": {"Période": STARTS.strftime(both) + " - " + ends.strftime(both)},
        "end": {"Interval end": ends.strftime(both)},
        "offset": {
            "From": [stamp.isoformat() for stamp in STARTS],
            "To": [end.isoformat() for end in ends],
        },
        "epoch": {"unix time": STARTS.view("i8")},
    }[layout]
    unit, factor = pick(("kWh", 1), ("Wh", 1000), ("kW", 2), ("W", 2000))
    table = pd.DataFrame(columns).assign(
        **{f"Größe ({unit})": (KWH * factor).round(3), "Status": "OK"}
    )
    table = table.rename(columns=pick(str, str.upper, str.lower))[:: pick(1, -1)]
    separator = pick(",", ";", "\t", "|")
    lines = table.to_csv(
        index=False, sep=separator, decimal=pick(".", ","), quoting=pick(0, 1)
    ).splitlines()
    lines.insert(pick(1, 50), pick("", separator * 2))
    title = pick([], ["Consumption of 25.10.2024", ""], [f"Meter{separator}123456"])
    footer = pick(
        [], [separator.join(["Total"] + ["123"] * (table.shape[1] - 1))], ["", "Made on 01.11.2024"]
    )
    text = pick("\n", "\r\n", "\r").join([*title, *lines, *footer, ""])
    return pick(bytes, gzip.compress)(text.encode(pick("utf-8", "utf-8-sig", "utf-16", "cp1252")))


@settings(max_examples=150)
@given(dialects())
def test_random_dialects(read, content):
    assert_known(read(content, timezone="Europe/Berlin"))


def numbered():
    days = pd.Series(STARTS.strftime("%Y-%m-%d"))
    return pd.DataFrame({"Date": days, "Period": days.groupby(days).cumcount() + 1, "kWh": KWH})


def test_numbered_periods_count_through_a_25_hour_day(read):
    assert_known(read(numbered().to_csv(index=False), timezone="Europe/Berlin"))
    with pytest.raises(InputError, match="--timezone"):
        read(numbered().to_csv(index=False))


def test_a_column_for_each_interval(read):
    wide = numbered().pivot(index="Date", columns="Period", values="kWh").assign(Total=1.5)
    assert_known(read(wide.to_csv(), timezone="Europe/Berlin", unit="kWh"))


def tidy(**columns):
    return pd.DataFrame({"time": [stamp.isoformat() for stamp in STARTS], **columns})


def test_no_header(read):
    assert_known(read(tidy(a=KWH).to_csv(index=False, header=False), unit="kWh"))


def test_import_and_export_are_netted_as_columns_and_as_rows(read):
    columns = tidy(**{"Import kWh": KWH, "Export kWh": KWH[::-1]})
    rows = columns.melt("time", var_name="Direction", value_name="kWh")
    for table in (columns, rows):
        assert_known(read(table.to_csv(index=False)), KWH - KWH[::-1])


def test_a_register_loses_only_the_intervals_of_a_reset_or_a_dropout(read):
    counts = (5000 + np.append(0, KWH.cumsum()[:-1])).round(3)
    counts[100:] -= counts[100]
    counts[50] = 0
    content = tidy(kWh=counts.round(3)).to_csv(index=False)
    with pytest.raises(InputError, match="--cumulative"):
        read(content)
    found = read(content, cumulative=True).table["value"]
    np.testing.assert_allclose(found, np.delete(KWH, [49, 50, 99, len(KWH) - 1]) * 2, atol=1e-6)


def test_columns_are_meters_only_if_named_alike_or_declared(read):
    assert (
        read(tidy(flat_1=KWH, flat_2=KWH, flat_3=KWH).to_csv(index=False), unit="kWh").meters == 3
    )
    content = tidy(kitchen=KWH, garage=KWH).to_csv(index=False)
    with pytest.raises(InputError, match="--meter columns"):
        read(content, unit="kWh")
    assert read(content, unit="kWh", meter="columns").meters == 2
    with pytest.raises(InputError, match="--value"):
        read(tidy(L1=KWH, L2=KWH, L3=KWH).to_csv(index=False), unit="kWh")


def test_several_series_in_rows_are_never_mixed(read):
    content = pd.concat([tidy(Type="Actual", kWh=KWH), tidy(Type="Forecast", kWh=KWH + 1)]).to_csv(
        index=False
    )
    with pytest.raises(InputError, match="--only"):
        read(content)
    assert_known(read(content, only="actual"))


def test_a_workbook_with_a_cover_sheet_a_title_and_a_total(read):
    book, blob = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Prepared for you"])
    sheet = book.create_sheet()
    wall = STARTS.tz_localize(None).to_pydatetime()
    for row in (
        ["Readings"],
        [],
        ["Time", "kWh"],
        *zip(wall, KWH, strict=True),
        ["Total", KWH.sum()],
    ):
        sheet.append(row)
    book.save(blob)
    assert_known(read(blob.getvalue(), timezone="Europe/Berlin"))


def zipped(**members):
    blob = io.BytesIO()
    with zipfile.ZipFile(blob, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return blob.getvalue()


def test_the_files_of_a_zip_are_joined(read):
    halves = [tidy(kWh=KWH)[part].to_csv(index=False) for part in (slice(0, 60), slice(50, None))]
    assert_known(read(zipped(one=halves[0], two=halves[1], README="Hello")))


NEM12 = "100,NEM12,202401020000,A,B\n" + "".join(
    f"200,NMI1,E1B1Q1,1,{stream},N1,1,{unit},30,\n"
    f"300,20240101,{','.join([value] * 48)},V,,,,\n400,1,2,N,,\n"
    for stream, unit, value in [("E1", "Wh", "1500"), ("B1", "kWh", "0.5"), ("Q1", "kVArh", "9")]
)


def test_nem12_nets_energy_and_skips_null_intervals(read):
    table = read(NEM12 + "900\n").table
    assert (len(table), set(table["value"]), str(table["timestamp"][0])) == (
        46,
        {2},
        "2024-01-01 01:00:00",
    )
    with pytest.raises(InputError, match="cut short"):
        read(NEM12)


def test_green_button_takes_its_multiplier_and_zone(read):
    readings = "".join(
        f"<IntervalReading><timePeriod><duration>900</duration>"
        f"<start>{1719806400 + 900 * n}</start>"
        f"</timePeriod><value>{value}</value></IntervalReading>"
        for n, value in enumerate([2500, 1250])
    )
    parts = [
        "<LocalTimeParameters><dstOffset>3600</dstOffset><tzOffset>-18000</tzOffset>"
        "</LocalTimeParameters>",
        "<ReadingType><powerOfTenMultiplier>-1</powerOfTenMultiplier><uom>72</uom></ReadingType>",
        f"<IntervalBlock>{readings}</IntervalBlock>",
    ]
    table = read(f"<feed>{''.join(f'<entry>{part}</entry>' for part in parts)}</feed>").table
    assert (list(table["value"]), table["timestamp"][0].isoformat()) == (
        [1, 0.5],
        "2024-07-01T00:00:00-04:00",
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<!DOCTYPE f [<!ENTITY a "aaaa">]><feed>&a;</feed>', "entities"),
        (gzip.compress(b"0" * (100 << 20), 9), "unpacked content is larger"),
        (zipped(inner=zipped(a="b")), "archive inside an archive"),
        ("time" + ",a" * 10_001 + "\n2024-01-01 00:00" + ",1" * 10_001, "limit is 10,000"),
        (
            tidy(kWh=KWH).to_csv(index=False) + "2999-01-01T00:00:00+01:00,1\n",
            "the year is outside",
        ),
        (gzip.compress(tidy(kWh=KWH).to_csv().encode())[:-20], "cut short"),
    ],
    ids=range(6),
)
def test_input_past_a_limit_is_refused(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_file_past_the_size_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(files, "MOST_BYTES", 100)
    with pytest.raises(InputError, match="larger than the limit"):
        read(tidy(kWh=KWH).to_csv())


def test_check_saves_the_tidy_table_and_prints_the_entry(command, tmp_path):
    fleet = pd.concat(tidy(meter_id=name, energy=KWH) for name in ("=1+1", "b"))
    fleet.to_csv(tmp_path / "export.csv", index=False)
    entry = command("check", "export.csv", "--unit", "kWh", "--toml", "--save", "tidy.csv")[1]
    (dataset,) = Config.parse(tomllib.loads(entry)).datasets.values()
    assert (dataset.source, dataset.kind, dataset.unit) == ("export.csv", "load", "kWh")
    assert pd.read_csv(tmp_path / "tidy.csv")["meter_id"][0] == "'=1+1"
    assert json.loads(command("check", "tidy.csv", "--json")[1])["total_kwh"] == pytest.approx(
        2 * KWH.sum()
    )


@pytest.mark.parametrize(
    ("header", "unit"),
    [
        ("Consumo k Wh", "kWh"),
        ("EnergykWh", "kWh"),
        ("KWH/hh (per half hour)", "kWh"),
        ("Consum Wh", "Wh"),
        ("energyWh", "Wh"),
        ("load_kw", "kW"),
        ("Leistung [kWh/h]", "kW"),
        ("Power (MW)", "MW"),
        ("Price (EUR/MWh)", None),
        ("flow now", None),
        ("Energy (Watt-hours)", "Wh"),
        ("Verbrauch / kW h", "kWh"),
    ],
)
def test_a_header_gives_its_unit(header, unit):
    assert unit_in(header) == unit


@pytest.mark.parametrize(
    ("header", "row", "first", "step"),
    [
        ("Date,Hours,kW", lambda n: f"2024-01-13,{n:02} - {n + 1:02}", "2024-01-13T00:00:00", 3600),
        (
            "Date,Hour,kW",
            lambda n: f"2024-01-13T00:00:00Z,{n + 1}",
            "2024-01-13T00:00:00+00:00",
            3600,
        ),
        ("Data,kW", lambda n: f"2024-01-13 {n + 1}:00", "2024-01-13T00:00:00", 3600),
        ("time (UTC+05:30),kW", lambda n: f"2024-01-13 {n}:00", "2024-01-13T00:00:00+05:30", 3600),
        ("time,kW", lambda n: f"2024-01-13 {n}:00 EST", "2024-01-13T00:00:00-05:00", 3600),
        (
            "Times are UTC\ntime,kW",
            lambda n: f"2024-01-13 {n}:00",
            "2024-01-13T00:00:00+00:00",
            3600,
        ),
        (
            "Date,Hour,Interval,kW",
            lambda n: f"2024-01-13,{19 + n // 4},{n % 4 + 1}",
            "2024-01-13T18:00:00",
            900,
        ),
    ],
)
def test_ways_to_tell_the_time(read, header, row, first, step):
    readings = read("\n".join([header, *(f"{row(n)},{n % 3}" for n in range(24))]))
    assert (readings.span[0].isoformat(), readings.step_seconds, len(readings.table)) == (
        first,
        step,
        24,
    )


def test_times_that_look_like_ends_get_a_question(read):
    content = pd.DataFrame({"time": STARTS + HALF, "kWh": KWH}).to_csv(index=False)
    with pytest.raises(InputError, match="--stamp end"):
        read(content)
    assert_known(read(content, stamp="end"))


def test_neither_a_marker_nor_an_export_of_nothing_is_a_reading(read):
    taken = np.concatenate([[-999, np.nan], KWH[2:]])
    readings = read(
        tidy(**{"Import / kWh": taken, "Export / kWh": 0}).to_csv(index=False), kind=None
    )
    assert readings.columns.kind == "load"
    np.testing.assert_allclose(readings.table["value"], KWH[2:] * 2)
