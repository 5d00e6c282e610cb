"""Time every feature through the interfaces that people use, on simulated data.

    python -m benchmarks [GROUP...] [--home FILE]

Each line has a ratio to a baseline measured in the same run, and the limit on that ratio if there
is one. Without a GROUP all but `huge` run.
"""

import argparse
import os
import tempfile
from functools import partial
from pathlib import Path

from benchmarks import commands, growth, serving
from deployments.environment import DEFAULTS, NO_TELEMETRY

GROUPS = {
    "start": commands.start,
    "check": commands.check,
    "sample": commands.sample,
    "stages": growth.stages,
    "models": growth.models,
    "workers": commands.workers,
    "served": serving.served,
    "huge": commands.huge,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("groups", nargs="*", help=", ".join(GROUPS))
    parser.add_argument("--home", type=Path, help="one site's readings as CSV, for `start`")
    arguments = parser.parse_args()
    groups = GROUPS | {"start": partial(commands.start, home=arguments.home)}
    os.environ.update(NO_TELEMETRY | DEFAULTS, AWS_EC2_METADATA_DISABLED="true")
    for name in ("PREFECT_API_URL", "PYTHONDONTWRITEBYTECODE"):
        os.environ.pop(name, None)
    print(f"{'':48}{'wall s':>8}{'CPU s':>8}{'GB':>6}{'ratio':>8}{'limit':>7}  baseline")
    for group in arguments.groups or list(GROUPS)[:-1]:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["PREFECT_HOME"] = str(Path(folder, "prefect"))
            for name, cost, ratio, baseline, limit in groups[group](Path(folder)):
                figures = f"{cost.wall:8.2f}{cost.cpu:8.2f}{cost.memory_gb:6.1f}{ratio:8.2f}"
                print(f"{name:48}{figures}{limit or '':>7}  {baseline}", flush=True)


main()
