"""The flows that Prefect deployments start. Their forms offer the datasets of WATTLOOM_CONFIG.

A form names datasets and models, and never a path or a secret, since Prefect stores what is typed.
"""

from datetime import date
from typing import TYPE_CHECKING, Annotated

from prefect import flow
from pydantic import Field

from deployments.forms import choice, given, narrowed, on_death, print_end
from flows import backtest as backtesting
from flows.cluster import OnDemand
from flows.context import using
from flows.regenerate import regenerate
from gan.table import MODELS
from schemas.config import served_config
from schemas.settings import Modelling, Sampling
from tasks.train.task import publish_sample

NIGHT_SECONDS = 20 * 3600
CONFIG = served_config()

NAMES = list(CONFIG.datasets)
PRICE_NAMES = [name for name, one in CONFIG.datasets.items() if one.kind != "load"] or NAMES

if TYPE_CHECKING:
    DatasetName = str
    PriceDataset = str
    ModelName = str
    ModelOrBest = str
else:
    DatasetName, PriceDataset = choice(NAMES), choice(PRICE_NAMES)
    ModelName, ModelOrBest = choice(list(MODELS)), choice(["best", *MODELS])
Amount = Annotated[int, Field(ge=0, le=1_000_000)]


@flow(
    name="wattloom-nightly",
    task_runner=OnDemand(),
    timeout_seconds=NIGHT_SECONDS,
    on_completion=[print_end],
    on_crashed=[print_end, on_death],
    on_failure=[print_end, on_death],
)
def nightly() -> None:
    """Regenerate every dataset whose data or settings have changed."""
    with using(served_config()):
        regenerate.fn()


@flow(name="wattloom-ad-hoc", task_runner=OnDemand(), timeout_seconds=NIGHT_SECONDS)
def ad_hoc(
    datasets: list[DatasetName] = [],  # noqa: B006
    models: list[ModelName] = [],  # noqa: B006
    epochs: Amount = 0,
    scenarios: Amount = 0,
    seed: Amount = 0,
    make_latest: bool = False,
) -> None:
    """Train and score now. The result is a trial, unless you make it the latest.

    Args:
        datasets: Which to run. Leave it empty for all.
        models: Which to train. Leave it empty for each dataset's own.
        epochs: How long to train; 0 keeps the configured length.
        scenarios: How many runs through time to make; 0 keeps the configured number.
        seed: Another seed gives other data; 0 keeps the configured one.
        make_latest: Point latest.json at the result, so that consumers get it.
    """
    modelling = Modelling(**given(model=models, epochs=epochs, scenarios=scenarios, seed=seed))
    with using(narrowed(datasets, modelling, trial=not make_latest)):
        regenerate.fn()


@flow(name="wattloom-sample", timeout_seconds=NIGHT_SECONDS)
def sample(
    dataset: DatasetName = NAMES[0],
    start: date | None = None,
    days: Amount = 0,
    model: ModelOrBest = "best",
    scenarios: Amount = 1,
    meters: Amount = 0,
    seed: Amount = 0,
) -> None:
    """Draw more data from a saved model, into the dataset's samples folder in the public store.

    Args:
        dataset: Whose latest release to use.
        start: The first day: by default the release's.
        days: How many days; 0 gives as many as the release has.
        model: Which of the release's models to use.
        scenarios: How many runs through time to make.
        meters: How many meters to invent for a fleet; 0 gives as many as it has.
        seed: The same seed gives the same data.
    """
    chosen = None if model == "best" else model
    options = Sampling(
        **given(start=start, days=days, model=chosen, scenarios=scenarios, meters=meters, seed=seed)
    )
    publish_sample(dataset, options, CONFIG)


@flow(name="wattloom-backtest", task_runner=OnDemand(), timeout_seconds=NIGHT_SECONDS)
def backtest(
    dataset: PriceDataset = PRICE_NAMES[0], weeks: Annotated[int, Field(ge=1, le=520)] = 26
) -> None:
    """Score seven-day price paths from past weekly origins. Nothing is published.

    Args:
        dataset: Which prices to use.
        weeks: How many of the last weeks to test.
    """
    with using(narrowed([dataset], Modelling(model=[]))):
        backtesting.backtest.fn(weeks=weeks)
