"""Which jobs a dataset needs."""

import hashlib
from dataclasses import replace
from datetime import date, timedelta
from functools import cache, partial
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any

from gan.table import DEFAULT_MODELS, MODELS, PATH_MODELS, Training
from schemas.errors import InputError
from schemas.manifest import Shape
from schemas.records import Backtest, Data, Failure, Job
from schemas.settings import ONLY_PRICES, Modelling

DEFAULT_SCENARIOS, DEFAULT_PATHS = 10, 1000
BACKTEST_WEEKS, WEEKS_BEFORE = 26, 6
Plan = dict[str, Job | Failure]


def plan_jobs(data: Data, settings: Modelling) -> Plan:
    if settings.horizon:
        return path_jobs(data, settings, recent_weeks(data), scenario_count(data.shape, settings))
    job = partial(_job, data, _training(data, settings), scenario_count(data.shape, settings))
    only_paths = Failure.skipped("it only makes price paths, which --horizon asks for")
    models = settings.model or DEFAULT_MODELS[data.shape.kind]
    return {model: job(model) if MODELS[model].series else only_paths for model in models}


def backtest_jobs(data: Data, settings: Modelling, start: date | None, weeks: int | None) -> Plan:
    backtest = recent_weeks(data, weeks)
    if start:
        left = _whole_weeks(data, start)
        backtest = Backtest(start=start, weeks=weeks or max(1, min(BACKTEST_WEEKS, left)))
    models = list(dict.fromkeys([*(settings.model or PATH_MODELS), "bootstrap"]))
    return path_jobs(data, settings.model_copy(update={"model": models}), backtest, 0)


def path_jobs(data: Data, settings: Modelling, backtest: Backtest, paths: int) -> Plan:
    if data.shape.kind != "price":
        raise InputError(ONLY_PRICES)
    earliest = data.shape.first_day + timedelta(weeks=WEEKS_BEFORE)
    if backtest.start < earliest or backtest.weeks > _whole_weeks(data, backtest.start):
        raise InputError(
            f"a backtest needs {WEEKS_BEFORE} earlier weeks to learn from, so with these prices "
            f"its {backtest.weeks} weeks must lie between {earliest} and {data.last_whole_day}"
        )
    training = replace(
        _training(data, settings),
        horizon=settings.horizon or 7,
        cap=settings.cap,
        floor=settings.floor,
    )
    cannot = Failure.skipped("it makes unconnected days, and cannot continue from the present")
    return {
        model: _job(data, training, paths, model, backtest) if MODELS[model].paths else cannot
        for model in settings.model or PATH_MODELS
    }


def recent_weeks(data: Data, weeks: int | None = None) -> Backtest:
    """The last weeks of the data: by default half of them, up to half a year."""
    there = _whole_weeks(data, data.shape.first_day)
    weeks = weeks or max(1, min(BACKTEST_WEEKS, there // 2, there - WEEKS_BEFORE))
    return Backtest(start=data.last_whole_day + timedelta(1 - 7 * weeks), weeks=weeks)


def _whole_weeks(data: Data, start: date) -> int:
    return ((data.last_whole_day - start).days + 1) // 7


def paper_job(data: Data, model: str, settings: Modelling, **overrides: Any) -> Job | Failure:
    """A job that follows a paper to the letter, and whose output must not be published."""
    if not MODELS[model].series:
        return Failure.skipped("it only makes price paths")
    return _job(data, replace(_training(data, settings), raw_range=True, **overrides), 0, model)


def _training(data: Data, settings: Modelling) -> Training:
    return Training(
        seed=settings.seed,
        epochs=settings.epochs,
        country=settings.country,
        attributes=data.attributes,
    )


def _job(
    data: Data, training: Training, scenarios: int, model: str, backtest: Backtest | None = None
) -> Job:
    return Job(
        data=data,
        model=model,
        training=training,
        scenarios=scenarios,
        backtest=backtest,
        code=code_hash(),
    )


def fingerprint(data: Data, settings: Modelling) -> str:
    """Equal for runs that would publish the same."""
    parts = (
        data.model_dump_json(exclude={"private"}),
        settings.model_dump_json(include=set(Modelling.model_fields)),
        code_hash(),
    )
    return hashlib.sha256("".join(parts).encode()).hexdigest()


def scenario_count(shape: Shape, settings: Modelling) -> int:
    return settings.scenarios or (
        DEFAULT_PATHS if settings.horizon else 1 if shape.meters else DEFAULT_SCENARIOS
    )


def output_shape(data: Data, horizon: int | None) -> Shape:
    return (
        data.shape.spanning(data.last_whole_day + timedelta(1), horizon) if horizon else data.shape
    )


@cache
def versions() -> dict[str, str]:
    return {name: version(name) for name in ("wattloom", "tensorflow", "numpy", "scikit-learn")}


@cache
def code_hash() -> str:
    """Changes with anything that could change a job's result, so that it is then done again."""
    digest = hashlib.sha256(repr(versions()).encode())
    for package in ("gan", "tasks.train", "tasks.evaluate"):
        for path in sorted(Path(str(files(package))).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
