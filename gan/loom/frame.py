"""The units and the expected day within which the network works, for any meter and date."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gan.calendar import DAY_TYPES, day_types, is_free
from gan.data import Floats, Ints
from gan.loom.character import CEILING, CENTRE, RESOLUTION, SENSITIVITY, SIZE, SPREAD, TRAITS
from gan.loom.rhythm import Rhythm
from gan.loom.steps import Plan
from gan.loom.warp import Warp
from gan.loom.weave import plan_days

# Anchors that stay put, for the fixed levels at which appliances and machines run.
FIXED = (-1.2, -0.8, -0.4, 0.0, 0.4, 0.8, 1.3, 2.0)
HEADROOM = 1.3  # a meter's cap over its usual highest peaks


class Setting(NamedTuple):
    """The circumstances of days. The arrays broadcast to one shape, apart from a last axis."""

    characters: Floats  # (..., traits and shapes)
    attributes: Floats  # (..., attributes), one-hot
    weekdays: Ints
    season: Floats  # (..., steps)
    weather: Floats

    def of(self, rows: Ints | slice) -> "Setting":
        """Where each array has a row for each day."""
        return Setting._make(part[rows] for part in self)


def _trait(characters: Floats, column: int) -> Floats:
    """One that is kept as a logarithm, as a column."""
    return np.exp(characters[..., column, None])


@dataclass(frozen=True)
class Frame:
    warp: Warp
    rhythm: Rhythm
    shapes: Floats  # (shapes, 2, steps)

    def _standard(self, relative: Floats, characters: Floats) -> Floats:
        return (self.warp.forward(relative) - characters[:, CENTRE, None]) / _trait(
            characters, SPREAD
        )

    def scores(self, values: Floats, characters: Floats) -> Floats:
        """From readings (rows, any) to the network's space, with a character for each row."""
        return self._standard(values / _trait(characters, SIZE), characters)

    def readings(self, scores: Floats, characters: Floats) -> Floats:
        warped = scores * _trait(characters, SPREAD) + characters[:, CENTRE, None]
        # Rounded, since a step such as 0.04 does not come back exactly from its logarithm.
        step = _trait(characters.astype(float), RESOLUTION).round(6)
        return np.asarray(
            (self.warp.inverse(warped) * (_trait(characters, SIZE) / step)).round() * step
        )

    def marks(self, characters: Floats) -> Floats:
        """For each row: the floor, zero, the cap and the fixed anchors."""
        cap = HEADROOM * _trait(characters, CEILING)
        limits = self._standard(np.hstack([-cap, 0 * cap, cap]), characters)
        return np.hstack([limits, np.tile(np.array(FIXED, np.float32), (len(limits), 1))])

    def expected(self, setting: Setting) -> Floats:
        own = np.einsum("...k,kfs->f...s", setting.characters[..., TRAITS:], self.shapes)
        habit = np.where(is_free(setting.weekdays)[..., None], own[1], own[0])
        swing = setting.season + setting.weather[..., None]
        usual = self.rhythm.week[setting.weekdays] + habit
        return np.asarray(usual + setting.characters[..., SENSITIVITY, None] * swing)


def describe(setting: Setting, expected: Floats, level: Floats, marks: Floats) -> Plan:
    traits = setting.characters[..., :TRAITS].copy()
    traits[..., RESOLUTION] -= traits[..., SIZE]
    facts = [
        np.eye(DAY_TYPES, dtype=np.float32)[day_types(setting.weekdays)],
        setting.season.mean(axis=-1, keepdims=True),
        setting.weather[..., None],
        setting.attributes,
        traits,
    ]
    return plan_days(expected, level, facts, marks, is_free(setting.weekdays))
