"""Where the account's user name and password come from."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, field

from schemas.errors import InputError


@dataclass(frozen=True)
class Credentials:
    username: str = field(repr=False)
    password: str = field(repr=False)


def find_credentials(block: str | None) -> Credentials:
    """Read the named Prefect Secret block, or the environment when none is named."""
    if block is not None:
        return _from_block(block)
    names = ("EPIAS_USERNAME", "EPIAS_PASSWORD")
    if missing := [name for name in names if not os.environ.get(name)]:
        raise InputError(
            f"EPİAŞ needs an account; set {' and '.join(missing)}, "
            'or name a Prefect Secret block with the dataset\'s "secret" key'
        )
    return Credentials(*(os.environ[name] for name in names))


def _from_block(block: str) -> Credentials:
    from prefect.blocks.system import Secret

    # Failures are dropped and not chained: validation and JSON errors hold their input.
    value: object = None
    with suppress(Exception):
        value = Secret.load(block, _sync=True).get()  # type: ignore[call-arg, union-attr]
    if value is None:
        raise InputError(
            f'the Prefect Secret block "{block}" could not be loaded; '
            "check that it exists on the Prefect server that this run uses"
        )
    if isinstance(value, str):
        with suppress(ValueError):
            value = json.loads(value)
    match value:
        case {"username": str(username), "password": str(password)} if username and password:
            return Credentials(username, password)
    raise InputError(
        f'the Prefect Secret block "{block}" must hold JSON with "username" and "password" as text'
    )
