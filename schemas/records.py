"""What tasks hand each other and keep in the private store: locations and hashes, never data."""

import hashlib
import secrets
from datetime import UTC, date, datetime
from typing import Self

from pydantic import BaseModel

from gan.table import Training
from schemas.errors import ModelError, WattloomError
from schemas.manifest import FORMAT_VERSION, Manifest, Record, Scores, Shape

DATA_FILES = ("train.npz", "held-out.npz", "cleaning.json")
JOB_FILES = ("job.json", "model.zip", "sample.npz", "synthetic.parquet", "job.log")
TREATMENTS = (
    "whole",
    "filled (up to two hours missing)",
    "dropped (more than two hours missing)",
    "dropped (no readings)",
    "set aside (dead or stuck meter)",
)


class Cleaning(BaseModel):
    """Counts of days, summed over meters."""

    whole: int
    filled: int
    dropped_gaps: int
    dropped_empty: int
    set_aside: int
    clock_changes: int
    dead_meters: int
    stuck_meters: int

    @property
    def usable(self) -> int:
        return self.whole + self.filled

    def __str__(self) -> str:
        counts = self.whole, self.filled, self.dropped_gaps, self.dropped_empty, self.set_aside
        parts = zip(counts, TREATMENTS, strict=True)
        days = ", ".join(f"{count:,} {why}" for count, why in parts if count)
        meters = f"; dead meters: {self.dead_meters:,}, stuck meters: {self.stuck_meters:,}"
        return f"{self.usable:,} usable days: {days}{meters if self.set_aside else ''}"


class Data(BaseModel):
    """A dataset's prepared days, in the private store."""

    dataset: str
    private: str
    sha256: str
    shape: Shape
    cleaning: Cleaning
    last_whole_day: date
    held_out_days: int
    held_out_meters: int  # none where days are held out
    attributes: tuple[int, ...] = ()  # each series' place among the attribute's values

    def key(self, file: str) -> str:
        return f"{self.dataset}/data/{self.sha256[:20]}/{file}"


class Backtest(BaseModel):
    start: date
    weeks: int


class Week(BaseModel):
    """One origin of a backtest. The last four are of the week's mean price."""

    origin: date
    crps: float
    coverage: float
    low: float
    median: float
    high: float
    real: float


class Job(Record):
    """One dataset with one model. Equal jobs share a folder, so none is done twice."""

    data: Data
    model: str
    training: Training
    scenarios: int  # to write; none when only the scores are wanted
    backtest: Backtest | None = None
    code: str  # a hash of the program that does it

    def key(self, file: str) -> str:
        identity = self.model_dump_json(exclude={"data": {"private", "cleaning"}})
        digest = hashlib.sha256(identity.encode()).hexdigest()[:20]
        return f"{self.data.dataset}/jobs/{self.model}-{digest}/{file}"


class Trained(Scores, Record):
    """A finished job."""

    model_key: str
    sample_key: str  # synthetic days for the scores and plots
    synthetic_key: str | None
    sha256: str | None
    train_seconds: float
    device: str
    settings: dict[str, int | float | str]
    losses: dict[str, list[float]]
    weeks: list[Week] = []
    risk: dict[str, float] = {}


class Failure(BaseModel):
    reason: str
    logged: str  # without anything that a file says
    exit_status: int = 1
    public_reason: str = "the job did not finish; the run's log says why"

    @classmethod
    def skipped(cls, reason: str) -> Self:
        return cls(reason=reason, logged=reason, public_reason=reason, exit_status=0)

    @classmethod
    def of(cls, error: Exception) -> Self:
        if isinstance(error, ModelError):
            return cls(reason=str(error), logged=str(error), public_reason=str(error))
        if isinstance(error, WattloomError):
            return cls(
                reason=error.private or str(error), logged=str(error), exit_status=error.exit_status
            )
        return cls.of(WattloomError(f"the task died ({type(error).__name__})"))


class Run(BaseModel):
    """Fixed when a flow starts, so that a task that Dask runs twice writes the same release."""

    release: str
    started: datetime
    simulated: bool

    @classmethod
    def starting(cls, now: datetime, *, simulated: bool = False) -> Self:
        release = f"{now.astimezone(UTC):%Y%m%dT%H%M%S%f}"[:-3] + f"Z-{secrets.token_hex(2)}"
        return cls(release=release, started=now, simulated=simulated)


class Release(Record):
    """The private side of a release."""

    format_version: int = FORMAT_VERSION
    manifest: Manifest
    data: Data
    jobs: dict[str, Trained]
    fingerprint: str  # of the data and the settings

    def files(self) -> list[str]:
        """What it has in the private store. A job's record goes first, and the release's last."""
        folders = [job.model_key.rpartition("/")[0] for job in self.jobs.values()]
        return [
            *(f"{folder}/{file}" for folder in folders for file in JOB_FILES),
            *map(self.data.key, DATA_FILES),
            *map(self.key, ("report.html", "release.json")),
        ]

    def key(self, file: str) -> str:
        return f"{self.data.dataset}/releases/{self.manifest.release}/{file}"


class Outcome(BaseModel):
    """How far one dataset came in a run."""

    data: Data | None = None
    jobs: dict[str, Trained | Failure] = {}
    release: Release | None = None
    previous: Manifest | None = None  # the latest release before this run
    unchanged: bool = False
    failure: Failure | None = None  # of the dataset as a whole

    @property
    def trained(self) -> dict[str, Trained]:
        return {label: job for label, job in self.jobs.items() if isinstance(job, Trained)}

    def end_with(self, result: tuple[Release, Manifest | None] | Failure) -> None:
        if isinstance(result, Failure):
            self.failure = result
            return
        self.release, self.previous = result
        if not self.release.manifest.best:
            self.failure = Failure.of(
                WattloomError("no model passed the gate, so nothing was published")
            )

    @property
    def exit_status(self) -> int:
        parts = [self.failure, *self.jobs.values()]
        return max((part.exit_status for part in parts if isinstance(part, Failure)), default=0)
