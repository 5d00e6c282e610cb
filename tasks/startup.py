"""A quicker start and end for each of Wattloom's processes."""

import atexit
import gc
import os


def start_lean() -> None:
    """Importing TensorFlow or Prefect makes millions of objects that live to the end, and the
    collector's default pace spends a third of a short command on walking through them.
    """
    # Wattloom runs jobs and batches side by side itself, and OpenBLAS's idle threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def dask_setup(worker: object) -> None:
    """Dask calls this in each worker that preloads the module."""
    start_lean()
