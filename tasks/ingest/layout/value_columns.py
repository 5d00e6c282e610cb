"""Which columns hold the values, where no option names one."""

import re

from schemas.errors import InputError
from schemas.settings import Reading
from tasks.ingest import vocabulary as names
from tasks.ingest.cells.units import CURRENCY, measure_in, price_unit, unit_in
from tasks.ingest.layout.survey import Column, preferring, quoted

EACH_COLUMN = "columns"  # as --meter
TIDY_NAMES = {"load kw": "load", "price": "price"}
FEWEST_METER_COLUMNS = 3
SMALLEST_ID = 1e10  # of a column whose name does not say that it holds ids


def tidy_kind(column: Column) -> str | None:
    return TIDY_NAMES.get(names.words(column.name))


def is_priced(name: str) -> bool:
    return names.PRICE(name) or bool(price_unit(name))


def value_columns(columns: list[Column], options: Reading) -> tuple[list[Column], bool]:
    """Return the columns, and whether each is a meter."""
    numeric = [
        column for column in columns if (column.numeric or not column.sample) and not _is_id(column)
    ]
    if not numeric:
        listed = f"; the columns beside the time are {quoted(columns)}" if columns else ""
        raise InputError(f"found no column of numbers{listed}")
    if options.meter == EACH_COLUMN:
        return preferring(numeric, lambda column: not names.TOTAL(column.name)), True
    likely = _likely(numeric, options)
    if len(likely) == 1:
        return likely, False
    question = f"the values could be in {quoted(likely)}; pass --value"
    if options.kind == "price":
        raise InputError(question)
    headings = [column.name for column in likely]
    if _are_channels(headings):
        return likely, False
    if _are_meters(headings):
        return likely, True
    raise InputError(f"{question}, or --meter {EACH_COLUMN} if each is a meter")


def _likely(columns: list[Column], options: Reading) -> list[Column]:
    kinds = [options.kind] if options.kind else TIDY_NAMES.values()
    if tidy := [column for column in columns if tidy_kind(column) in kinds]:
        return tidy
    if options.kind == "price":
        fitting = [column for column in columns if is_priced(column.name)]
    else:
        columns = preferring(columns, _may_be_load)
        fitting = _with_unit_of_load(columns, cumulative=bool(options.cumulative))
    return fitting or preferring(
        columns,
        lambda column: len(column.distinct) > 1 or names.sign_of(column.name),
        lambda column: not names.WEATHER(column.name),
    )


def _with_unit_of_load(columns: list[Column], *, cumulative: bool) -> list[Column]:
    fitting = [
        one
        for one in columns
        if (unit := measure_in(one.name)) and (unit.is_energy or not cumulative)
    ]
    if not fitting or any(map(_is_consumption, fitting)):
        return fitting
    # A unit on the solar yield or the peak demand does not make that the load.
    return fitting + [
        column for column in columns if _is_consumption(column) and not measure_in(column.name)
    ]


def _is_consumption(column: Column) -> bool:
    return names.sign_of(column.name) > 0


def _may_be_load(column: Column) -> bool:
    money = is_priced(column.name) or names.MONEY(column.name) or re.search(CURRENCY, column.name)
    return not (money or names.REACTIVE(column.name))


def _is_id(column: Column) -> bool:
    """Or a status code. "Meter" holds ids, while "Meter 1" and "Meter reading" hold values."""
    if unit_in(column.name) or not column.whole:
        return False
    of_values = re.search(r"\d|\b[a-z]$|reading|stand", names.words(column.name))
    named = (names.METER(column.name) and not of_values) or names.STATUS(column.name)
    return named or bool(column.numbers.min() >= SMALLEST_ID)


def _are_channels(headings: list[str]) -> bool:
    """What one meter takes and feeds in, each in one column or in one for each tariff."""
    if any(map(names.GENERATION, headings)) or len(set(map(names.TOTAL, headings))) > 1:
        return False
    taken = [heading for heading in headings if names.sign_of(heading) > 0]
    fed_in = [heading for heading in headings if names.sign_of(heading) < 0]
    if len(taken) + len(fed_in) < len(headings) or not taken:
        return False
    if not fed_in:
        return _are_parts(taken) and all(map(names.TARIFF, taken))
    already_net = any(names.NET.only(names.words(heading).split()[0]) for heading in taken)
    return _are_parts(taken) and _are_parts(fed_in) and not already_net


def _are_parts(headings: list[str]) -> bool:
    """One name but for a tariff or a number, so that they add up and none holds another."""
    if len(headings) == 1:
        return True
    stems = {re.sub(r"\d+ ?", "", names.TARIFF.without(heading)).strip() for heading in headings}
    has_whole = any(
        names.words(heading) in stems or re.search(r"\b[12]\.8\.0", heading) for heading in headings
    )
    return len(stems) == 1 and not has_whole


def _are_meters(headings: list[str]) -> bool:
    """Flat A, Flat B, Flat C: one name but for a number or a letter, and not tariffs or phases."""
    if len(headings) < FEWEST_METER_COLUMNS:
        return False
    if any(
        names.TARIFF(name) or names.PART(name) or name.startswith("column ") for name in headings
    ):
        return False
    lower = [heading.casefold() for heading in headings]
    differing = sum(len(set(letters)) > 1 for letters in zip(*lower, strict=False))
    if len(set(map(len, lower))) == 1 and differing == 1:
        return True
    patterns = {re.sub(r"\d+|\b[a-z]\b", "#", names.words(heading)) for heading in headings}
    return len(patterns) == 1 and "#" in patterns.pop()
