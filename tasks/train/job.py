"""A whole job: train, sample and score, unless the private store shows that it is done."""

from collections.abc import Callable

from schemas.records import Job, Trained
from tasks.publish.store import open_store
from tasks.train.supervise import supervise

TRAINING_SHARE = 0.95  # of a job's progress bar


def run_job(job: Job, progress: Callable[[float], None], interrupt: Callable[[], None]) -> Trained:
    store = open_store(job.data.private, private=True)
    key = job.key("job.json")
    if done := store.read_tagged(key):
        return Trained.from_bytes(done[0], key)
    trained = supervise(job, lambda share: progress(share * TRAINING_SHARE), interrupt)

    from tasks.evaluate.stored import score_job  # the flow's own process scores nothing

    trained = score_job(job, trained, store)
    store.write(key, trained.to_bytes())
    return trained
