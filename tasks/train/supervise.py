"""Run a job in a child process, so that a crash or a kill costs that job and no worker."""

import json
import os
import subprocess
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import IO, Any

from schemas.errors import ModelError, WattloomError
from schemas.records import Job, Trained
from tasks.lifeline import spawn
from tasks.storage.store import open_store

POLL_SECONDS = 0.2
# Jobs run side by side, one to a core.
ENVIRONMENT = {
    "TF_CPP_MIN_LOG_LEVEL": "3",
    "TF_NUM_INTEROP_THREADS": "1",
    "TF_NUM_INTRAOP_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    # Or glibc returns XLA's buffers to the system after each step, and maps them again.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
}


def supervise(
    job: Job,
    progress: Callable[[float], None],
    interrupt: Callable[[], None],
    meanwhile: Callable[[], object],
) -> Trained:
    """`interrupt` is called now and then, and raises if the job is to stop. `meanwhile` is called
    once, while the child starts.
    """
    said: dict[str, Any] = {"progress": 0.0}
    with tempfile.TemporaryDirectory(prefix="wattloom-") as scratch:
        log = Path(scratch, "job.log")
        Path(scratch, "job.json").write_bytes(job.to_bytes())
        with (
            log.open("wb") as errors,
            spawn(
                "tasks.train.child",
                scratch,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=ENVIRONMENT | dict(os.environ),
            ) as child,
            ThreadPoolExecutor(1) as pool,
        ):
            assert child.stdout
            listening = pool.submit(_listen, child.stdout, said)
            try:
                meanwhile()
                shown = None
                while wait([listening], POLL_SECONDS).not_done:
                    interrupt()
                    if shown != (shown := said["progress"]):
                        progress(shown)
            finally:
                child.kill()
        if "trained" in said:
            return Trained.model_validate(said["trained"])
        if "diverged" in said:
            raise ModelError(said["diverged"])
        if "error" in said:
            raise WattloomError(said["error"])
        key = job.key(log.name)
        open_store(job.data.private, private=True).upload(key, log)
    raise WattloomError(
        f"the trainer crashed or was killed, perhaps for lack of memory; see {key} in the "
        "private store"
    )


def _listen(lines: IO[bytes], said: dict[str, Any]) -> None:
    for line in lines:
        if line.startswith(b'{"'):
            said.update(json.loads(line))
