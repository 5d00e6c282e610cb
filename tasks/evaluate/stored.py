"""Scoring what a job left in the private store."""

from schemas.manifest import Scores
from schemas.records import Data
from tasks.arrays import unpack
from tasks.evaluate.load_paper import paper_scores
from tasks.evaluate.samples import Real
from tasks.evaluate.score import score
from tasks.publish.store import Store


def load_real(data: Data, private: Store) -> Real:
    return Real.of(
        *(unpack(private.read(data.key(file))) for file in ("train.npz", "held-out.npz"))
    )


def score_sample(data: Data, sample_key: str, private: Store) -> Scores:
    real, synthetic = load_real(data, private), unpack(private.read(sample_key))
    if not data.held_out_days:
        return Scores(scores=paper_scores(real.train.values, synthetic.values))
    return score(real, synthetic, data.shape.meters)
