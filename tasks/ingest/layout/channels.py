"""Which channel each row belongs to: what one meter takes, or what it feeds in."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gan.data import Bools, Dates, Ints
from schemas.errors import InputError
from tasks.ingest import vocabulary as names
from tasks.ingest.cells.text import categories
from tasks.ingest.layout.roles import Roles
from tasks.ingest.layout.survey import Column
from tasks.ingest.tidy.order import keys_of

REPEATS = 0.2  # the share of rows whose time recurs, above which several series are suspected
SAMPLE = 3_000_000


@dataclass(frozen=True)
class Channels:
    codes: Ints  # of each row; -1 where a cell that should name it is empty
    meters: list[str]  # of each code
    signs: list[int]  # of each code; -1 for energy fed in, and 0 for what is not active energy

    def split(self, codes: Ints, meters: list[str], signs: list[int]) -> "Channels":
        """Each of these channels with each of some others."""
        if len(self.meters) > 1 or self.codes.min() < 0:
            joined = self.codes.astype(np.int32) * len(meters) + codes
            codes = np.where((codes < 0) | (self.codes < 0), -1, joined)
        return Channels(
            codes,
            ["/".join(filter(None, (old, new))) for old in self.meters for new in meters],
            [old * new for old in self.signs for new in signs],
        )

    def by(self, column: Column) -> "Channels":
        cells = categories(column.cells)
        return self.split(cells.codes, list(cells.categories), [1] * len(cells.categories))

    def categorical(self) -> "pd.Categorical[int]":
        numbers = pd.RangeIndex(len(self.meters))
        return pd.Categorical.from_codes(self.codes, numbers, validate=False)

    def reactive(self) -> Bools:
        """Mark the rows that are not active energy. One element may stand for all."""
        if 0 not in self.signs:
            return np.zeros(1, bool)
        return np.asarray(np.array(self.signs)[self.codes] == 0)


def find_channels(roles: Roles) -> Channels:
    """For the columns of values one below the other."""
    channels = _of_rows(roles)
    count = len(roles.values)
    if count == 1:  # even a column of exports is then the very thing that was asked for
        return channels
    columns = np.arange(count, dtype=np.int32).repeat(len(channels.codes))
    channels = replace(channels, codes=np.tile(channels.codes, count))
    headings = [column.name for column in roles.values]
    if roles.by_meter:
        return channels.split(columns, headings, [1] * count)
    return channels.split(columns, [""] * count, [names.sign_of(name) for name in headings])


def _of_rows(roles: Roles) -> Channels:
    channels = Channels(np.zeros(len(roles.values[0].cells), np.int8), [""], [1])
    for column in filter(None, (roles.scenario, roles.meter)):
        channels = channels.by(column)
    if not roles.channel:
        return channels
    cells = categories(roles.channel.cells).remove_unused_categories()
    signs = _signs(list(cells.categories), roles.channel.name)
    return channels.split(cells.codes, [""] * len(signs), signs)


def _signs(cells: list[str], column: str) -> list[int]:
    if not all(names.sign_of(cell) or names.REACTIVE(cell) for cell in cells):
        raise InputError(
            f'"{column}" names a channel that is neither import nor export; pass --only'
        )
    fed_in = [cell for cell in cells if names.sign_of(cell) < 0]
    if len({names.GENERATION(cell) and not names.EXPORT(cell) for cell in fed_in}) > 1:
        raise InputError("the file has both export and generation; pass --only to choose")
    return [0 if names.REACTIVE(cell) else names.sign_of(cell) for cell in cells]


def find_meter(roles: Roles, stamps: Dates) -> Column | None:
    """A column that is not called meter_id names meters only if it tells apart rows with the same
    time: a site keeps one series when its meter is exchanged.
    """
    telling = _telling_apart(roles, stamps)
    if not telling:
        return roles.meter
    way_out = "--only with the one to keep"
    if roles.kind == "load" and not roles.meter:
        for column in telling:
            if names.METER(column.name):
                return column
        way_out = f'--meter "{telling[0].name}" if it names meters, or {way_out}'
    raise InputError(f'"{telling[0].name}" tells several series apart; pass {way_out}')


def _telling_apart(roles: Roles, stamps: Dates) -> list[Column]:
    """The labels that best tell apart the rows that share a time and a channel."""

    def repeats(channels: Channels) -> float:
        keys = keys_of(channels.codes[:SAMPLE], stamps[:SAMPLE].view(np.int64))
        return 1 - len(pd.unique(keys)) / len(keys)

    varied = [column for column in roles.labels if len(column.distinct) > 1]
    if not varied:
        return []
    channels = _of_rows(roles)
    if (before := repeats(channels)) <= REPEATS:
        return []
    after = {column: repeats(channels.by(column)) for column in varied}
    return [
        column for column in varied if after[column] < min(before / 2, min(after.values()) + 0.01)
    ]


def find_attributes(roles: Roles) -> dict[str, str]:
    """Each meter's value in the last row that gives one."""
    if not roles.attribute:
        return {}
    if not roles.meter:
        raise InputError("--attribute needs a column of meter ids")
    channels = _of_rows(roles)
    last = pd.Series(categories(roles.attribute.cells)).groupby(channels.codes).last().dropna()
    pairs = zip(last.index, last, strict=True)
    return {channels.meters[code]: value for code, value in pairs if code >= 0}
