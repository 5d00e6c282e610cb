"""Running and measuring whole commands."""

import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

WATTLOOM = shutil.which("wattloom", path=Path(sys.executable).parent)


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float  # of the process and its descendants
    memory_gb: float  # their peak, together
    output: str = ""


def measure(*command, cwd=None, **environment):
    """Run a command, which must succeed. Memory is sampled five times a second."""
    before, started, peak = os.times(), time.perf_counter(), 0
    process = psutil.Popen(
        list(map(str, command)),
        cwd=cwd,
        env=os.environ | {"AWS_EC2_METADATA_DISABLED": "true"} | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    while True:
        try:
            out, err = process.communicate(timeout=0.2)
            break
        except subprocess.TimeoutExpired:
            peak = max(peak, resident_bytes(process))
    wall, after = time.perf_counter() - started, os.times()
    if process.returncode:
        sys.exit(f"{command} failed:\n{out}{err}")
    cpu = sum(after[2:4]) - sum(before[2:4])
    return Cost(wall, cpu, peak / 1e9, out)


def resident_bytes(process):
    try:
        return sum(one.memory_info().rss for one in [process, *process.children(recursive=True)])
    except psutil.Error:
        return 0


def seconds_to_write(path):
    """What pyarrow alone takes to write the table of a Parquet file."""
    import pyarrow.parquet as pq

    return here(pq.write_table, pq.read_table(path), path.with_suffix(".again"))[1].wall


def here(function, *arguments, **options):
    """Return the result of a call in this process, and its cost. Memory is that at the end."""
    wall, cpu = time.perf_counter(), time.process_time()
    result = function(*arguments, **options)
    wall = time.perf_counter() - wall
    cpu = time.process_time() - cpu
    return result, Cost(wall, cpu, psutil.Process().memory_info().rss / 1e9)
