"""The errors that a person is meant to read. None of them quotes a reading."""

from collections.abc import Iterator
from contextlib import contextmanager


class WattloomError(Exception):
    """A failure whose message names the cause and the way out."""

    exit_status = 1

    def __init__(self, message: str, logged: str | None = None) -> None:
        super().__init__(message)
        self.logged = logged  # what a log may say instead, where the message quotes the file
        self.private: str | None = None  # the full message, once `logged` has taken its place


class InputError(WattloomError):
    """Bad data or settings."""

    exit_status = 2


class StoreError(WattloomError):
    """A store cannot be reached, read or written."""


class FormatError(StoreError):
    """A stored file is damaged, foreign, or from a later version."""


class ModelError(WattloomError):
    """A model could not be trained. The message names no location, so a manifest may hold it."""


@contextmanager
def naming(file: object) -> Iterator[None]:
    """Put the file before a message. Readers leave it out, since a path must not reach a log."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
