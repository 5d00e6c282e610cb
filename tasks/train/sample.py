"""More data from a release's saved model."""

import calendar
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gan.calendar import months
from gan.data import Days
from gan.model import ModelFileError, load
from gan.table import MODELS
from schemas.errors import InputError, WattloomError
from schemas.manifest import Manifest, Shape
from schemas.settings import Sampling
from schemas.tables import FIRST_YEAR, LAST_YEAR
from tasks.storage.arrays import unpack
from tasks.storage.history import newest_release
from tasks.storage.store import Store
from tasks.storage.tables import require_free, saving
from tasks.train.plan import output_shape
from tasks.train.scenarios import Scenarios
from tasks.train.screen import Screen


class Drawn(NamedTuple):
    model: str
    notes: list[str]  # what whoever uses the data should know


def sample(private: Store, dataset: str, options: Sampling, path: Path) -> Drawn:
    """Write a Parquet or CSV file, which appears only when whole."""
    require_free(path, "--to")
    release = newest_release(private, dataset)
    manifest = release.manifest
    name = options.model or manifest.best or next(iter(manifest.models))
    if name not in manifest.models:
        raise InputError(f'{dataset} has no model "{name}", only {", ".join(manifest.models)}')
    if (result := manifest.models[name]).status != "published":
        raise WattloomError(
            f"{dataset}: {name} cannot be sampled ({result.status}): {result.reason}"
        )
    shape = _span(output_shape(release.data, manifest.horizon_days), options, manifest.horizon_days)
    shape = _fleet(shape, options, dated=MODELS[name].dated)
    train = unpack(private.read(release.data.key("train.npz")))
    try:
        model = load(private.read(release.jobs[name].model_key))
        order = Scenarios(model, shape, options.seed, train)
        screen = Screen(options.scenarios * order.meters * shape.days)
        with saving(order.tables(options.scenarios, screen.see), path):
            if manifest.privacy_gate:
                screen.require_original(train, result.limits)
    except ModelFileError as error:
        raise WattloomError(f"{dataset}: {error}") from None
    return Drawn(name, list(_notes(order, manifest, train)))


def _notes(order: Scenarios, manifest: Manifest, train: Days) -> Iterator[str]:
    if (order.seed, order.shape.first_day, order.shape.days) == (
        manifest.seed,
        manifest.first_day,
        manifest.days,
    ):
        yield "It starts with the release's own scenarios; another --seed gives new ones only."
    unseen = np.setdiff1d(months(order.dates), months(train.dates))
    if len(unseen) and not manifest.horizon_days:
        names = ", ".join(calendar.month_name[month + 1] for month in unseen)
        yield f"The model has seen no day of {names}, so it does not know the season there."


def _span(shape: Shape, options: Sampling, horizon: int | None) -> Shape:
    first = options.start or shape.first_day
    days = options.days or shape.days
    if horizon and (first != shape.first_day or days > horizon):
        raise InputError(f"these paths start on {shape.first_day} and last up to {horizon} days")
    if first.year < FIRST_YEAR or days > (date(LAST_YEAR, 1, 1) - first).days:
        raise InputError(f"the dates must lie between {FIRST_YEAR} and {LAST_YEAR}")
    return shape.spanning(first, days)


def _fleet(shape: Shape, options: Sampling, *, dated: bool) -> Shape:
    if options.meters and not shape.meters:
        raise InputError("--meters is for fleets, and this dataset is a single series")
    attribute = shape.attribute
    if options.attribute:
        if not (attribute and dated):
            raise InputError("--attribute needs loom, trained with `wattloom run --attribute`")
        if options.attribute not in attribute.meters:
            raise InputError(f"the values of {attribute.column} are {', '.join(attribute.meters)}")
        meters = {value: int(value == options.attribute) for value in attribute.meters}
        attribute = attribute.model_copy(update={"meters": meters})
    return shape.model_copy(
        update={"meters": options.meters or shape.meters, "attribute": attribute}
    )
