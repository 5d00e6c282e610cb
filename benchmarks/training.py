"""Time conv1d-wgan-gp against plain `tf.function` steps on stock Keras layers.

    python -m benchmarks.training [--epochs N]

Each side trains on the same simulated days in a fresh process on one core. The times cover
building, compiling and training, and leave out the imports.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import numpy as np

ONE_THREAD = {"TF_NUM_INTRAOP_THREADS": "1", "TF_NUM_INTEROP_THREADS": "1", "OMP_NUM_THREADS": "1"}


def simulated_days(count: int = 1000) -> np.ndarray:
    """Hourly days (count, 24) between 0 and 1, with an evening peak."""
    shape = 1 + 2 * np.exp(-(((np.arange(24) - 19) / 3) ** 2))
    days = shape * np.random.default_rng(0).lognormal(0, 0.4, (count, 24))
    return (days / days.max(axis=0)).astype(np.float32)


def stock(values: np.ndarray, epochs: int) -> Callable[[], object]:
    from benchmarks.stock_keras import train_conv_wgan_gp

    return lambda: train_conv_wgan_gp(values, epochs)


def wattloom(values: np.ndarray, epochs: int) -> Callable[[], object]:
    from gan.data import Days
    from gan.model import fit
    from gan.table import Gan, Training

    import_module(Gan.family)
    days = Days(values, np.arange(len(values)).astype("datetime64[D]"), np.zeros(len(values), int))
    training = Training(epochs=epochs, raw_range=True)
    return lambda: fit("conv1d-wgan-gp", days, training, lambda _: None)


SIDES = {"stock": stock, "wattloom": wattloom}


def time_here(side: str, epochs: int) -> tuple[float, float]:
    """Return the wall and CPU seconds of one side."""
    train = SIDES[side](simulated_days(), epochs)
    wall, cpu = time.perf_counter(), time.process_time()
    train()
    return time.perf_counter() - wall, time.process_time() - cpu


def time_in_child(side: str, epochs: int) -> list[float]:
    child = subprocess.run(
        [sys.executable, "-m", "benchmarks.training", "--side", side, "--epochs", str(epochs)],
        cwd=Path(__file__).parents[1],
        env=os.environ | ONE_THREAD | {"CUDA_VISIBLE_DEVICES": ""},
        capture_output=True,
        text=True,
    )
    if child.returncode:
        sys.exit(child.stderr)
    return [float(seconds) for seconds in json.loads(child.stdout)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--epochs", type=int, default=1000)
    parser.add_argument("--side", choices=SIDES, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.side:
        print(json.dumps(time_here(args.side, args.epochs)))
        return
    if sys.platform == "linux":
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    times = {side: time_in_child(side, args.epochs) for side in SIDES}
    times["ratio"] = list(np.divide(times["stock"], times["wattloom"]))
    print(f"{f'{args.epochs} epochs':<12}{'wall s':>9}{'CPU s':>9}")
    for label, (wall, cpu) in times.items():
        print(f"{label:<12}{wall:9.2f}{cpu:9.2f}")


if __name__ == "__main__":
    main()
