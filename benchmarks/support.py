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

    table, started = pq.read_table(path), time.perf_counter()
    pq.write_table(table, path.with_suffix(".again"))
    return time.perf_counter() - started
