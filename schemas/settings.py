"""Every setting, defined once for the command line and for wattloom.toml."""

import hashlib
import os
import re
import zoneinfo
from collections.abc import Callable
from datetime import date
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import unquote

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    FiniteFloat,
    ValidationError,
    model_validator,
)

from gan.table import MODELS
from schemas.errors import InputError

ONLY_PRICES = "paths are for prices only, since paths of load would start from private readings"
Kind = Literal["load", "price"]


def _known_model(name: str) -> str:
    if name not in MODELS:
        raise ValueError(f'unknown model "{name}"; the models are {", ".join(MODELS)}')
    return name


def _known_zone(name: str) -> str:
    zones = {zone.casefold(): zone for zone in zoneinfo.available_timezones()}
    if name.casefold() not in zones:
        raise ValueError(f'unknown time zone "{name}"; use a name such as Europe/Berlin or UTC')
    return zones[name.casefold()]


def _known_country(code: str) -> str:
    import holidays  # slow to import, and most datasets name no country

    country, _, region = code.upper().partition("-")
    regions = holidays.list_supported_countries()
    if country not in regions or (region and region not in regions[country]):
        raise ValueError(f'no holidays are known for "{code}"; use a code such as DE or DE-BY')
    return code.upper()


ModelName = Annotated[str, AfterValidator(_known_model)]
Zone = Annotated[str, AfterValidator(_known_zone)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]
Count = Annotated[int, Field(ge=1, le=1_000_000)]


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, use_attribute_docstrings=True, defer_build=True
    )

    def given(self) -> dict[str, Any]:
        """The settings that were named, which override those from a wider scope."""
        return {name: getattr(self, name) for name in self.model_fields_set}

    @classmethod
    def unknown_key(cls, key: str) -> str:
        return "unknown key"

    @classmethod
    def parse(cls, values: dict[str, Any], where: str = "") -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise InputError(where + explain(error, cls.unknown_key)) from None


def explain(error: ValidationError, hint: Callable[[str], str] = Settings.unknown_key) -> str:
    """Name each bad key and its fault, without its value, which may be a misplaced secret."""
    faults = []
    for fault in error.errors():
        key = ".".join(part for part in fault["loc"] if isinstance(part, str) and part != "[key]")
        unknown = fault["type"] == "extra_forbidden"
        cause = fault["msg"].removeprefix("Value error, ")
        if unknown:
            cause = hint(str(fault["loc"][-1]))
        faults.append(f"{key}: {cause}")
    return "; ".join(faults)


class Reading(Settings):
    """How to read a file. Each is needed only where the file does not say."""

    kind: Kind | None = None
    """Meter readings (load) or electricity prices (price)."""
    timezone: Zone | None = None
    """The zone whose days and clock the data follows, such as Europe/Berlin."""
    unit: str | None = None
    """W, kW, MW, Wh, kWh or MWh for load; a label such as EUR/MWh for prices."""
    stamp: Literal["start", "end"] | None = None
    """Which end of its interval a timestamp marks: the start, unless the file says otherwise."""
    cumulative: bool | None = None
    """The values are a register that counts up, and not the energy of single intervals."""
    time: str | None = None
    """The column of dates or timestamps."""
    meter: str | None = None
    """The column of meter ids, or `columns` where each column of values is a meter."""
    only: str | None = None
    """Keep only rows with a cell of this text, such as one market area's name."""
    value: str | None = None
    """The column of values: its name, or an unambiguous start of it."""
    duplicates: Literal["first", "last"] | None = None
    """Which to keep where one interval has different values."""
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    """The order of day, month and year in dates such as 03/04/24."""
    decimal: Literal["point", "comma"] | None = None
    """The decimal mark in numbers such as 1,234."""
    attribute: str | None = None
    """A fleet's column, such as a tariff, that loom should learn. Its values become public."""


class Fitting(Settings):
    """What to train."""

    model: list[ModelName] | None = None
    """A model to train in place of the usual ones; repeat it for several."""
    epochs: Count | None = None
    """How long to train. By default each model follows its own setting."""
    seed: Seed = 0
    """The same seed and data give the same output."""
    country: Annotated[str, AfterValidator(_known_country)] | None = None
    """Whose public holidays the data follows: a code such as TR, or DE-BY with a region."""


