"""The Prefect edge of training."""

from functools import partial

from schemas.records import Job, Trained
from tasks.edge import announce, cancelled, discreet, pipeline_task
from tasks.train.job import run_job


@pipeline_task
def train_job(job: Job, label: str) -> Trained:
    progress = partial(announce, job.data.dataset, label)
    with discreet(job.data.private, job.data.dataset):
        trained = run_job(job, progress, cancelled)
    progress(1.0)
    return trained
