"""Invented files in the layouts of portals and markets give a known series, or a question."""

import numpy as np
import pandas as pd
import pytest

from schemas.errors import InputError
from schemas.settings import Reading
from tasks.ingest.formats.files import HEAD_BYTES
from tasks.ingest.read import read_readings

ZONE = "Europe/Berlin"
HOUR = pd.Timedelta(hours=1)
# 27 October has 25 hours.
STARTS = pd.date_range("2024-10-25", "2024-10-29", freq="h", tz=ZONE, inclusive="left", unit="s")
ROWS = pd.DataFrame(
    {
        "start": STARTS,
        "end": STARTS + HOUR,
        "hour": STARTS.hour + 1,
        "period": pd.Series(STARTS.day).groupby(STARTS.day).cumcount() + 1,
        "mark": ["X" * start.fold for start in STARTS],
        "kwh": np.random.default_rng(0).integers(100, 900, len(STARTS)) / 1000,
    }
)


@pytest.fixture
def read(tmp_path):
    def read(*lines, **options):
        (path := tmp_path / "export").write_text("\n".join(lines) + "\n", encoding="utf-8")
        return read_readings(path, Reading(**{"kind": "load", "timezone": ZONE} | options))

    return read


def written(template):
    return [template.format(**row) for row in ROWS.to_dict("records")]


def assert_known(readings, values=ROWS["kwh"]):
    assert list(readings.table["timestamp"]) == list(STARTS)
    np.testing.assert_allclose(readings.table["value"], values)


@pytest.mark.parametrize(
    ("header", "template"),
    [
        ("Date;Time;kWh", "{start:%d.%m.%Y};{end:%H:%M};{kwh}"),  # 00:00 closes its date
        ("Time;kWh", "{start:%d.%m.%Y} {end:%H:%M};{kwh}"),
        ("Date;Time;kWh", "{start:%d.%m.%Y};{period:02}:00;{kwh}"),
        ("Date;Hour ending;kWh", "{start:%d.%m.%Y};{hour:02}{mark};{kwh}"),
        ("Date;Hour ending;kWh", "{end:%d.%m.%Y};{end.hour};{kwh}"),
        ("Date;Slotnummer;Koma;kWh", "{start:%d.%m.%Y};7;{period};{kwh}"),
        ("Datum;Zeit;kWh", "{start:%d.%m.%Y;%H.%M};{kwh}"),
        ("Date;Created;kWh", "{start:%d.%m.%Y};{start};{kwh}"),
        ("Date;Start time;kWh", "{start:%Y%m%d;%H%M};{kwh}"),
        ("Date;Time;kWh", "{start:%d.%m.%Y;%I %p};{kwh}"),
        (
            "Date;Revision date;Time;kWh",
            "{start:%d.%m.%Y};{end:%d.%m.%Y %H:07};{start:%H:%M};{kwh}",
        ),
        ("INTERVALSTARTTIME;INTERVALENDTIME;kWh", "{start};{end};{kwh}"),
        ("Time;kWh", "{start:%Y-%m-%d} {hour:02}{mark};{kwh}"),
        ("Time;kWh", "{start:%Y%m%d%H};{kwh}"),
        ("Time;kWh", "{start:%d.%m.%Y %H:%M}-{end:%H:%M};{kwh}"),
        ("Time;kWh", "{start:%Y-%m-%d %H:%M}\xa0to\xa0{end:%Y-%m-%d %H:%M};{kwh}"),
        ("Time;kWh", "{start:%Y-%m-%dT%H:%M%z}/{end:%Y-%m-%dT%H:%M%z};{kwh}"),
        ("Time;kWh", "Fr., {start:%d}. Okt. 2024 - {start:%H:%M};{kwh}"),
        ("Time;kWh", "{start:%H:%M %d/%m/%Y};{kwh}"),
        ("Time;Energy", "{start};{kwh} kWh"),
        ("Time;Usage;Cost;Temperature\ndd.mm.yyyy;[kWh];-;-", "{start};{kwh};${kwh};{hour}"),
        ('"Date and\ntime";"Energy\n[kWh]"', "{start};{kwh}"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_a_layout_gives_the_known_series(read, header, template, order):
    assert_known(read(header, *written(template)[::order]))


def test_a_date_in_parts_needs_no_header(read):
    assert_known(read("PRICES;", *written("{start:%Y;%m;%d};{period};{kwh};"), "*", kind="price"))


def test_a_date_holds_for_the_rows_below_it_and_daily_totals_are_left_out(read):
    lines = []
    for day, rows in ROWS.groupby(STARTS.date):
        first, *others = (f";{row.start:%H:%M};{row.kwh}" for row in rows.itertuples())
        lines += [f"{day}{first}", *others, ";Total;12.5"]
    assert_known(read("Date;Time;kWh", *lines))


def test_a_ragged_row_keeps_its_pass_of_a_repeated_hour(read):
    lines = written("{start:%d.%m.%Y %H:%M};{kwh}")
    lines[50] += ";estimated"
    assert_known(read("Time;kWh;Note", *lines))


@pytest.mark.parametrize("parts", [2, 4, 12])
def test_numbered_parts_of_an_hour(read, parts):
    template = "\n".join(f"{{start:%d.%m.%Y}};{{hour}};{n + 1};{{kwh}}" for n in range(parts))
    table = read("Date;Hour;Interval;kW", *written(template)).table
    assert list(table["timestamp"][::parts]) == list(STARTS)
    np.testing.assert_allclose(table["value"], ROWS["kwh"].repeat(parts))


def test_meters_are_told_apart_beside_numbered_periods(read):
    lines = written("A;{start:%d.%m.%Y};{period};{kwh}\nB;{start:%d.%m.%Y};{period};{kwh}")
    assert read("Site;Date;Hour;kWh", *lines).meters == 2


def test_a_wide_table_may_have_a_column_for_the_repeated_hour(read):
    days = []
    for day, kwh in ROWS["kwh"].astype(str).groupby(STARTS.date):
        cells = list(kwh) if len(kwh) == 25 else [*kwh[:3], "", *kwh[3:]]
        days.append(";".join([str(day), *cells]))
    header = ";".join(["Day", *(f"Hour {hour}" for hour in [1, 2, "3A", "3B", *range(4, 25)])])
    assert_known(read(header, *days[::-1], unit="kWh"))


def test_a_wide_table_may_run_from_right_to_left(read):
    hours = range(23, -1, -1)
    lines = ["".join(f"{hour}:00;" for hour in hours) + "Date"]
    lines += ["".join(f"{hour % 5};" for hour in hours) + f"2024-01-{day}" for day in (13, 14)]
    assert list(read(*lines, unit="kWh").table["value"]) == [hour % 5 for hour in range(24)] * 2


def test_wide_headings_may_have_words_and_must_start_at_midnight(read):
    days = [f"2024-01-{day};" + ";".join(map(str, ROWS["kwh"][:24])) for day in (13, 14)]
    ends = [f"{hour % 12 or 12} {'ap'[hour > 11]}m kWh used" for hour in range(1, 25)]
    table = read(";".join(["Date", *ends]), *days).table
    assert (table["timestamp"].iloc[0].hour, len(table)) == (0, 48)
    with pytest.raises(InputError, match="from midnight"):
        read(";".join(["Date", *(f"{hour % 24}:00" for hour in range(6, 30))]), *days, unit="kWh")


@pytest.mark.parametrize(
    ("header", "extra"),
    [
        ("+A;-A", -0.05),
        ("Active energy;Returned energy", -0.05),
        ("Total import;Total export", -0.05),
        ("Usage on-peak;Usage off-peak", 0.05),
    ],
)
def test_channels_and_tariffs_add_up(read, header, extra):
    readings = read(f"Time;{header}", *written("{start};{kwh};0.05"), unit="kWh")
    assert_known(readings, ROWS["kwh"] + extra)


@pytest.mark.parametrize(
    "header",
    [
        "Net consumption (kWh);Export (kWh)",
        "Consumption (kWh);Import (kWh);Export (kWh)",
        "Import;Export;Import rate;Export rate",
        "Consumption (kWh);Consumption peak (kWh)",
        "Import 1.8.0;Import 1.8.1;Export 2.8.0",
        "Consumption;Solar (kWh)",
        "Usage;Peak demand (kW)",
    ],
)
def test_columns_that_may_overlap_get_a_question(read, header):
    with pytest.raises(InputError, match="--value"):
        read(f"Time;{header}", *written("{start}" + ";{kwh}" * len(header.split(";"))))


def test_a_rare_unknown_channel_is_not_dropped_in_silence(read):
    starts = pd.date_range("2024-01-01", periods=20_000, freq="h", tz="UTC")
    lines = [f"{start};Import;0.5" for start in starts]
    lines[-2] = lines[-2].replace("Import", "Boiler")
    with pytest.raises(InputError, match="neither import nor export"):
        read("Time;Type;kWh", *lines)


def test_only_chooses_among_export_and_generation(read):
    lines = written("{start};Import;{kwh}\n{start};Export;1\n{start};Generation;2")
    with pytest.raises(InputError, match="--only"):
        read("Time;Type;kWh", *lines)
    assert_known(read("Time;Type;kWh", *lines, only="Import"))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["(1.5)", "2.5-"], [-1.5, -2.5]),
        (["-$1.50", "$2.50"], [-1.5, 2.5]),
        (["5 619,889", "5 620,125"], [5619.889, 5620.125]),
    ],
)
def test_ways_to_write_a_price(read, cells, values):
    lines = (f"{start};{cell}" for start, cell in zip(STARTS, cells, strict=False))
    assert list(read("Time;Price", *lines, kind="price").table["value"]) == values


