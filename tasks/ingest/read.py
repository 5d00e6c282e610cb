"""From a file to validated readings: mean kW or a price for each interval."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from gan.data import Floats, Ints
from schemas.errors import InputError
from schemas.settings import Reading
from schemas.tables import validate_readings
from tasks.ingest.cells import distinct
from tasks.ingest.clock import localise, zone_of
from tasks.ingest.columns import UNITS, Columns, find_columns
from tasks.ingest.files import read_table
from tasks.ingest.numbers import parse_numbers
from tasks.ingest.stamps import parse_stamps

LONGEST_YEARS = 50


@dataclass(frozen=True)
class Readings:
    table: pd.DataFrame  # meter_id, timestamp (the start), value; sorted, with no empty values
    columns: Columns
    step_seconds: int
    timezone: str | None
    attributes: dict[str, str]  # by meter id

    @property
    def factor(self) -> float:
        """From the file's unit to the table's."""
        size, is_energy = (
            UNITS[str(self.columns.unit)] if self.columns.kind == "load" else (1, False)
        )
        return size * (3600 / self.step_seconds if is_energy else 1)

    @property
    def meters(self) -> int:
        """How many meters have readings, in each scenario if there are several."""
        series = self.table["meter_id"].unique()
        if self.columns.scenario:
            return len({name.partition("/")[2] for name in series})
        return len(series)


def read_readings(path: Path, options: Reading) -> Readings:
    return interpret(read_table(path), options)


def interpret(cells: pa.Table, options: Reading) -> Readings:
    columns = find_columns(cells.column_names, options)
    if not len(cells):
        raise InputError("the file has a header and no rows")
    values = parse_numbers(cells[columns.value], options.decimal)
    meters = _meters(cells, columns)
    stamps, zone = _stamps(cells[columns.time], meters.codes, values, options)
    table = pd.DataFrame({"meter_id": meters, "timestamp": stamps, "value": values}, copy=False)
    attributes = _attributes(cells[columns.attribute], meters) if columns.attribute else {}
    del cells
    gaps = np.isnan(values)
    step = _step_seconds(_sorted(table[stamps.notna()] if stamps.hasnans else table))
    table = tidy(table[~gaps] if gaps.any() else table, options.duplicates)
    validate_readings(table)
    if step is None or len(table) < 2:
        raise InputError("the file has fewer than two readings")
    first, last = table["timestamp"].min(), table["timestamp"].max()
    if last.year - first.year > LONGEST_YEARS:
        raise InputError(
            f"the dates run from {first.year} to {last.year}, and the limit is {LONGEST_YEARS} "
            "years; look for a stray date"
        )
    if options.stamp == "end":
        table["timestamp"] -= pd.Timedelta(seconds=step)
    readings = Readings(table, columns, step, zone, attributes)
    table["value"] *= readings.factor
    return readings


def _meters(cells: pa.Table, columns: Columns) -> "pd.Categorical[str]":
    """Name each row's series. In synthetic data every scenario of a meter is a series."""
    codes, names = np.zeros(len(cells), dtype=np.int32), pd.Index([""])
    for column in filter(None, (columns.scenario, columns.meter)):
        ids, places = distinct(cells[column])
        order, labels = pd.factorize(ids.to_pandas().replace("", None), sort=True)
        own = order.astype(np.int32)[places]
        codes = np.where((own < 0) | (codes < 0), -1, codes * len(labels) + own)
        names = pd.Index(
            [f"{name}/{label}" if name else label for name in names for label in labels]
        )
    return pd.Categorical.from_codes(codes, names, validate=False)


def _attributes(column: pa.ChunkedArray, meters: "pd.Categorical[str]") -> dict[str, str]:
    """Each meter's value in the last row that gives one."""
    cells, places = distinct(column)
    given = pd.Series(places, index=meters)[np.asarray(cells.to_pandas() != "")[places]]
    last = given.groupby(level=0, observed=True).last()
    return dict(zip(last.index, cells.take(last.to_numpy()).to_pylist(), strict=True))


def _stamps(
    column: pa.ChunkedArray, series: Ints, values: Floats, options: Reading
) -> tuple[pd.DatetimeIndex, str | None]:
    zone = options.timezone
    if pa.types.is_timestamp(column.type):
        stamps = pd.DatetimeIndex(column.to_numpy()).round("s").as_unit("s")
        if column.type.tz:
            zone = zone or column.type.tz
            return stamps.tz_localize("UTC").tz_convert(zone), zone
    else:
        cells, places = distinct(column)
        wall, offsets = parse_stamps(cells, options.date_order)
        stated = ~np.isnan(offsets[~np.isnat(wall)])
        if stated.any():
            if not stated.all():
                raise InputError("some timestamps have a UTC offset and others have none")
            utc = wall - np.nan_to_num(offsets).astype("m8[s]")
            zone = zone or zone_of(utc[~np.isnat(utc)], offsets[~np.isnat(utc)])
            return pd.DatetimeIndex(utc[places], tz="UTC").tz_convert(zone), zone
        stamps = pd.DatetimeIndex(wall[places])
    if zone is None:
        return stamps, None
    local = localise(stamps, series, zone)
    skipped = stamps[pd.isna(local) & pd.notna(stamps) & ~np.isnan(values)]
    if len(skipped):
        raise InputError(
            f"{skipped[0]} does not exist in {zone}, whose clocks skip it; if the meter ignores "
            "summer time, leave out --timezone or give a fixed zone such as Etc/GMT-1"
        )
    return local, zone


def _keys(table: pd.DataFrame) -> Ints:
    """One number that orders rows by meter and then by time, with 2**40 seconds for a meter."""
    seconds = np.asarray(table["timestamp"].array.view("i8")).clip(-(2**38), 2**38)
    return np.asarray((table["meter_id"].cat.codes.to_numpy(np.int64) << 40) + seconds)


def _sorted(table: pd.DataFrame) -> pd.DataFrame:
    keys = _keys(table)
    return table if (keys[1:] >= keys[:-1]).all() else table.iloc[np.argsort(keys, kind="stable")]


def tidy(table: pd.DataFrame, keep: str | None) -> pd.DataFrame:
    """Sort, and drop exact repeats, and conflicting ones where it is said which to keep."""
    table = _sorted(table)
    repeat = (np.diff(_keys(table)) == 0) & table["timestamp"].notna().to_numpy()[1:]
    if not repeat.any():
        return table
    if keep is None:
        values = table["value"].to_numpy()
        repeat &= values[1:] == values[:-1]
    return table[~(np.append(repeat, False) if keep == "last" else np.append(False, repeat))]


def _step_seconds(table: pd.DataFrame) -> int | None:
    """The most common distance between a meter's timestamps, those without a value included."""
    distances = np.diff(_keys(table))
    distances = distances[(distances > 0) & (distances < 2**39)]
    return int(pd.Series(distances).value_counts().index[0]) if len(distances) else None
