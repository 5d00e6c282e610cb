"""Scoring what a job left in the private store."""

from gan.market import price_limits
from schemas.manifest import Scores
from schemas.records import Data, Job, Trained
from tasks.evaluate.calibration import backtest_scores
from tasks.evaluate.load_paper import paper_scores
from tasks.evaluate.price_paper import price_scores
from tasks.evaluate.risk import risk_figures
from tasks.evaluate.samples import Real
from tasks.evaluate.score import add, score
from tasks.evaluate.soundness import path_soundness
from tasks.storage.arrays import unpack
from tasks.storage.store import Store


def load_real(data: Data, private: Store) -> Real:
    return Real.of(
        *(unpack(private.read(data.key(file))) for file in ("train.npz", "held-out.npz"))
    )


def score_job(job: Job, trained: Trained, private: Store) -> Trained:
    data = job.data
    real = load_real(data, private)
    synthetic = unpack(private.read(trained.sample_key))
    history, risk = real.train.pool[real.train.rows], {}
    if job.backtest:
        scores = backtest_scores(trained.weeks)
        add(scores, path_soundness(real.train, real.like(synthetic)))
        risk = risk_figures(synthetic, history, *price_limits(history, trained.settings))
    elif job.training.raw_range:
        scores = Scores(scores=paper_scores(history.values, synthetic.values))
    else:
        scores = score(real, synthetic, data.shape.meters)
    if data.shape.kind == "price" and not job.backtest:
        scores.scores |= price_scores(history, synthetic)
    return trained.model_copy(update=dict(scores, risk=risk))
