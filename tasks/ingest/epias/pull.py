"""Fetch a series up to yesterday, one calendar quarter at a time."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta, timezone

import pandas as pd

from schemas.errors import InputError
from tasks.ingest.epias.client import connect
from tasks.ingest.epias.clock import ISTANBUL, Clock, SystemClock
from tasks.ingest.epias.credentials import Credentials
from tasks.ingest.epias.parse import parse
from tasks.ingest.epias.series import SERIES, Series

REFETCHED_DAYS = 7  # recent values are revised

_DAY = timedelta(days=1)
_EARLIEST = min(series.first_day for series in SERIES.values())
_SERVICE_OFFSET = timezone(timedelta(hours=3))  # the only one known to be accepted


def pull(
    series: str,
    since: date | None,
    newest: date | None,
    credentials: Credentials,
    *,
    clock: Clock | None = None,
) -> pd.DataFrame:
    """The hours that have a value, as `timestamp` and `value`, or an error if any request fails.

    `since` is the first day wanted and `newest` the last day already stored, both in Istanbul.
    """
    if series not in SERIES:
        raise InputError(f'EPİAŞ has no series "{series}"; choose from {", ".join(SERIES)}')
    row, clock = SERIES[series], clock or SystemClock()
    # The service refuses a whole request that reaches an unpublished hour.
    yesterday = clock.now().astimezone(ISTANBUL).date() - _DAY
    start = max(since or row.first_day, _EARLIEST)
    if start > yesterday:
        raise InputError(f"EPİAŞ pulls end at yesterday, {yesterday}; set since to that or earlier")
    if newest is not None:
        start = max(start, min(newest, yesterday) - (REFETCHED_DAYS - 1) * _DAY)
    hours: dict[datetime, float] = {}
    with connect(credentials, clock) as client:
        for first, last in _quarters(start, yesterday):
            what = f"{series} from {first} to {last}"
            answer = client.post(row.path, _range(row, first, last), what)
            for hour, value in parse(answer, row.field, what).items():
                if first <= hour.astimezone(ISTANBUL).date() <= last:
                    hours[hour] = value
    starts = sorted(hours)
    return pd.DataFrame(
        {
            "timestamp": pd.to_datetime(starts, utc=True).as_unit("us").tz_convert(ISTANBUL),
            "value": pd.Series([hours[hour] for hour in starts], dtype="float64"),
        }
    )


def _quarters(first: date, last: date) -> Iterator[tuple[date, date]]:
    while first <= last:
        years, month = divmod((first.month + 2) // 3 * 3, 12)
        following = date(first.year + years, month + 1, 1)
        yield first, min(following - _DAY, last)
        first = following


def _range(series: Series, first: date, last: date) -> dict[str, str]:
    # A quarter plus the next midnight still fits a limit of three months.
    end = _stamp(last, 23) if series.includes_end_day else _stamp(last + _DAY, 0)
    return {"startDate": _stamp(first, 0), "endDate": end}


def _stamp(day: date, hour: int) -> str:
    return datetime.combine(day, time(hour), ISTANBUL).astimezone(_SERVICE_OFFSET).isoformat()
