"""From a file to validated readings."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from gan.data import Floats
from schemas.errors import InputError
from schemas.settings import Reading
from schemas.tables import validate_readings
from tasks.ingest import intervals, registers
from tasks.ingest.cells import distinct, labels, stacked
from tasks.ingest.columns import EACH_COLUMN, Columns, Roles, find_roles
from tasks.ingest.formats.files import read_sheets
from tasks.ingest.instants import instants
from tasks.ingest.merge import merge
from tasks.ingest.numbers import parse_numbers
from tasks.ingest.readings import Readings
from tasks.ingest.rows import reading_rows
from tasks.ingest.series import Series, find_series
from tasks.ingest.survey import Column, survey
from tasks.ingest.times import find_times
from tasks.ingest.units import UNITS, price_unit, unit_in
from tasks.ingest.vocabulary import START
from tasks.ingest.wide import unpivot

NO_VALUE_MARKS = (-999, -999.9, -9999, -99999)  # in load that is otherwise never negative
LONGEST_YEARS = 50


def read_readings(path: Path, options: Reading) -> Readings:
    parts = [interpret(sheet.cells, options, sheet.title) for sheet in read_sheets(path)]
    return merge(parts, correcting=options.duplicates == "last")


def interpret(cells: pa.Table, options: Reading, title: str = "") -> Readings:
    try:
        return _interpret(cells, options, title)
    except InputError as error:
        # A column's name can be a meter's.
        error.logged = re.sub(r'".*"', "(columns that `wattloom check` names)", str(error))
        raise


def _interpret(cells: pa.Table, options: Reading, title: str) -> Readings:
    cells, heading = unpivot(reading_rows(cells, options.only))
    times, others = find_times(survey(cells), options, title)
    roles = find_roles(others, options, title)
    series, meter = find_series(roles, times.stamps)
    attributes = _attributes(roles.attribute, series, meter)
    count = len(roles.values)
    if count > 1:
        elapsed = None if times.elapsed is None else np.tile(times.elapsed, count)
        times = replace(times, stamps=np.tile(times.stamps, count), elapsed=elapsed)
        names = [column.name if roles.by_meter else "" for column in roles.values]
        series = replace(series, codes=np.tile(series.codes, count)).split(
            np.arange(count, dtype=np.int32).repeat(len(cells)), names, roles.signs
        )
    values = parse_numbers(stacked([column.cells for column in roles.values]), options.decimal)
    if roles.kind == "load" and values.min(initial=0, where=~np.isnan(values)) < 0:
        marked = np.isin(values, NO_VALUE_MARKS)
        values = values if (values[~marked] < 0).any() else np.where(marked, np.nan, values)
    unit, sizes, is_energy = _units(roles, options, f"{heading}\n{title}", len(cells))
    stamps, zone, unwanted = instants(times, series.codes, values, options)
    if 0 in series.signs:
        unwanted |= np.array(series.signs)[series.codes] == 0
    channels = pd.Categorical.from_codes(
        series.codes, pd.RangeIndex(len(series.meters)), validate=False
    )
    table = pd.DataFrame(
        {
            "meter_id": channels,
            "timestamp": stamps,
            "value": values if (sizes == 1).all() else values * sizes,
        },
        copy=False,
    )
    if count > 1:
        table.index = pd.Index(np.arange(len(table)) % len(cells))
    gaps = np.isnan(values)
    unwanted |= np.isnan(sizes) | (gaps & np.asarray(pd.isna(stamps)))
    # The periods of a wide table, and numbered ones, have been given their starts already.
    at_end = (
        not heading
        and times.elapsed is None
        and (options.stamp == "end" if options.stamp else times.at_end)
    )
    empty = table["timestamp"][gaps & ~unwanted]
    table = _intervals(
        table[~unwanted] if unwanted.any() else table,
        roles,
        options,
        at_end=at_end,
        is_energy=is_energy,
    )
    table = _netted(table, series)
    columns = Columns(
        time=times.name,
        value=(heading and "one for each interval")
        or ", ".join(column.name for column in roles.values[:6]),
        meter=EACH_COLUMN if roles.by_meter else meter.name if meter else None,
        scenario=roles.scenario.name if roles.scenario else None,
        kind=roles.kind,
        unit=unit,
        attribute=roles.attribute.name if roles.attribute else None,
    )
    step = int(table["seconds"].min())
    edges = pd.Series([table["timestamp"].min(), table["timestamp"].max()])
    if len(empty) and not options.cumulative:
        edges = pd.concat([edges, empty - pd.Timedelta(seconds=step * at_end)])
    if not (options.stamp or options.cumulative or at_end or heading or times.elapsed is not None):
        _refuse_ends(times.name, edges.min(), edges.max(), step)
    return Readings(table, columns, step, zone, attributes, (edges.min(), edges.max()))


def _refuse_ends(name: str, first: pd.Timestamp, last: pd.Timestamp, step: int) -> None:
    since_midnight = [stamp.hour * 3600 + stamp.minute * 60 for stamp in (first, last)]
    if since_midnight == [step, 0] and not START(name):
        raise InputError(
            "the times run from one step past midnight to midnight, as the ends of intervals do; "
            "pass --stamp end, or --stamp start"
        )


def _intervals(
    table: pd.DataFrame, roles: Roles, options: Reading, *, at_end: bool, is_energy: bool
) -> pd.DataFrame:
    """Validate each channel's rows, and make each the mean over an interval with a known length."""
    table = intervals.in_order(table)
    try:
        table = table.assign(
            seconds=intervals.lengths(table, at_end=at_end and not options.cumulative)
        )
    except InputError:
        validate_readings(table.assign(seconds=np.int32(1))[table["value"].notna()])
        raise
    gaps = table["value"].isna()
    table = intervals.tidy(
        intervals.on_grid(table[~gaps] if gaps.any() else table), options.duplicates
    )
    validate_readings(table)
    if options.cumulative:
        if not is_energy:
            raise InputError("a register counts energy, so its --unit is Wh, kWh or MWh")
        table = registers.differences(table)
    elif roles.kind == "load" and options.cumulative is None:
        registers.refuse_register(table)
    if len(table) < 2:
        raise InputError("the file has fewer than two readings")
    first, last = table["timestamp"].min(), table["timestamp"].max()
    if last.year - first.year > LONGEST_YEARS:
        raise InputError(
            f"the dates run from {first.year} to {last.year}, and the limit is {LONGEST_YEARS} "
            "years; look for a stray date"
        )
    if at_end and not options.cumulative:
        table["timestamp"] -= table["seconds"].to_numpy().astype("m8[s]")
    if is_energy:
        table["value"] *= 3600 / table["seconds"]
    return table


