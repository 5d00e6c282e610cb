"""The `wattloom` command: its names and options. Each command imports only what it needs."""

import sys
from datetime import date
from pathlib import Path
from typing import Annotated

from cyclopts import (
    App,
    CycloptsError,
    MissingArgumentError,
    Parameter,
    UnusedCliTokensError,
    validators,
)
from pydantic import ValidationError

from gan.table import MODELS
from schemas.config import CONFIG_FILE, load_config
from schemas.errors import InputError, WattloomError
from schemas.settings import (
    Compute,
    Fitting,
    Freshness,
    Modelling,
    Publishing,
    Reading,
    Sampling,
    Stores,
    Workers,
    explain,
)
from tasks.startup import start_lean


def _version() -> str:
    from importlib.metadata import version

    return version("wattloom")


app = App(
    name="wattloom",
    help="Synthetic smart-meter data and electricity price scenarios.",
    version=_version,
    default_parameter=Parameter(negative=()),
    result_action="return_value",
)
reproduce = App(name="reproduce", help="Print a paper's result tables for your files.")
app.command(reproduce)

ReadingFlags = Annotated[Reading, Parameter(name="*", group="Reading a file")]
FittingFlags = Annotated[Fitting, Parameter(name="*", group="Training")]
ModellingFlags = Annotated[Modelling, Parameter(name="*", group="Training")]
WorkerFlags = Annotated[Workers, Parameter(name="*", group="Training")]
SamplingFlags = Annotated[Sampling, Parameter(name="*", group="Sampling")]
StoreFlags = Annotated[Stores, Parameter(name="*", group="Storage")]
ComputeFlags = Annotated[Compute, Parameter(name="*", group="Training")]
PublishingFlags = Annotated[Publishing, Parameter(name="*", group="Storage")]
FreshnessFlags = Annotated[Freshness, Parameter(name="*")]
ConfigFlag = Annotated[
    Path | None, Parameter(group="Storage", help="The config file: by default wattloom.toml.")
]
JsonFlag = Annotated[bool, Parameter(help="Print JSON for another program.")]
# Frozen, so they can serve as defaults; `model_construct` leaves building validators until used.
READING = Reading.model_construct()
FITTING = Fitting.model_construct()
WORKERS = Workers.model_construct()
MODELLING = Modelling.model_construct()
SAMPLING = Sampling.model_construct()
PUBLISHING = Publishing.model_construct()
FRESHNESS = Freshness.model_construct()
STORES = Stores.model_construct()
COMPUTE = Compute.model_construct()


@app.command
def demo(*, folder: Path = Path("wattloom-demo")) -> int:
    """Run the whole job on simulated data, with no set-up.

    Args:
        folder: Where to put the simulated readings and the results.
    """
    from deployments.commands.demo import demo

    return demo(folder)


