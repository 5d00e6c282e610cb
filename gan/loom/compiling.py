"""Machine code for loom's loops."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])
OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"contract", "arcp"}}


def compiled(function: Function) -> Function:
    """Compile at first use, and keep the result on disk until the function's own file changes."""
    try:
        return cast(Function, njit(cache=True, **OPTIONS)(function))
    except RuntimeError:  # no folder can be written, so each process compiles anew
        return cast(Function, njit(**OPTIONS)(function))
