"""All the scores of synthetic days, and of real days in their place."""

import numpy as np

from gan.data import Days
from schemas.manifest import Scores
from tasks.evaluate.coincidence import coincidence_scores
from tasks.evaluate.load_paper import paper_scores
from tasks.evaluate.privacy import copy_scores, nearness_scores
from tasks.evaluate.realism import realism_scores
from tasks.evaluate.samples import Estimates, Real, Sample
from tasks.evaluate.soundness import soundness_scores
from tasks.evaluate.usefulness import usefulness_scores


def score(real: Real, synthetic: Days, meters: int | None, *, unseen: bool = True) -> Scores:
    """`meters` is the size of the synthetic fleet, whose first scenario comes first."""
    made = real.like(synthetic)
    scores = gate_scores(real, made, unseen=unseen)
    add(scores, _likeness(real, made, made.of_units(np.arange(meters or 0))))
    scores.scores |= paper_scores(real.train.values, synthetic.values, real.train.bounds)
    return scores


def baseline(real: Real) -> Scores:
    """What a perfect generator would score, measured by letting real days play its part."""
    scores = add(gate_baseline(real), _likeness(real, real.train, real.train))
    scores.scores |= paper_scores(real.train.values, real.held_out.values, real.train.bounds)
    return scores


def gate_scores(real: Real, made: Sample, *, unseen: bool = True) -> Scores:
    """Held-out days that were not `unseen` can be copied too, and nearness is no evidence."""
    estimates = soundness_scores(real.train, made)
    estimates |= copy_scores(real.train if unseen else real.like(real.train.pool), made)
    return add(
        Scores(), estimates | (nearness_scores(real.train, real.held_out, made) if unseen else {})
    )


def gate_baseline(real: Real) -> Scores:
    """The stand-in must be new to the training data: the held-out days, or half of them."""
    train, held = real.train, real.held_out
    halves = np.array_split(np.random.default_rng(0).permutation(held.units), 2)
    estimates = soundness_scores(train, held) | copy_scores(train, held)
    return add(Scores(), estimates | nearness_scores(train, *map(held.of_units, halves)))


def _likeness(real: Real, made: Sample, fleet: Sample) -> Estimates:
    estimates = realism_scores(real, made) | usefulness_scores(real, made)
    return estimates | (coincidence_scores(real, fleet) if made.by_meter and len(fleet) else {})


def add(scores: Scores, estimates: Estimates) -> Scores:
    for name, (value, error) in estimates.items():
        scores.scores[name] = round(float(value), 4)
        scores.errors[name] = round(float(error), 4)
    return scores
