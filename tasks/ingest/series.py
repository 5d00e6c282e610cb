"""Which series each row belongs to: its meter, and its channel of that meter."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gan.data import Dates, Ints
from schemas.errors import InputError
from tasks.ingest import vocabulary as names
from tasks.ingest.cells import labels
from tasks.ingest.columns import Roles, sign_of
from tasks.ingest.survey import Column

REPEATS = 0.2  # the share of rows whose time recurs, above which several series are suspected
SAMPLE = 3_000_000


@dataclass(frozen=True)
class Series:
    codes: Ints  # of each row; -1 where a label is empty
    meters: list[str]  # of each code
    signs: list[int]  # of each code; 0 for what is not active energy

    def split(self, codes: Ints, meters: list[str], signs: list[int]) -> "Series":
        joined = codes
        if len(self.meters) > 1 or self.codes.min() < 0:
            joined = np.where((codes < 0) | (self.codes < 0), -1, self.codes * len(meters) + codes)
        return Series(
            joined,
            ["/".join(filter(None, (old, new))) for old in self.meters for new in meters],
            [old * new for old in self.signs for new in signs],
        )

    def by(self, column: Column) -> "Series":
        found = labels(column.cells)
        return self.split(
            found.codes.astype(np.int32), list(found.categories), [1] * len(found.categories)
        )


def _repeats(stamps: Dates, codes: Ints) -> float:
    keys = stamps[:SAMPLE].view(np.int64) + (codes[:SAMPLE].astype(np.int64) << 40)
    return 1 - len(pd.unique(keys)) / len(keys)


def find_series(roles: Roles, stamps: Dates) -> tuple[Series, Column | None]:
    """Return the series of the file's rows, and the column of meters.

    A column that is not called meter_id counts only if it tells apart rows with the same time: a
    site keeps one series when its meter is exchanged.
    """
    series, meter = Series(np.zeros(len(stamps), np.int32), [""], [1]), roles.meter
    for column in filter(None, (roles.scenario, meter)):
        series = series.by(column)
    if roles.channel:
        found = labels(roles.channel.cells)
        kinds = {names.EXPORT(label) for label in found.categories if sign_of(label) < 0}
        if len(kinds) > 1:
            raise InputError("the file has both export and generation; pass --only to choose")
        signs = [0 if names.REACTIVE(label) else sign_of(label) for label in found.categories]
        series = series.split(found.codes.astype(np.int32), [""] * len(signs), signs)
    varied = [column for column in roles.labels if len(column.distinct) > 1]
    if varied and (repeats := _repeats(stamps, series.codes)) > REPEATS:
        left = {column: _repeats(stamps, series.by(column).codes) for column in varied}
        telling = [
            column
            for column in varied
            if left[column] < min(repeats / 2, min(left.values()) + 0.01)
        ]
        meters = [column for column in telling if names.METER(column.name)]
        if meters and roles.kind == "load" and not meter:
            return series.by(meters[0]), meters[0]
        if telling:
            fleet = (
                f'--meter "{telling[0].name}" if it names meters, or '
                if roles.kind == "load" and not meter
                else ""
            )
            raise InputError(
                f'"{telling[0].name}" tells several series apart; '
                f"pass {fleet}--only with the one to keep"
            )
    return series, meter
