"""Time the GANs' trainer against plain `tf.function` steps.

    python -m benchmarks.training [MODEL ... | price] [--epochs N] [--plain-epochs N]

The plain side of conv1d-wgan-gp, the default, is built from stock Keras layers. That of any other
row is its own networks, with one graph call a step and no XLA. `price` stands for the price paper's
twelve. Each side trains on the same simulated days in a fresh process on one core. The times cover
building, compiling and training, and leave out the imports.
"""

import argparse
import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np

from gan.table import MODELS, Gan, PriceGan, Training

ONE_THREAD = {"TF_NUM_INTRAOP_THREADS": "1", "TF_NUM_INTEROP_THREADS": "1", "OMP_NUM_THREADS": "1"}
GANS = [name for name, row in MODELS.items() if isinstance(row, Gan)]
PRICE_GANS = [name for name in GANS if isinstance(MODELS[name], PriceGan)]
STOCK = "conv1d-wgan-gp"
LOAD_DAYS, PRICE_DAYS = 1000, 181


def simulated_days(count: int) -> np.ndarray:
    """Hourly days (count, 24) between 0 and 1, with an evening peak."""
    shape = 1 + 2 * np.exp(-(((np.arange(24) - 19) / 3) ** 2))
    days = shape * np.random.default_rng(0).lognormal(0, 0.4, (count, 24))
    return (days / days.max(axis=0)).astype(np.float32)


def time_here(name: str, side: str, epochs: int, timed: int) -> float:
    """Return the seconds of `epochs`, of which the first `timed` are run."""
    from benchmarks.plain_steps import PlainTrainer
    from gan import adversarial
    from gan.data import Days

    count = PRICE_DAYS if name in PRICE_GANS else LOAD_DAYS
    days = Days(simulated_days(count), np.arange(count).astype("M8[D]"), np.zeros(count, int))
    train = partial(adversarial.fit, MODELS[name], days, Training(epochs=timed, raw_range=True))
    if side == "plain" and name == STOCK:
        from benchmarks.stock_keras import train_conv_wgan_gp

        train = partial(train_conv_wgan_gp, days.values, timed)
    elif side == "plain":
        adversarial.Trainer = PlainTrainer
    marks: list[tuple[float, float]] = []  # (share done, time)
    start = time.perf_counter()
    train(lambda share: marks.append((share, time.perf_counter())))
    seconds = time.perf_counter() - start
    if timed == epochs:
        return seconds
    # The median pace, so that neither tracing nor a stall is multiplied.
    shares, times = np.diff(marks, axis=0).T
    return seconds + float(np.median(times / shares)) * (epochs / timed - 1)


def time_in_child(name: str, side: str) -> float:
    child = subprocess.run(
        [sys.executable, "-m", "benchmarks.training", *sys.argv[1:], "--child", name, side],
        cwd=Path(__file__).parents[1],
        env=os.environ | ONE_THREAD | {"CUDA_VISIBLE_DEVICES": ""},
        capture_output=True,
        text=True,
    )
    if child.returncode:
        sys.exit(child.stderr)
    return float(child.stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("models", nargs="*", default=STOCK, choices=[*GANS, "price"])
    parser.add_argument("--epochs", type=int, default=1000)
    parser.add_argument("--plain-epochs", type=int, help="run only so many plainly, and scale up")
    parser.add_argument("--child", nargs=2, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.plain_epochs is not None and not 2 <= args.plain_epochs <= args.epochs:
        parser.error("--plain-epochs must be between 2 and --epochs")
    timed = {"plain": args.plain_epochs or args.epochs, "wattloom": args.epochs}
    if args.child:
        name, side = args.child
        print(time_here(name, side, args.epochs, timed[side]))
        return
    if sys.platform == "linux":
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    if timed["plain"] < args.epochs:
        print(f"The plain side runs {timed['plain']} epochs; the rest are added at their pace.")
    print(f"{f'{args.epochs} epochs':<16}{'plain s':>10}{'wattloom s':>12}{'ratio':>8}")
    for model in np.atleast_1d(args.models):
        for name in PRICE_GANS if model == "price" else [model]:
            plain, ours = (time_in_child(name, side) for side in timed)
            print(f"{name:<16}{plain:10.1f}{ours:12.1f}{plain / ours:8.2f}", flush=True)


if __name__ == "__main__":
    main()
