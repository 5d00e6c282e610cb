"""From a file to validated readings."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from schemas.errors import InputError
from schemas.settings import Reading
from tasks.ingest.formats.files import read_sheets
from tasks.ingest.layout.channels import find_attributes, find_channels, find_meter
from tasks.ingest.layout.roles import find_roles
from tasks.ingest.layout.rows import reading_rows
from tasks.ingest.layout.survey import survey
from tasks.ingest.layout.times import find_times
from tasks.ingest.layout.value_columns import EACH_COLUMN
from tasks.ingest.layout.values import find_values
from tasks.ingest.layout.wide import unpivot
from tasks.ingest.merge import merge
from tasks.ingest.readings import Readings
from tasks.ingest.tidy.instants import instants
from tasks.ingest.tidy.intervals import interval_means, refuse_unmarked_ends
from tasks.ingest.tidy.netting import netted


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
    cells, rows = reading_rows(cells, options.only)
    cells, heading = (cells, "") if options.meter == EACH_COLUMN else unpivot(cells)
    if heading:
        rows = rows.repeat(len(cells) // len(rows))
        options = options.model_copy(update={"stamp": "start"})  # as unpivoting has stamped them
    times, others = find_times(survey(cells), options, title)
    roles = find_roles(others, options, title)
    roles = replace(roles, meter=find_meter(roles, times.rough))
    attributes = find_attributes(roles)

    # From here on, several columns of values stand one below the other.
    times = times.repeated(len(roles.values))
    channels = find_channels(roles)
    values = find_values(roles, options, f"{heading}\n{title}")
    stamps, fillers = instants(times, channels.codes, values.numbers, options.timezone)
    table = pd.DataFrame(
        {"meter_id": channels.categorical(), "timestamp": stamps, "value": values.numbers},
        index=rows.append([rows] * (len(roles.values) - 1)),
        copy=False,
    )
    gaps = np.isnan(values.numbers)
    unwanted = fillers | channels.reactive() | values.foreign | (gaps & stamps.isna())
    empty_rows = stamps[gaps & ~unwanted]
    if unwanted.any():
        table = table[~unwanted]

    # A register's reading is of an instant, which is neither end of an interval.
    stamp = "start" if options.cumulative else times.stamp
    table = interval_means(table, options, roles.kind, values.is_energy, at_end=stamp == "end")
    table = netted(table, channels)
    step = int(table["seconds"].min())
    if stamp == "end":
        empty_rows -= pd.Timedelta(seconds=step)
    first, last = _span(table, empty_rows[:0] if options.cumulative else empty_rows)
    if not stamp:
        refuse_unmarked_ends(first, last, step)
    columns = roles.names(times.name, values.unit)
    zone = options.timezone or times.zone
    return Readings(table, columns, step, zone, attributes, span=(first, last))


def _span(table: pd.DataFrame, empty_rows: pd.DatetimeIndex) -> tuple[pd.Timestamp, pd.Timestamp]:
    edges = [table["timestamp"].min(), table["timestamp"].max()]
    if len(empty_rows):
        edges += [empty_rows.min(), empty_rows.max()]
    return min(edges), max(edges)
