"""The errors that a person is meant to read. None of them quotes a reading or a meter id."""


class WattloomError(Exception):
    """A failure whose message names the cause and the way out."""

    exit_status = 1


class InputError(WattloomError):
    """Bad data or settings."""

    exit_status = 2


class StoreError(WattloomError):
    """A store cannot be reached, read or written."""


class ModelError(WattloomError):
    """A model could not be trained. The message names no location, so a manifest may hold it."""
