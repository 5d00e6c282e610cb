"""The config of the run in progress.

It holds paths and addresses, and Prefect stores and shows a flow's parameters, so it reaches the
flows this way and not as a parameter.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from schemas.config import Config

_CONFIG: ContextVar[Config] = ContextVar("config")


@contextmanager
def using(config: Config) -> Iterator[None]:
    token = _CONFIG.set(config)
    try:
        yield
    finally:
        _CONFIG.reset(token)


def active_config() -> Config:
    return _CONFIG.get()
