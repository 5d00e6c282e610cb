"""What a family of models (the GANs, loom, a baseline) gives to `gan.model`."""

from collections.abc import Callable
from dataclasses import dataclass, field, is_dataclass
from typing import Any, Protocol, TypeVar, get_type_hints

from gan.data import Days, Draw, Floats
from gan.table import Training

Arrays = dict[str, Floats]
Settings = dict[str, int | float | str]
Progress = Callable[[float], None]
Parts = TypeVar("Parts")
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


def under(folder: str, arrays: Arrays) -> Arrays:
    return {folder + name: array for name, array in arrays.items()}


def within(folder: str, arrays: Arrays) -> Arrays:
    return {
        name.removeprefix(folder): array
        for name, array in arrays.items()
        if name.startswith(folder)
    }


def flatten(parts: Any) -> Arrays:
    """The arrays of nested dataclasses, named by their paths."""
    arrays: Arrays = {}
    for name, part in vars(parts).items():
        arrays |= under(f"{name}/", flatten(part)) if is_dataclass(part) else {name: part}
    return arrays


def restore(kind: type[Parts], arrays: Arrays) -> Parts:
    """The reverse of `flatten`."""
    return kind(
        **{
            name: arrays[name] if name in arrays else restore(hint, within(f"{name}/", arrays))
            for name, hint in get_type_hints(kind).items()
        }
    )
