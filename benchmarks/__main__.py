"""Time every feature through the interfaces that people use, on simulated data.

    python -m benchmarks [GROUP...]

Each line has a ratio to a baseline measured in the same run, and the limit on that ratio if there
is one. Without a GROUP all but `huge` run.
"""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks import commands, serving
from deployments.environment import NO_TELEMETRY

GROUPS = {
    "start": commands.start,
    "check": commands.check,
    "sample": commands.sample,
    "stages": commands.stages,
    "models": commands.models,
    "workers": commands.workers,
    "served": serving.served,
    "huge": commands.huge,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("groups", nargs="*", help=", ".join(GROUPS))
    groups = parser.parse_args().groups or list(GROUPS)[:-1]
    os.environ.update(NO_TELEMETRY, AWS_EC2_METADATA_DISABLED="true", TF_CPP_MIN_LOG_LEVEL="3")
    for name in ("PREFECT_API_URL", "PYTHONDONTWRITEBYTECODE"):
        os.environ.pop(name, None)
    print(f"{'':44}{'wall s':>8}{'CPU s':>8}{'GB':>6}{'ratio':>8}{'limit':>7}  baseline")
    for group in groups:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["PREFECT_HOME"] = str(Path(folder, "prefect"))
            for name, cost, ratio, limit, baseline in GROUPS[group](Path(folder)):
                figures = f"{cost.wall:8.2f}{cost.cpu:8.2f}{cost.memory_gb:6.1f}{ratio:8.2f}"
                print(f"{name:44}{figures}{limit or '':>7}  {baseline}", flush=True)


main()
