"""The time that the client reads and waits on."""

import time
from datetime import datetime
from typing import Protocol
from zoneinfo import ZoneInfo

ISTANBUL = ZoneInfo("Europe/Istanbul")


class Clock(Protocol):
    def now(self) -> datetime: ...

    def sleep(self, seconds: float) -> None: ...


class SystemClock:
    def now(self) -> datetime:
        return datetime.now(ISTANBUL)

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)