def _units(
    roles: Roles, options: Reading, title: str, rows: int
) -> tuple[str | None, Floats, bool]:
    """Return the unit, each row's size in kW or kWh (NaN if neither), and if it is an energy."""
    header = roles.values[0].name
    if roles.kind == "price":
        return options.unit or price_unit(header) or price_unit(title), np.ones(1), False
    stated = [unit_in(options.unit or column.name) for column in roles.values]
    places = np.arange(len(stated)).repeat(rows) if len(set(stated)) > 1 else np.zeros(1, int)
    if roles.unit and not options.unit:
        cells, places = distinct(roles.unit.cells)
        stated, places = (
            [unit_in(cell) for cell in cells.to_pylist()],
            np.tile(places, len(roles.values)),
        )
    elif not any(stated) and not options.unit:
        stated = [unit_in(title)]
    known = [unit for unit in stated if unit]
    if not known or (None in stated and not roles.unit):
        raise InputError(
            f'the unit of "{header}" is unknown; pass --unit W, kW, MW, Wh, kWh or MWh'
        )
    if len({UNITS[unit][1] for unit in known}) > 1:
        raise InputError("the file has both power and energy; pass --value or --only to choose")
    return (
        known[0],
        np.array([UNITS[unit][0] if unit else np.nan for unit in stated])[places],
        UNITS[known[0]][1],
    )


def _netted(table: pd.DataFrame, series: Series) -> pd.DataFrame:
    """From channels to meters: what is taken, less what is fed in."""
    if len(set(series.meters)) == len(series.meters) and -1 not in series.signs:
        return table.assign(meter_id=table["meter_id"].cat.rename_categories(series.meters))
    codes = table["meter_id"].cat.codes.to_numpy()
    of_channel, meters = pd.factorize(pd.Index(series.meters))
    table = table.assign(
        meter_id=pd.Categorical.from_codes(
            of_channel.astype(np.int32)[codes], meters, validate=False
        )
    )
    if -1 in series.signs:
        # Some files give what is fed in as negative already.
        table["value"] = (
            table["value"].mask(np.array(series.signs)[codes] < 0, -table["value"].abs()) + 0.0
        )
    if {1, -1} <= set(series.signs):
        # Nothing fed in says nothing about what was taken, so alone it is no reading.
        table = table[(np.array(series.signs)[codes] > 0) | (table["value"] != 0)]
    groups = table.groupby(["meter_id", "timestamp"], observed=True)
    if (groups["seconds"].min() != groups["seconds"].max()).any():
        raise InputError("a meter's channels have different steps; pass --value or --only")
    return groups.agg({"value": "sum", "seconds": "first"}).reset_index()


def _attributes(column: Column | None, series: Series, meter: Column | None) -> dict[str, str]:
    """Each meter's value in the last row that gives one."""
    if not column:
        return {}
    if not meter:
        raise InputError("--attribute needs a column of meter ids")
    last = pd.Series(labels(column.cells)).groupby(series.codes).last().dropna()
    return {
        series.meters[code]: value
        for code, value in zip(last.index, last, strict=True)
        if code >= 0
    }
