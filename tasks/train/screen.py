"""Check freshly drawn data for copies of training days."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import bdtrc

from gan.data import Days, Floats
from schemas.errors import WattloomError
from tasks.evaluate.copies import Originals

MOST_DAYS = 2000
FALSE_ALARM = 0.001


@dataclass
class Screen:
    """Keeps a random part of the days that it is shown, so that its cost has a bound."""

    total_days: int
    kept: list[Floats] = field(default_factory=list)
    rng: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))

    def see(self, values: Floats) -> None:
        days = values.reshape(-1, values.shape[-1])
        self.kept.append(days[self.rng.random(len(days)) * self.total_days < MOST_DAYS])

    def require_original(self, train: Days, limits: dict[str, float]) -> None:
        """Fail if there are more copies than chance allows at the gate's limits."""
        days = np.concatenate(self.kept).astype(np.float32)
        for kind, found in Originals.of(train.values).copies(days).items():
            count = np.count_nonzero(found)
            if count and bdtrc(count - 1, len(days), min(limits[kind], 1)) < FALSE_ALARM:
                raise WattloomError(
                    f"{count} of {len(days)} days checked are {kind.replace('_', ' ')} of "
                    "training days, so nothing was written"
                )
