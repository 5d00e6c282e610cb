"""A quicker start and end for each of Wattloom's processes."""

import atexit
import gc


def collect_less() -> None:
    """Importing TensorFlow or Prefect makes millions of objects that live to the end, and the
    collector's default pace spends a third of a short command on walking through them.
    """
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def dask_setup(worker: object) -> None:
    """Dask calls this in each worker that preloads the module."""
    collect_less()
