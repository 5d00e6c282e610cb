"""Measuring whole commands, the trainers among their processes, and calls in this process."""

import json
import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import psutil

WATTLOOM = shutil.which("wattloom", path=Path(sys.executable).parent)
POLL_SECONDS = 0.2


@dataclass
class Cost:
    wall: float = 0
    cpu: float = 0  # of the process and its descendants
    memory_gb: float = 0  # their peak, together
    output: str = ""
    trainers: dict = field(default_factory=dict)  # the cost of each model's own process


class Line(NamedTuple):
    name: str
    cost: Cost
    ratio: float
    baseline: str
    limit: float | None = None


def resident_gb(process):
    total = 0
    with suppress(psutil.Error):
        for one in [process, *process.children(recursive=True)]:
            total += one.memory_info().rss / 1e9
    return total


def _note_trainers(process, trainers):
    with suppress(psutil.Error, OSError):
        for child in process.children(recursive=True):
            if "tasks.train.child" in (command := child.cmdline()):
                model = json.loads(Path(command[-1], "job.json").read_text())["model"]
                peak = max(trainers.get(model, Cost()).memory_gb, resident_gb(child))
                trainers[model] = Cost(
                    time.time() - child.create_time(), sum(child.cpu_times()[:2]), peak
                )


@contextmanager
def _watching(process):
    """Yield a cost that has its wall time and memory once the block ends."""
    cost, done, started = Cost(), threading.Event(), time.perf_counter()

    def watch():
        while not done.is_set():
            cost.memory_gb = max(cost.memory_gb, resident_gb(process))
            _note_trainers(process, cost.trainers)
            done.wait(POLL_SECONDS)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    yield cost
    cost.wall = time.perf_counter() - started
    done.set()
    watcher.join()


def measure(*command, cwd=None, **environment):
    """Run a command, which must succeed."""
    before = os.times()
    process = psutil.Popen(
        list(map(str, command)),
        cwd=cwd,
        env=os.environ | {"AWS_EC2_METADATA_DISABLED": "true"} | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    with _watching(process) as cost:
        cost.output, errors = process.communicate()
    if process.returncode:
        sys.exit(f"{command} failed:\n{cost.output}{errors}")
    cost.cpu = sum(os.times()[2:4]) - sum(before[2:4])
    return cost


def best(*command, times=3, cwd=None):
    return min((measure(*command, cwd=cwd) for _ in range(times)), key=lambda cost: cost.wall)


def here(function, *arguments, **options):
    """Return the result of a call in this process, and its cost."""
    before = time.process_time()
    with _watching(psutil.Process()) as cost:
        result = function(*arguments, **options)
    cost.cpu = time.process_time() - before
    return result, cost
