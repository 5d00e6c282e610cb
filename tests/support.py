"""Running the installed command as a user does."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import psutil

from deployments.simulate import simulate_load
from schemas.config import Config
from schemas.records import Failure, Run
from schemas.settings import Dataset, Reading
from tasks.evaluate.stored import score_job
from tasks.ingest.dataset import ingest
from tasks.ingest.prepare import prepare
from tasks.ingest.read import read_readings
from tasks.publish.release import make_release
from tasks.storage.arrays import pack, unpack
from tasks.storage.pair import open_stores
from tasks.train.child import train
from tasks.train.plan import plan_jobs

ROOT = Path(__file__).parent.parent
PROGRAM = shutil.which("wattloom", path=Path(sys.executable).parent)


@dataclass
class Wattloom:
    folder: Path
    prefect_home: Path
    program: str = PROGRAM

    def start(self, *arguments, **environment):
        return subprocess.Popen(
            [self.program, *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | {"PREFECT_HOME": str(self.prefect_home)} | environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def config(self, text):
        (self.folder / "wattloom.toml").write_text(text)

    def __call__(self, *arguments, status=0, **environment):
        with self.start(*arguments, **environment) as process:
            try:
                out, err = process.communicate(timeout=600)
            finally:
                process.kill()
        assert process.returncode == status, out + err
        return subprocess.CompletedProcess(arguments, status, out, err)

    def latest(self, dataset):
        return json.loads((self.folder / "synthetic" / dataset / "latest.json").read_text())


def manual(language, *pages):
    """The code blocks of pages of the manual."""
    text = "".join((ROOT / page).read_text(encoding="utf-8") for page in pages)
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def eventually(condition, seconds=180):
    """Wait for a condition to give something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.1)
    return found


def shell(script, folder, **environment):
    """Start shell commands that find this environment's programs."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with (folder / "shell.log").open("ab") as log:
        return psutil.Popen(
            ["bash", "-ec", script],
            cwd=folder,
            env=os.environ | {"PATH": path} | environment,
            stdout=log,
            stderr=log,
        )


def kill_tree(process):
    for one in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            one.kill()


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def prepared_from(table):
    with tempfile.TemporaryDirectory() as folder:
        table.to_parquet(path := Path(folder, "readings.parquet"))
        return prepare(read_readings(path, Reading()))


def simulated(**size):
    return prepared_from(simulate_load(**size))


def release_in_process(table, folder, name="home", made=None, started=None, **settings):
    """Everything that the flow does, without Prefect. `made` replaces the copula's output."""
    table.to_parquet(folder / "readings.parquet")
    dataset = Dataset(
        source=str(folder / "readings.parquet"),
        keep_history=False,
        **{"model": ["copula"]} | settings,
    )
    config = Config(
        out=str(folder / "synthetic"), private=str(folder / ".wattloom"), datasets={name: dataset}
    ).resolved()
    ((name, dataset),) = config.datasets.items()
    data = ingest(name, dataset, config.private, hold_out=not dataset.horizon)
    private = open_stores(config)[1]
    jobs = {}
    for model, job in plan_jobs(data, dataset).items():
        if isinstance(job, Failure):
            jobs[model] = job
            continue
        trained = train(job, folder, lambda _: None)
        if made:
            private.write(
                trained.sample_key, pack(made(unpack(private.read(data.key("train.npz")))))
            )
        jobs[model] = score_job(job, trained, private)
    return make_release(data, jobs, config, Run.starting(started or datetime.now(UTC)))
