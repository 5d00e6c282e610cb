"""A whole job: train, sample and score, unless the private store shows that it is done."""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from schemas.records import Job, Trained
from tasks.storage.store import open_store
from tasks.train.supervise import supervise

TRAINING_SHARE = 0.95  # of a job's progress bar


def run_job(job: Job, progress: Callable[[float], None], interrupt: Callable[[], None]) -> Trained:
    store = open_store(job.data.private, private=True)
    key = job.key("job.json")
    if done := store.read_tagged(key):
        return Trained.from_bytes(done[0], key)
    # What scores and reports need is slow to import, and the flow's own process does without.
    meanwhile = partial(import_module, "tasks.publish.release")
    trained = supervise(job, lambda share: progress(share * TRAINING_SHARE), interrupt, meanwhile)

    from tasks.evaluate.stored import score_job

    trained = score_job(job, trained, store)
    store.write(key, trained.to_bytes())
    return trained
