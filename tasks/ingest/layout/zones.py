"""The zone that a file names, or shows by its UTC offsets."""

import re
import zoneinfo

import numpy as np
import pandas as pd

from gan.data import Dates, Floats
from schemas.errors import InputError
from tasks.ingest.vocabulary import words

ZONE_NAMES = {
    "bst": "Europe/London",
    "utc": "UTC",
    "gmt": "UTC",
    "cet": "Europe/Berlin",
    "eet": "Europe/Athens",
    "wet": "Europe/Lisbon",
}
# Where several zones fit a file's offsets, these have the most common rules.
COMMON_ZONES = (
    "Europe/Berlin",
    "Europe/London",
    "Europe/Athens",
    "America/New_York",
    "America/Chicago",
    "America/Denver",
    "America/Los_Angeles",
    "Australia/Sydney",
)


def zone_named_in(text: str) -> str | None:
    if offset := re.search(r"(?i)(?:utc|gmt) ?([-+])(\d\d?)(?::?(\d\d))?(?![\d:])", text):
        sign, hours, minutes = offset.groups("00")
        return f"{sign}{int(hours):02}:{minutes}"
    return next((zone for word, zone in ZONE_NAMES.items() if word in words(text).split()), None)


def zone_with(utc: Dates, offsets: Floats) -> str:
    """Name a zone that has these UTC offsets, in seconds, at these instants."""
    if not offsets.any():
        return "UTC"
    if np.ptp(offsets) == 0:
        hours, minutes = divmod(int(abs(offsets[0])) // 60, 60)
        return f"{'-' if offsets[0] < 0 else '+'}{hours:02}:{minutes:02}"
    order = np.argsort(utc)
    utc, offsets = utc[order], offsets[order]
    changes = np.flatnonzero(np.diff(offsets))[:100]
    telling = np.concatenate([changes, changes + 1, np.linspace(0, len(utc) - 1, 200, dtype=int)])
    instants = pd.DatetimeIndex(utc[telling], tz="UTC")
    wall = utc[telling] + offsets[telling].astype("m8[s]")
    for zone in (*COMMON_ZONES, *sorted(zoneinfo.available_timezones())):
        if (instants.tz_convert(zone).tz_localize(None) == wall).all():
            return zone
    raise InputError("the UTC offsets of the timestamps fit no one zone; pass --timezone")