class Modelling(Fitting):
    """What to train, and what to make with it."""

    scenarios: Count | None = None
    """How many runs through time to make: by default 10, 1 for a fleet, or 1,000 paths."""
    horizon: Annotated[int, Field(ge=1, le=366)] | None = None
    """Make price paths for so many days after the data ends, published as DATASET-paths."""
    cap: FiniteFloat | None = None
    """The highest price of a path: by default one that recent prices pile up at, if any."""
    floor: FiniteFloat | None = None
    """The lowest price of a path: by default zero, or else twice the lowest negative one."""
    gate: Literal["on", "off"] | None = None
    """Whether output that fails a privacy check is withheld: by default for load, not prices."""


class Sampling(Settings):
    """What to draw from a saved model."""

    model: ModelName | None = None
    """Which model of the newest release to use: by default its best."""
    start: date | None = None
    """The first day, as 2030-01-31: by default the input's."""
    days: Count | None = None
    """How many days: by default as many as the input spans."""
    scenarios: Count = 1
    """How many synthetic runs through time to make."""
    meters: Count | None = None
    """How many meters to invent for a fleet: by default as many as the input has."""
    attribute: str | None = None
    """Give every meter this value of the dataset's attribute, in place of the real mix."""
    seed: Seed = 0
    """The same seed gives the same output."""


class Stores(Settings):
    """Where results go. A location is a folder or s3://bucket/prefix."""

    out: str = "synthetic"
    """The public store, which holds no real reading."""
    private: str = ".wattloom"
    """The private store, for everything that reveals real readings."""


class Workers(Settings):
    """How jobs run."""

    workers: Count | None = None
    """How many jobs run at once: by default one for each GPU, or else for each core."""
    gpu: bool | None = None
    """Whether jobs must run on workers with a GPU: by default, if there are any."""
    job_minutes: Annotated[float, Field(gt=0)] = 120
    """The time after which a job is stopped and fails."""


class Compute(Workers):
    """How and where jobs run."""

    scheduler: str | None = None
    """A Dask scheduler's address, to run jobs on its cluster. Both stores must then be on S3."""
    wait_seconds: Count = 120
    """How long jobs wait while the cluster has no worker that can take them."""


class Publishing(Settings):
    """What becomes of a release."""

    trial: bool = False
    """Write the release, but leave latest.json as it is."""
    keep_releases: Count | None = None
    """Delete all but so many of each dataset's newest releases. By default all are kept."""
    notify: str | None = None
    """The Prefect notification block to alert through, such as slack-webhook/ops."""
    public_url: str | None = None
    """The web address of the public store, for links to reports."""


class Freshness(Settings):
    max_age_hours: Annotated[float, Field(gt=0)] = 36
    """The age beyond which a dataset's latest release makes `wattloom status` fail."""


def is_path(location: str) -> bool:
    return "://" not in location and not location.startswith(("epias:", "env:"))


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _without_secret(source: str) -> str:
    password = r"^[\w+]+://[^/:]*:(?!\d+[/?]).*@|^https?://[^/?]*@"
    parameter = r"[?&;][\w-]*(password|passwd|pwd|token|secret|key|sig|signature)="
    if "://" in source and re.search(f"{password}|{parameter}", unquote(source), re.IGNORECASE):
        raise ValueError(
            "the address holds a password or token; put it in an environment variable and write "
            'source = "env:NAME"'
        )
    return source


class Dataset(Reading, Modelling):
    source: Annotated[str, AfterValidator(_without_secret)]
    """A file, folder or glob, an s3://, https:// or database address, epias:SERIES or env:NAME."""
    query: str | None = None
    """The SQL query that gives the readings, where the source is a database."""
    since: date | None = None
    """The first day to pull from EPİAŞ."""
    secret: str | None = None
    """The name of the Prefect Secret block that holds the source's credentials."""
    stale_days: Count | None = None
    """Alert when the last whole day is older than this."""
    keep_history: bool = True
    """Whether readings stay in the private snapshot once the source no longer has them."""

    @property
    def address(self) -> str:
        """The source, or what env:NAME stands for. It may hold a password, or be empty if unset."""
        if not self.source.startswith("env:"):
            return self.source
        return os.environ.get(self.source.removeprefix("env:"), "").strip()

    @model_validator(mode="after")
    def _limits_make_sense(self) -> Self:
        if self.cap is not None and self.floor is not None and self.cap <= self.floor:
            raise ValueError("the cap must lie above the floor")
        if self.horizon and self.kind == "load":
            raise ValueError(ONLY_PRICES)
        return self


def default_name(file: Path, kind: Kind) -> str:
    """A dataset's name is public, and a meter export's often holds a meter number or a person."""
    if kind == "price":
        return file.stem
    return "load-" + hashlib.sha256(file.stem.encode()).hexdigest()[:6]
