"""Which charts a report shows for a model."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from gan.data import Floats
from schemas.records import Trained
from tasks.evaluate import features
from tasks.evaluate.copies import Originals
from tasks.evaluate.price_paper import transformed
from tasks.evaluate.samples import Sample
from tasks.report import charts, path_charts, private_charts

CHARTED_DAYS = 4000
HISTOGRAM_HOURS = (3, 13, 19)
TRACE_DAYS = 4
NEAREST_PAIRS = 3
WEEKDAYS = "Mon Tue Wed Thu Fri Sat Sun"
MONTHS = "J F M A M J J A S O N D"


@dataclass(frozen=True)
class Figure:
    title: str
    note: str
    svg: Markup
    wide: bool = False


def public_figures(
    real: Sample, made: Sample, losses: dict[str, list[float]], unit: str
) -> list[Figure]:
    rng = np.random.default_rng(0)
    real, made = (part.clipped(*real.bounds) for part in (real, made))
    both = [part.draw(rng, CHARTED_DAYS) for part in (real, made)]
    days = [part.values for part in both]
    whole = (real, made)

    def of(feature: Callable[[Sample], Floats], parts: Iterable[Sample]) -> list[Floats]:
        return [feature(part) for part in parts]

    figures = [
        Figure(
            "The day",
            "Mean, and the band of eight days in ten",
            charts.daily_band(days, unit),
        ),
        Figure(
            "Memory",
            "How a value relates to earlier ones",
            charts.autocorrelation(of(features.autocorrelation, both)),
        ),
        Figure(
            "The week",
            "Mean level by weekday",
            charts.levels(of(features.weekday_levels, whole), WEEKDAYS),
        ),
        Figure(
            "The year",
            "Mean level by month",
            charts.levels(of(features.month_levels, whole), MONTHS),
        ),
        Figure(
            "Ramps",
            "Change from one step to the next",
            charts.histogram([np.diff(part) for part in days], unit),
        ),
    ]
    for hour in HISTOGRAM_HOURS:
        values = [part[:, hour * part.shape[1] // 24] for part in days]
        figures.append(
            Figure(f"At {hour:02}:00", "Distribution of values", charts.histogram(values, unit))
        )
    if losses:
        figures.append(Figure("Training", "Loss by epoch", charts.loss_curves(losses)))
    return figures


def private_figures(real: Sample, made: Sample, unit: str) -> list[Figure]:
    rng = np.random.default_rng(0)
    days = [part.draw(rng, CHARTED_DAYS // 8).values for part in (real, made)]
    # Sizes that differ by orders of magnitude would leave a fleet's small meters in one dot.
    spread = [np.arcsinh(part / (np.median(np.abs(days[0])) or 1)) for part in days]
    figures = [
        Figure(
            "Traces",
            "The same dates, real and synthetic",
            private_charts.traces(_same_dates(real, made), unit),
        ),
        Figure(
            "t-SNE",
            "A dot is a day; the colours should mix",
            private_charts.embedding(spread, linear=False),
        ),
        Figure(
            "PCA",
            "The two main directions in which days differ",
            private_charts.embedding(spread, linear=True),
        ),
    ]
    closeness, rows = Originals.of(real.values).match(days[1])
    for place, day in enumerate(np.argsort(closeness)[:NEAREST_PAIRS], 1):
        pair = private_charts.day_pair([real.values[rows[day]], days[1][day]], unit)
        figures.append(
            Figure(
                f"Closest pair {place}", f"Nearest in shape: the real {real.dates[rows[day]]}", pair
            )
        )
    return figures


def path_figures(job: Trained, paths: Floats, history: Floats | None, unit: str) -> list[Figure]:
    return [
        Figure(
            "Fan chart", "Where the paths lie", path_charts.fan(paths, history, unit), wide=True
        ),
        Figure(
            "Baseload average",
            "Over the whole horizon",
            path_charts.baseload(paths.mean(axis=(1, 2)), job.risk, unit),
        ),
        Figure("Backtest", "Each week's mean price", path_charts.past_weeks(job.weeks, unit)),
    ]


def paper_figures(real: Sample, made: Sample) -> list[Figure]:
    """The price paper's Figures 3, 4 and 6."""
    normal = [transformed(real.pool, part.values) for part in (real, made)]
    curves = [features.autocorrelation(part) for part in (real, made)]
    return [
        Figure("Histogram", "Of transformed prices", charts.histogram(normal, "Normal score")),
        Figure("Autocorrelation", "To 168 hours", charts.autocorrelation(curves)),
        Figure(
            "96 hours", "The same dates", private_charts.traces(_same_dates(real, made), "Price")
        ),
    ]


def _same_dates(real: Sample, made: Sample) -> list[Floats]:
    last = int(real.rows[len(real) // 2])
    twin = int(np.argmax(made.dates == real.pool.dates[last]))
    ends = Sample(real.pool, np.array([last]), False), made[twin : twin + 1]
    return [np.vstack([end.week_before[0], end.values])[-TRACE_DAYS:] for end in ends]
