"""More data from a release's saved model."""

from datetime import date
from pathlib import Path

from gan.model import ModelFileError, load
from gan.table import MODELS
from schemas.errors import InputError, WattloomError
from schemas.manifest import Shape
from schemas.settings import Sampling
from schemas.tables import FIRST_YEAR, LAST_YEAR
from tasks.arrays import unpack
from tasks.publish.history import newest_release
from tasks.publish.store import Store
from tasks.tables import require_format, saving
from tasks.train.plan import output_shape
from tasks.train.scenarios import Scenarios
from tasks.train.screen import Screen


def sample(private: Store, dataset: str, options: Sampling, path: Path) -> str:
    """Write a Parquet or CSV file, which appears only when whole, and name the model used."""
    require_format(path)
    release = newest_release(private, dataset)
    manifest = release.manifest
    name = options.model or manifest.best or next(iter(manifest.models))
    if name not in manifest.models:
        raise InputError(f'{dataset} has no model "{name}", only {", ".join(manifest.models)}')
    if (result := manifest.models[name]).status != "published":
        raise WattloomError(
            f"{dataset}: {name} cannot be sampled ({result.status}): {result.reason}"
        )
    shape = _span(
        _fleet(
            output_shape(release.data, manifest.horizon_days), options, dated=MODELS[name].dated
        ),
        options,
        manifest.horizon_days,
    )
    train = unpack(private.read(release.data.key("train.npz")))
    try:
        model = load(private.read(release.jobs[name].model_key))
    except ModelFileError as error:
        raise WattloomError(f"{dataset}: {error}") from None
    order = Scenarios(model, shape, options.seed, train)
    screen = Screen(options.scenarios * order.meters * shape.days)
    tables = order.tables(options.scenarios, screen.see)
    with saving(tables, path):
        if manifest.privacy_gate:
            screen.require_original(train, result.limits)
    return name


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
