"""Paths from past origins, each made by a model that has seen only what came before."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gan.data import Days, Draw, Floats
from gan.family import Progress
from gan.model import fit
from schemas.errors import InputError
from schemas.records import Job, Week
from tasks.evaluate.calibration import judge_week

PATHS = 256
REFIT_WEEKS = 9


def past_paths(
    job: Job, days: Days, progress: Progress
) -> Iterator[tuple[Days, Floats, np.datetime64]]:
    """Yield each week's real days, the paths on those days, and the origin."""
    assert job.backtest
    # Today's cap and floor were not in force then.
    training = replace(job.training, horizon=7, cap=None, floor=None)
    model = None
    for week in range(job.backtest.weeks):
        dates = np.datetime64(job.backtest.start) + 7 * week + np.arange(7)
        history = days[days.dates < dates[0]]
        real = days[np.isin(days.dates, dates)]
        if model is None or week % REFIT_WEEKS == 0:
            model = fit(job.model, history, training, lambda _: None)
        if len(real):
            draw = Draw(
                dates, np.arange(PATHS), np.zeros(PATHS, int), training.seed, history=history
            )
            yield real, model.sample(draw)[:, np.isin(dates, real.dates)], dates[0]
        progress((week + 1) / job.backtest.weeks)


def backtest(job: Job, days: Days, progress: Progress) -> list[Week]:
    weeks = [
        judge_week(origin, paths, real.values)
        for real, paths, origin in past_paths(job, days, progress)
    ]
    if not weeks:
        raise InputError("the weeks of the backtest have no whole days of prices")
    return weeks
