"""Which jobs a dataset needs."""

import hashlib
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any

from gan.table import DEFAULT_MODELS, Training
from schemas.manifest import Shape
from schemas.records import Data, Job
from schemas.settings import Modelling

DEFAULT_SCENARIOS = 10


def plan_jobs(data: Data, settings: Modelling) -> dict[str, Job]:
    training = Training(
        seed=settings.seed,
        epochs=settings.epochs,
        country=settings.country,
        attributes=data.attributes,
    )
    scenarios = scenario_count(data.shape, settings)
    return {
        model: Job(data=data, model=model, training=training, scenarios=scenarios, code=code_hash())
        for model in settings.model or DEFAULT_MODELS[data.shape.kind]
    }


def paper_job(data: Data, model: str, settings: Modelling, **overrides: Any) -> Job:
    """A job that follows a paper to the letter, and whose output must not be published."""
    training = Training(seed=settings.seed, epochs=settings.epochs, raw_range=True, **overrides)
    return Job(data=data, model=model, training=training, scenarios=0, code=code_hash())


def scenario_count(shape: Shape, settings: Modelling) -> int:
    return settings.scenarios or (1 if shape.meters else DEFAULT_SCENARIOS)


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
