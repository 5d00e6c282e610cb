"""Scoring a file of synthetic data that any tool has made."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from gan.data import Days
from schemas.errors import InputError, naming
from schemas.manifest import Scores
from schemas.settings import Reading
from tasks.evaluate.gate import Verdict, judge
from tasks.evaluate.samples import Real
from tasks.evaluate.score import baseline, score
from tasks.ingest.dataset import split
from tasks.ingest.formats.files import read_sheets
from tasks.ingest.prepare import Prepared, prepare
from tasks.ingest.read import read_readings
from tasks.ingest.readings import Readings

FEWEST_DAYS = 20
NEED_DATES = (
    "autocorrelation",
    "midnight_ramps",
    "weekday",
    "season",
    "forecast",
    "peak_of_10",
    "peak_of_100",
)


@dataclass(frozen=True)
class Evaluation:
    scores: Scores
    real: Scores
    verdict: Verdict


def evaluate_files(
    real: Path, synthetic: Path, holdout: Path | None, options: Reading
) -> Evaluation:
    """`real` is what the generator was trained on, and `holdout` what it never saw."""
    with naming(real):
        seen = prepare(readings := read_readings(real, options))
        seen.require_enough()
        parts = _with_holdout(seen, _read(holdout, options)) if holdout else split(seen)
    days, meters, dated = _synthetic(synthetic, seen, readings, options)
    width = seen.days.values.shape[1]
    if days.values.shape[1] != width or len(days) < FEWEST_DAYS:
        raise InputError(
            f"{synthetic}: has {len(days)} whole days of {days.values.shape[1]} steps, and needs "
            f"{FEWEST_DAYS} or more of {width}"
        )
    data, unseen = Real.of(*parts), holdout is not None
    scores = score(data, days, meters, unseen=unseen)
    reference = baseline(data)
    for name in () if dated else NEED_DATES:
        scores.scores.pop(name, None)
    return Evaluation(scores, reference, judge(scores, reference, privacy=True, unseen=unseen))


def _read(path: Path, options: Reading) -> Prepared:
    with naming(path):
        return prepare(read_readings(path, options))


def _with_holdout(seen: Prepared, unseen: Prepared) -> tuple[Days, Days]:
    """Number the series of both files alike."""
    if unseen.shape.step_minutes != seen.shape.step_minutes or len(unseen.days) < FEWEST_DAYS:
        raise InputError(f"--holdout must have the same step, and {FEWEST_DAYS} whole days or more")
    numbers = pd.factorize(pd.Index(seen.meter_ids + unseen.meter_ids))[0][len(seen.meter_ids) :]
    return seen.days, Days(unseen.days.values, unseen.days.dates, numbers[unseen.days.series])


def _synthetic(
    path: Path, real: Prepared, readings: Readings, options: Reading
) -> tuple[Days, int | None, bool]:
    """Return the days, the size of a scenario's fleet, and whether the days are dated."""
    shape = real.shape
    zone = shape.timezone if shape.timezone and shape.timezone[0].isalpha() else None
    try:
        names = next(read_sheets(path)).cells.column_names
    except InputError as error:
        if (rows := _rows_of_days(path, real.days.values.shape[1])) is None:
            raise InputError(f"{path}: {error}") from None
        return Days(rows.values * np.float32(readings.factor), rows.dates, rows.series), None, False
    like_real = "scenario" not in names and (
        shape.value_column not in names or readings.columns.value in names
    )
    made = _read(path, options if like_real else Reading(kind=shape.kind, timezone=zone))
    return made.days, made.shape.meters, True


def _rows_of_days(path: Path, width: int) -> Days | None:
    """Tools for tables give a row for each day and a column for each interval, with no dates."""
    try:
        table = pd.read_parquet(path) if path.suffix.lower() == ".parquet" else pd.read_csv(path)
    except (OSError, ValueError):
        return None
    values = table.select_dtypes("number").to_numpy(np.float32)
    if values.shape[1] != width or not np.isfinite(values).all():
        return None
    return Days(values, np.arange(len(values)).astype("M8[D]"), np.arange(len(values)))
