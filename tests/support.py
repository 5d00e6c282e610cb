"""Running the installed command as a user does."""

import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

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


def eventually(condition, seconds=180):
    """Wait for a condition to give something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.1)
    return found


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
