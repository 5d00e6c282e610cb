"""What a family of models (the GANs, the copula) gives to `gan.model`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

from gan.data import Days, Draw, Floats
from gan.table import Training

Arrays = dict[str, Floats]
Settings = dict[str, int | float | str]
Progress = Callable[[float], None]
Sampler = Callable[[Draw], Floats]


@dataclass(frozen=True, eq=False)
class Fitted:
    """All that training leaves behind."""

    arrays: Arrays
    settings: Settings = field(default_factory=dict)
    losses: dict[str, list[float]] = field(default_factory=dict)  # a value an epoch
    device: str = "CPU"


class Family(Protocol):
    """A module named by a row's `family`. `row` is of that family's own row type."""

    def fit(self, row: Any, days: Days, training: Training, progress: Progress) -> Fitted: ...

    def sampler(self, row: Any, fitted: Fitted) -> Sampler: ...
