"""The process that trains one job. It reports to its parent in JSON lines on standard output."""

import hashlib
import json
import os
import sys
import time
from pathlib import Path

from gan.family import Progress
from gan.model import fit, save
from gan.table import TrainingError
from schemas.errors import WattloomError
from schemas.records import Job, Trained
from tasks.evaluate.price_tables import SCENARIOS
from tasks.lifeline import follow_parent
from tasks.startup import start_lean
from tasks.storage.arrays import pack, unpack
from tasks.storage.store import open_store
from tasks.storage.tables import write_parquet
from tasks.train.backtest import backtest
from tasks.train.plan import output_shape
from tasks.train.scenarios import Scenarios

BACKTEST_SHARE = 0.75  # of the progress


def train(job: Job, scratch: Path, progress: Progress) -> Trained:
    store = open_store(job.data.private, private=True)
    days = unpack(store.read(job.data.key("train.npz")))
    share = BACKTEST_SHARE if job.backtest else 0
    weeks = backtest(job, days, lambda done: progress(share * done)) if job.backtest else []
    started = time.perf_counter()
    model = fit(job.model, days, job.training, lambda done: progress(share + (1 - share) * done))
    trained = Trained(
        model_key=job.key("model.zip"),
        sample_key=job.key("sample.npz"),
        synthetic_key=None,
        sha256=None,
        train_seconds=round(time.perf_counter() - started, 2),
        device=model.device,
        settings=model.settings,
        losses=model.losses,
        weeks=weeks,
    )
    store.write(trained.model_key, save(model))
    paper = job.training.raw_range
    order = Scenarios(model, output_shape(job.data, job.training.horizon), job.training.seed, days)
    store.write(
        trained.sample_key,
        pack(order.days(SCENARIOS if paper and job.data.shape.kind == "price" else job.scenarios)),
    )
    if job.scenarios:
        path = scratch / "synthetic.parquet"
        with path.open("w+b") as file:
            write_parquet(order.tables(job.scenarios), file)
            file.seek(0)
            trained.sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        trained.synthetic_key = job.key(path.name)
        store.upload(trained.synthetic_key, path)
    return trained


def say(**message: object) -> None:
    print(json.dumps(message), flush=True)


def main(scratch: Path) -> None:
    follow_parent()
    start_lean()
    try:
        job = Job.model_validate_json((scratch / "job.json").read_bytes())
        say(trained=train(job, scratch, lambda done: say(progress=done)).model_dump(mode="json"))
    except TrainingError as error:
        say(diverged=str(error))
    except WattloomError as error:
        say(error=str(error))
    os._exit(0)  # all is written, and TensorFlow takes a second to shut down


if __name__ == "__main__":
    main(Path(sys.argv[1]))
