"""What kind of day a date is."""

import numpy as np

from gan.data import Bools, Dates, Ints

HOLIDAY = 7  # after Monday (0) to Sunday (6)
DAY_TYPES = 3  # working day, Saturday, Sunday or holiday


def weekdays(dates: Dates, country: str | None) -> Ints:
    """`country` is a code such as DE, or DE-BY with a region."""
    days: Ints = (dates.astype(np.int64) + 3) % 7
    if country and len(dates):
        import holidays  # slow to import, and most datasets name no country

        code, _, region = country.partition("-")
        years = range(dates.min().item().year, dates.max().item().year + 1)
        free = holidays.country_holidays(code, subdiv=region or None, years=years)
        days[np.isin(dates, np.array(list(free), "M8[D]"))] = HOLIDAY
    return days


def months(dates: Dates) -> Ints:
    """From 0 for January."""
    return np.asarray(dates.astype("M8[M]").astype(int) % 12)


def is_free(weekday: Ints) -> Bools:
    return day_types(weekday) > 0


def day_types(weekday: Ints) -> Ints:
    return np.clip(weekday - 4, 0, DAY_TYPES - 1)
