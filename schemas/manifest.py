"""The manifest: the public record of a release."""

import json
from datetime import date, datetime, timedelta
from typing import Literal, Self

from pydantic import BaseModel, Field

from schemas.errors import FormatError
from schemas.settings import Kind

FORMAT_VERSION = 1


class Record(BaseModel):
    """A JSON document in a store."""

    def to_bytes(self) -> bytes:
        return self.model_dump_json(indent=1).encode()

    @classmethod
    def from_bytes(cls, data: bytes, where: str) -> Self:
        try:
            version = json.loads(data).get("format_version", FORMAT_VERSION)
            if version > FORMAT_VERSION:
                raise FormatError(
                    f"{where} has storage format {version} and this Wattloom reads format "
                    f"{FORMAT_VERSION}; upgrade Wattloom"
                )
            return cls.model_validate_json(data)
        except (ValueError, AttributeError, TypeError):
            raise FormatError(f"{where} is damaged or was not written by Wattloom") from None


class Attribute(BaseModel):
    """A property of a fleet's meters, such as the tariff."""

    column: str
    meters: dict[str, int]  # by value


class Shape(BaseModel):
    """What synthetic data has in common with its input, apart from the values."""

    kind: Kind
    unit: str | None
    timezone: str | None
    step_minutes: int
    first_day: date
    last_day: date
    meters: int | None  # None for a single series
    decimals: int
    attribute: Attribute | None = None

    @property
    def value_column(self) -> str:
        return "load_kw" if self.kind == "load" else "price"

    def spanning(self, first: date, days: int) -> Self:
        return self.model_copy(update={"first_day": first, "last_day": first + timedelta(days - 1)})

    @property
    def days(self) -> int:
        return (self.last_day - self.first_day).days + 1


def _absent(value: object) -> bool:
    return value is None


class Scores(BaseModel):
    scores: dict[str, float] = {}
    errors: dict[str, float] = {}  # one standard deviation of each score

    def shown(self, name: str) -> str:
        if name not in self.scores:
            return "–"
        error = f" ±{self.errors[name]:.2f}" if self.errors.get(name, 0) >= 0.005 else ""
        return f"{self.scores[name]:.3f}{error}"


class ModelResult(Scores):
    status: Literal["published", "withheld", "failed", "skipped"]
    reason: str | None = Field(default=None, exclude_if=_absent)
    synthetic: str | None = Field(default=None, exclude_if=_absent)
    sha256: str | None = Field(default=None, exclude_if=_absent)
    train_seconds: float | None = None
    device: str | None = None
    settings: dict[str, int | float | str] = {}
    risk: dict[str, float] = {}  # of price paths
    limits: dict[str, float] = {}  # what the gate held each score to


class Manifest(Shape, Record):
    """Paths are relative to the dataset's folder."""

    format_version: int = FORMAT_VERSION
    dataset: str
    release: str
    created: datetime
    trial: bool = False  # latest.json was never pointed at it
    simulated: bool = False  # the input itself was simulated, as in the demo
    horizon_days: int | None = None
    seed: int
    country: str | None
    scenarios: int
    privacy_gate: bool
    best: str | None
    synthetic: str | None
    report: str
    models: dict[str, ModelResult]
    real: Scores  # what real data scores in a model's place
    versions: dict[str, str]

    def standing(self, model: str) -> str:
        return "best" if model == self.best else self.models[model].status
