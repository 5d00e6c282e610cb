"""From readings to whole local days, as in section 3.1.5 of the load paper."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from gan.data import Bools, Dates, Days, Floats, Ints, run_starts, varied
from schemas.errors import InputError
from schemas.manifest import Shape
from schemas.records import TREATMENTS, Cleaning
from tasks.ingest.clock import DAY_MINUTES, timeline
from tasks.ingest.grid import day_grid, model_step
from tasks.ingest.readings import Readings

MOST_MISSING_MINUTES = 120
FEWEST_DAYS, FEWEST_VARIED_DAYS = 50, 25
MOST_DECIMALS = 6
LIFELESS = 0.95  # the share of a meter's days that are flat
LOG_ENTRIES = 200
WHOLE, FILLED, DROPPED_GAPS, DROPPED_EMPTY, SET_ASIDE = range(len(TREATMENTS))


@dataclass(frozen=True)
class Prepared:
    days: Days
    meter_ids: list[str]  # by series number
    shape: Shape
    cleaning: Cleaning
    log: list[dict[str, str]]  # names real meters

    @cached_property
    def shortfall(self) -> str | None:
        """Why the days are not enough to train on, if they are not."""
        if len(self.days) < FEWEST_DAYS:
            return f"too short: training needs {FEWEST_DAYS} days, and it has {self.cleaning}"
        if np.count_nonzero(varied(self.days.values)) < FEWEST_VARIED_DAYS:
            return (
                f"fewer than {FEWEST_VARIED_DAYS} days have values that change, which is too few "
                "to learn from without giving those days away"
            )
        return None

    def require_enough(self) -> None:
        if reason := self.shortfall:
            raise InputError(reason)


def prepare(readings: Readings) -> Prepared:
    step = model_step(readings)
    grid, ids = day_grid(readings.table, step)
    span = np.arange(grid.dates.min(), grid.dates.max() + 1)
    day = (grid.dates - span[0]).astype(int)  # each row's place in the span
    visits = _visits(span, step, readings.timezone)
    absent = np.isnan(grid.values)
    treatments = _treatments(absent, (visits > 0)[day], step)
    decimals = _decimals(grid.values)
    _interpolate(grid.values, (treatments <= FILLED) & absent.any(axis=1), decimals)

    dead = stuck = np.zeros(len(ids), bool)
    if readings.columns.meter and not readings.columns.scenario:
        dead, stuck = _lifeless(grid, treatments <= FILLED)
    treatments[(dead | stuck)[grid.series]] = SET_ASIDE
    meters = readings.meters - np.count_nonzero(dead | stuck)
    usable = treatments <= FILLED
    counts = np.bincount(treatments, minlength=len(TREATMENTS))
    cleaning = Cleaning(
        whole=counts[WHOLE],
        filled=counts[FILLED],
        dropped_gaps=counts[DROPPED_GAPS],
        dropped_empty=counts[DROPPED_EMPTY],
        set_aside=counts[SET_ASIDE],
        dead_meters=dead.sum(),
        stuck_meters=stuck.sum(),
        clock_changes=(usable & (visits != 1).any(axis=1)[day]).sum(),
    )
    shape = Shape(
        kind=readings.columns.kind,
        unit="kW" if readings.columns.kind == "load" else readings.columns.unit,
        timezone=readings.timezone,
        step_minutes=step,
        first_day=span[0].item(),
        last_day=span[-1].item(),
        meters=max(1, meters) if readings.meters > 1 else None,
        decimals=decimals,
    )
    days = _by_name(grid, usable, ids)
    return Prepared(days, sorted(ids), shape, cleaning, _log(grid, treatments, ids))


def _treatments(absent: Bools, on_clock: Bools, step: int) -> Ints:
    """What becomes of each day. An interval that the clock skips is not missing."""
    missing = (absent & on_clock).sum(axis=1) * step
    cases = [absent.all(axis=1), missing > MOST_MISSING_MINUTES, missing > 0]
    return np.select(cases, [DROPPED_EMPTY, DROPPED_GAPS, FILLED], WHOLE)


def _by_name(grid: Days, usable: Bools, ids: list[str]) -> Days:
    """Number the series by name, so that the order of a file's rows makes no difference."""
    series = np.argsort(np.argsort(ids)).astype(np.int32)[grid.series]
    rows = np.flatnonzero(usable)[np.argsort(series[usable], kind="stable")]
    return Days(grid.values.astype(np.float32).take(rows, axis=0), grid.dates[rows], series[rows])


def _lifeless(grid: Days, usable: Bools) -> tuple[Bools, Bools]:
    """Mark the dead meters, whose days are nearly all zero, and the stuck, nearly all flat."""
    flat = usable & ~varied(grid.values)
    days, flats, zeros = (
        np.bincount(grid.series, marked)
        for marked in (usable, flat, flat & (grid.values[:, 0] == 0))
    )
    lifeless = (days > 0) & (flats >= LIFELESS * days)
    return lifeless & (zeros * 2 > flats), lifeless & (zeros * 2 <= flats)


def _log(grid: Days, treatments: Ints, ids: list[str]) -> list[dict[str, str]]:
    """The longest stretches of days that were not whole."""
    starts = run_starts(treatments + len(TREATMENTS) * grid.series)
    ends = np.append(starts[1:], len(treatments)) - 1
    stretches = np.column_stack([starts, ends])[treatments[starts] != WHOLE]
    longest = np.argsort(stretches[:, 0] - stretches[:, 1], kind="stable")[:LOG_ENTRIES]
    return [
        {
            "meter": ids[grid.series[first]],
            "first": str(grid.dates[first]),
            "last": str(grid.dates[last]),
            "action": TREATMENTS[treatments[first]],
        }
        for first, last in stretches[np.sort(longest)]
    ]


def _visits(span: Dates, step: int, zone: str | None) -> Ints:
    """How often the clock passes through each interval: 0 or 2 at a clock change."""
    width = DAY_MINUTES // step
    _, places = timeline(span, step, zone)
    return np.bincount(places, minlength=len(span) * width).reshape(-1, width)


def _interpolate(values: Floats, rows: Bools, decimals: int) -> None:
    filled = pd.DataFrame(values[rows].T).interpolate(limit_direction="both")
    values[rows] = filled.to_numpy().T.round(decimals)


def _decimals(values: Floats) -> int:
    """The decimals that nearly all readings need."""
    sample = values[:: max(1, len(values) // 2000)].ravel()
    sample = sample[np.isfinite(sample) & (sample != 0)]
    for decimals in range(MOST_DECIMALS):
        exact = np.isclose(sample, sample.round(decimals), rtol=2e-7, atol=0)
        if exact.sum() >= 0.995 * len(sample):
            return decimals
    return MOST_DECIMALS
