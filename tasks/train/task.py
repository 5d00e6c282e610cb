"""The Prefect edge of training."""

import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from prefect.artifacts import (
    create_markdown_artifact,
    create_progress_artifact,
    update_progress_artifact,
)

from schemas.config import Config
from schemas.errors import ModelError, WattloomError
from schemas.records import Job, Run, Trained
from schemas.settings import Sampling
from tasks.edge import announce, cancelled, discreet, pipeline_task
from tasks.report.summary import sample_summary
from tasks.storage.pair import open_stores
from tasks.train.job import run_job


@pipeline_task
def train_job(job: Job, label: str, minutes: float) -> Trained:
    dataset = job.data.dataset
    deadline = time.monotonic() + 60 * minutes
    shown = 0
    bar: Any = create_progress_artifact(0, description=f"{dataset} × {label}")

    def progress(done: float) -> None:
        nonlocal shown
        announce(dataset, label, done)
        if shown != (shown := int(done * 5) * 20):
            update_progress_artifact(bar, shown)

    def interrupt() -> None:
        if cancelled():
            raise WattloomError("the run was cancelled")
        if time.monotonic() > deadline:
            raise ModelError(f"the job was stopped at its time limit, job_minutes = {minutes:g}")

    with discreet(job.data.private, dataset):
        trained = run_job(job, progress, interrupt)
    progress(1.0)
    return trained


@pipeline_task
def publish_sample(dataset: str, options: Sampling, config: Config) -> None:
    from tasks.train.sample import sample  # only this task needs the models in its process

    out, private = open_stores(config)
    key = f"{dataset}/samples/{Run.starting(datetime.now(UTC)).release}.parquet"
    with (
        discreet(config.private, dataset),
        tempfile.TemporaryDirectory(prefix="wattloom-") as scratch,
    ):
        drawn = sample(private, dataset, options, path := Path(scratch, "sample.parquet"))
        out.upload(key, path)
    text = sample_summary(*drawn, key, config)
    create_markdown_artifact(text, key="summary", description="The sample")
