"""Fit, sample, save and load any row of the model table."""

import io
import json
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import cast

import numpy as np

from gan.data import Days, Draw, Floats
from gan.family import Family, Fitted, Progress, Sampler
from gan.table import MODELS, Training, TrainingError

FORMAT_VERSION = 1
KEPT = ("seed", "raw_range", "country", "horizon", "floor", "cap")  # of the training settings
HEADER = "model.json"
DAMAGED = "the saved model is damaged; train it again"


class ModelFileError(ValueError):
    """A saved model is damaged, or this version cannot read it."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Model(Fitted):
    """A trained row of the model table."""

    name: str

    def sample(self, draw: Draw) -> Floats:
        """Return float32 (series, days, steps a day) in the unit of the training data."""
        return self._sampler(draw)

    @cached_property
    def _sampler(self) -> Sampler:
        with _family(self.name, "horizon" in self.settings) as family:
            try:
                return family.sampler(MODELS[self.name], self)
            except KeyError as error:
                raise ModelFileError(DAMAGED) from error


def fit(name: str, days: Days, training: Training, progress: Progress) -> Model:
    """Train the model called `name`, telling `progress` the fraction done now and then."""
    if len(days) < 2 or not np.isfinite(days.values).all():
        raise TrainingError(f"{name}: training needs two or more days, with finite values only")
    try:
        with _family(name, bool(training.horizon)) as family:
            fitted = family.fit(MODELS[name], days, training, progress)
    except TrainingError as error:
        raise TrainingError(f"{name}: {error}") from error
    given = {
        key: value for key, value in vars(training).items() if key in KEPT and value is not None
    }
    settings = given | fitted.settings
    return Model(fitted.arrays, settings, fitted.losses, fitted.device, name=name)


def save(model: Model) -> bytes:
    """Return a zip of one JSON header and an .npy file for each array."""
    header = {
        "format_version": FORMAT_VERSION,
        "name": model.name,
        "settings": model.settings,
        "losses": model.losses,
        "device": model.device,
    }
    blob = io.BytesIO()
    with zipfile.ZipFile(blob, "w") as archive:
        # A bare ZipInfo has a fixed date, so the bytes do not depend on the clock.
        archive.writestr(zipfile.ZipInfo(HEADER), json.dumps(header))
        for key, array in sorted(model.arrays.items()):
            with archive.open(zipfile.ZipInfo(f"{key}.npy"), "w") as member:
                np.save(member, array, allow_pickle=False)
    return blob.getvalue()


def load(blob: bytes) -> Model:
    """Read what `save` wrote."""
    try:
        with zipfile.ZipFile(io.BytesIO(blob)) as archive:
            header = json.loads(archive.read(HEADER))
            _check_supported(header)
            arrays = {
                member.removesuffix(".npy"): np.load(
                    io.BytesIO(archive.read(member)), allow_pickle=False
                )
                for member in archive.namelist()
                if member != HEADER
            }
        return Model(
            arrays, header["settings"], header["losses"], header["device"], name=header["name"]
        )
    except ModelFileError:
        raise
    except (zipfile.BadZipFile, EOFError, KeyError, TypeError, ValueError) as error:
        raise ModelFileError(DAMAGED) from error


def _check_supported(header: dict[str, object]) -> None:
    version = cast(int, header["format_version"])
    if version > FORMAT_VERSION:
        raise ModelFileError(
            f"the saved model has format {version}, and this Wattloom reads up to "
            f"{FORMAT_VERSION}; upgrade Wattloom"
        )
    if header["name"] not in MODELS:
        raise ModelFileError(
            f'the saved model is a "{header["name"]}", which this Wattloom lacks; upgrade Wattloom'
        )


@contextmanager
def _family(name: str, paths: bool) -> Iterator[Family]:
    # TensorFlow's import pulls in Keras if it can, which takes a second and which no model uses.
    hidden = sys.modules.setdefault("keras", None) is None  # type: ignore[arg-type]
    try:
        yield cast(Family, import_module(str(MODELS[name].paths) if paths else MODELS[name].family))
    finally:
        if hidden:
            sys.modules.pop("keras", None)
