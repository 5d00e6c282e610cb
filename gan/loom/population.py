"""The distribution of characters, from which meters are invented. It keeps no real meter's own."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gan.data import Floats, Ints, means_by
from gan.loom.character import RESOLUTION
from gan.quantiles import look_up, normal_scores, quantile_table
from gan.sampling import seeded

# Towards independence, by the weight of so many meters, so that no draw is a blend of a few.
PRIOR_METERS = 3


@dataclass(frozen=True)
class Population:
    """A Gaussian copula, with a mean for each value of the meters' attribute."""

    tables: Floats  # (traits, quantiles)
    means: Floats  # (attributes, traits)
    factor: Floats  # (traits, traits)
    resolutions: Floats

    @classmethod
    def fit(cls, characters: Floats, attributes: Ints, values: int) -> Self:
        scores = np.column_stack([normal_scores(column) for column in characters.T])
        means = means_by(attributes, scores, values)
        rest = scores - means[attributes]
        covariance = rest.T @ rest / len(rest)
        shrink = PRIOR_METERS / (PRIOR_METERS + len(rest))
        covariance += shrink * (np.diag(np.diag(covariance)) - covariance) + 1e-9 * np.eye(
            len(covariance)
        )
        steps, counts = np.unique(characters[:, RESOLUTION], return_counts=True)
        return cls(
            np.array([quantile_table(column) for column in characters.T]),
            means,
            np.linalg.cholesky(covariance),
            steps[counts >= min(3, counts.max())],
        )

    def invent(self, seed: int, meters: Ints, attributes: Ints) -> Floats:
        """A meter keeps its character in every scenario and on any dates."""
        noise = np.array(
            [seeded(seed, meter, -1).standard_normal(len(self.tables)) for meter in meters]
        )
        scores = self.means[attributes] + np.einsum("mk,tk->mt", noise, self.factor)
        characters = np.column_stack(list(map(look_up, self.tables, scores.T)))
        nearest = np.abs(characters[:, RESOLUTION, None] - self.resolutions).argmin(axis=1)
        characters[:, RESOLUTION] = self.resolutions[nearest]
        return characters
