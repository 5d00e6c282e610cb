"""What a job costs on a file, and how loom keeps its time structure when trained on all of it.

    python -m benchmarks.jobs FILE [MODEL...]

Everything runs in this process, so that its peak memory bounds that of a job. Give it one core.
"""

import resource
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.support import here
from schemas.config import Config
from schemas.records import Run
from schemas.settings import Dataset
from tasks.evaluate.features import autocorrelation
from tasks.evaluate.samples import Sample
from tasks.evaluate.stored import load_real, score_job
from tasks.ingest.dataset import ingest
from tasks.publish.release import make_release
from tasks.storage.arrays import unpack
from tasks.storage.pair import open_stores
from tasks.train.child import train
from tasks.train.plan import plan_jobs


def main(file, *models):
    with tempfile.TemporaryDirectory() as folder:
        dataset = Dataset(source=file, model=list(models or ["loom"]), keep_history=False)
        config = Config(
            out=f"{folder}/out", private=f"{folder}/private", datasets={"data": dataset}
        )
        data = ingest("data", dataset, config.private, hold_out=True)
        private = open_stores(config)[1]
        for name, job in plan_jobs(data, dataset).items():
            trained = train(job, Path(folder), lambda _: None)
            trained, scoring = here(score_job, job, trained, private)
            reporting = here(
                make_release, data, {name: trained}, config, Run.starting(datetime.now(UTC))
            )[1]
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
            print(
                f"{name}: training {trained.train_seconds} s, "
                f"scores and reports {scoring.cpu + reporting.cpu:.1f} CPU s, peak {peak:.2f} GB"
            )
            print({key: trained.scores.get(key) for key in ("auc", "forecast", "peak_of_100")})
            if not data.shape.meters:
                sides = {
                    "real": load_real(data, private).train.pool,
                    name: unpack(private.read(trained.sample_key)),
                }
                for side, days in sides.items():
                    steps = days.values.shape[1]
                    curve = autocorrelation(Sample.of(days, by_meter=False))
                    print(
                        f"{side} autocorrelation at a step, a day, a week:",
                        curve[[1, steps, 7 * steps]].round(3),
                    )


if __name__ == "__main__":
    main(*sys.argv[1:])