@app.command
def init(*, config: ConfigFlag = None) -> None:
    """Write a commented wattloom.toml."""
    path = config or CONFIG_FILE
    try:
        with path.open("xb") as file:
            file.write((Path(__file__).parent / "examples" / "starter.toml").read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    print(f"Wrote {path}. Name your data in it, then start `wattloom run`.")


@app.command
def check(
    file: Path,
    /,
    *,
    json: JsonFlag = False,
    toml: bool = False,
    name: str | None = None,
    save: Path | None = None,
    reading: ReadingFlags = READING,
) -> None:
    """Read and validate a file, and say what was understood.

    Args:
        file: The readings or prices.
        toml: Print the dataset's entry for wattloom.toml instead.
        name: The name to give it there.
        save: A Parquet or CSV file to write the tidy table to.
    """
    from deployments.commands.check import check

    check(file, reading, name=name, as_json=json, as_toml=toml, save=save)


@app.command
def run(
    file: Path | None = None,
    /,
    *,
    name: str | None = None,
    reading: ReadingFlags = READING,
    modelling: ModellingFlags = MODELLING,
    compute: ComputeFlags = COMPUTE,
    stores: StoreFlags = STORES,
    publishing: PublishingFlags = PUBLISHING,
    config: ConfigFlag = None,
) -> int:
    """Train, score and publish.

    The usual models are loom, the pick of the paper on that kind of data, and copula; with
    --horizon, loom and bootstrap.

    Args:
        file: The readings. Without it, the datasets of wattloom.toml are run.
        name: The dataset's public name; without FILE, the one dataset of the config to run.
    """
    from deployments.commands.run import choose_datasets, run

    chosen = choose_datasets(load_config(config), file, name, reading)
    return run(chosen.resolved(reading, modelling, compute, stores, publishing))


@app.command
def sample(
    dataset: str,
    /,
    *,
    to: Path,
    sampling: SamplingFlags = SAMPLING,
    stores: StoreFlags = STORES,
    config: ConfigFlag = None,
) -> None:
    """Draw more data from a saved model.

    Args:
        dataset: The dataset's name.
        to: The Parquet or CSV file to write.
    """
    from deployments.commands.sample import sample

    sample(dataset, sampling, load_config(config).resolved(stores), to)


@app.command
def evaluate(
    real: Path,
    synthetic: Path,
    /,
    *,
    holdout: Path | None = None,
    json: JsonFlag = False,
    reading: ReadingFlags = READING,
) -> int:
    """Score synthetic data made by any tool, and put it through the gate.

    Args:
        real: The data that the generator was trained on.
        synthetic: What it made: readings, or a row for each day and a column for each interval.
        holdout: Real data that it never saw.
    """
    from deployments.commands.evaluate import evaluate

    return evaluate(real, synthetic, holdout, reading, as_json=json)


@app.command
def backtest(
    file: Path,
    /,
    *,
    start: date | None = None,
    weeks: Annotated[int | None, Parameter(validator=validators.Number(gte=1, lte=520))] = None,
    json: JsonFlag = False,
    reading: ReadingFlags = READING,
    fitting: FittingFlags = FITTING,
    workers: WorkerFlags = WORKERS,
) -> int:
    """Score seven-day price paths from past weekly origins against what followed.

    The usual models are loom and bootstrap.

    Args:
        file: The prices.
        start: The first day of the first week: by default so that the last ends with the data.
        weeks: How many origins: by default up to 26.
    """
    from deployments.commands.backtest import backtest

    flags = [Reading(kind="price"), reading, fitting, workers]
    return backtest(file, start, weeks, flags, as_json=json)


@app.command
def serve(
    *,
    host: str = "127.0.0.1",
    port: Annotated[int, Parameter(validator=validators.Number(gte=1, lte=65535))] = 4200,
    config: ConfigFlag = None,
) -> None:
    """Run every night, and on demand from the Prefect UI.

    Args:
        host: Where to listen. Beyond loopback, set PREFECT_SERVER_API_AUTH_STRING=user:password.
        port: The port of the UI and its API.
    """
    from deployments.commands.serve import serve

    serve(config, host, port)


@app.command
def provision(*, buckets: tuple[str, str] | None = None, config: ConfigFlag = None) -> int:
    """Put the deployments on a work pool of the Prefect server in PREFECT_API_URL.

    Args:
        buckets: Also create these two S3 buckets, for the public and the private store.
    """
    from deployments.commands.provision import provision

    return provision(config, buckets)


@app.command
def status(
    *, freshness: FreshnessFlags = FRESHNESS, stores: StoreFlags = STORES, config: ConfigFlag = None
) -> int:
    """Show each dataset's newest release. Fails if one is missing or too old."""
    from deployments.commands.status import status

    return status(load_config(config).resolved(freshness, stores))


@app.command
def models() -> None:
    """List the models."""
    from deployments.terminal import show_table

    rows = [(name, row.summary, row.source) for name, row in MODELS.items()]
    show_table(["Model", "What it is", "Source"], rows)


@reproduce.command(name="load")
def reproduce_load(
    files: list[Path],
    /,
    *,
    grid: bool = False,
    reading: ReadingFlags = READING,
    fitting: FittingFlags = FITTING,
    workers: WorkerFlags = WORKERS,
) -> int:
    """The load paper's Table 7: its four GANs on all days, with nothing published.

    Args:
        files: The readings, a dataset in each file.
        grid: Run the paper's search over 108 settings of conv1d-wgan-gp instead.
    """
    from deployments.commands.reproduce_load import reproduce_load

    return reproduce_load(files, [Reading(kind="load"), reading, fitting, workers], grid=grid)


@reproduce.command(name="price")
def reproduce_price(
    file: Path,
    /,
    *,
    plots: Path | None = None,
    reading: ReadingFlags = READING,
    fitting: FittingFlags = FITTING,
    workers: WorkerFlags = WORKERS,
) -> int:
    """The price paper's Tables 2 and 3: its twelve GANs and loom, with nothing published.

    Args:
        file: The prices.
        plots: An HTML file to write the paper's plots to.
    """
    from deployments.commands.reproduce_price import reproduce_price

    return reproduce_price(file, [Reading(kind="price"), reading, fitting, workers], plots)


def main(arguments: list[str] | None = None) -> int:
    start_lean()
    try:
        return app(arguments, exit_on_error=False, print_error=False) or 0
    except CycloptsError as error:
        return _fail(InputError(_misuse(error)))
    except WattloomError as error:
        return _fail(error)


def _misuse(error: CycloptsError) -> str:
    if isinstance(error.__cause__, ValidationError):
        return explain(error.__cause__)
    if isinstance(error, MissingArgumentError) and error.argument:
        return f"{error.argument.name} must be given, with a value"
    if isinstance(error, UnusedCliTokensError):
        return f"cannot place {' '.join(error.unused_tokens or [])}; repeat a flag for each value"
    return str(error)


def _fail(error: WattloomError) -> int:
    print(f"wattloom: {error}", file=sys.stderr)
    return error.exit_status
