"""From a decoded answer to hourly values."""

import math
from contextlib import suppress
from datetime import UTC, datetime

from schemas.errors import WattloomError


def parse(answer: object, field: str, what: str) -> dict[datetime, float]:
    """The value of each hour that has one, by its start in UTC. `what` names the request."""
    if not isinstance(answer, dict) or not isinstance(items := answer.get("items"), list):
        raise _changed(what, "has no list of items")
    match answer.get("page"):
        case {"total": int(total)} if total > len(items):
            raise _changed(what, f"holds only {len(items)} of {total} rows")
    hours: dict[datetime, float | None] = {}
    for item in items:
        if (row := _row(item, field)) is None:
            raise _changed(what, "has an item that is not an hour with a number")
        start, value = row
        # Old spring clock changes repeat an hour with a filler zero, so a zero never wins.
        if start not in hours or hours[start] == 0 or value:
            hours[start] = value
    if items and not any(field in item for item in items):
        raise _changed(what, f'has no "{field}" in its items')
    return {start: value for start, value in hours.items() if value is not None}


def _row(item: object, field: str) -> tuple[datetime, float | None] | None:
    if not isinstance(item, dict):
        return None
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        start, value = datetime.fromisoformat(item["date"]), item.get(field)
        if start.tzinfo is None or start.timestamp() % 3600:
            return None
        if value is None:
            return start.astimezone(UTC), None
        if not isinstance(value, bool) and math.isfinite(value):
            return start.astimezone(UTC), float(value)
    return None


def _changed(what: str, fault: str) -> WattloomError:
    return WattloomError(
        f"EPİAŞ's answer for {what} {fault}; "
        "if that happens again, the service has changed and Wattloom needs an update"
    )