def test_dates_alone_are_named_as_the_cause(read):
    with pytest.raises(InputError, match="no column has times of day"):
        read("Date;kWh", *written("{start:%d.%m.%Y};{kwh}"))


def test_a_head_that_stops_inside_a_character_is_still_utf_8(read):
    lines = ["Time;Größe kWh;Note", *written("{start};{kwh};" + "Wert geschätzt " * 200)]
    assert len("".join(lines)) > HEAD_BYTES
    for shift in range(16):
        assert read("Title" + "s" * shift, *lines).columns.value == "Größe kWh"


def test_green_button_blocks_may_name_their_own_unit(read):
    readings = (
        f"<IntervalReading><timePeriod><start>{start.timestamp():.0f}</start></timePeriod>"
        f"<value>{kwh}</value></IntervalReading>"
        for start, kwh in zip(STARTS, ROWS["kwh"], strict=True)
    )
    about = "<interval><unitOfMeasure>kWH</unitOfMeasure></interval>"
    assert_known(read(f"<entry><IntervalBlock>{about}", *readings, "</IntervalBlock></entry>"))


def test_nem12_may_have_a_title_and_no_record_is_skipped(read):
    day = f"300,20240101,{','.join(['0.5'] * 48)},A"
    lines = ["sep=,", "100,NEM12", "200,NMI1,E1,1,E1,N1,1,kWh,30,", day]
    assert len(read(*lines, "900").table) == 48
    with pytest.raises(InputError, match="line 5 is no NEM12 record"):
        read(*lines, day.replace("300", "#REF!"), "900")
