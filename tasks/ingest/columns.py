"""Which column holds what."""

import re
from dataclasses import dataclass, field

from schemas.errors import InputError
from schemas.settings import Kind, Reading
from tasks.ingest import vocabulary as names
from tasks.ingest.survey import Column
from tasks.ingest.units import UNITS, price_unit, unit_in
from tasks.ingest.vocabulary import words
from tasks.ingest.wide import WIDE_VALUE

EACH_COLUMN = "columns"  # as --meter
TIDY = {"load kw": "load", "price": "price"}
FEWEST_METER_COLUMNS = 3


@dataclass(frozen=True)
class Columns:
    """What was understood, by name."""

    time: str
    value: str
    meter: str | None
    scenario: str | None
    kind: Kind
    unit: str | None
    attribute: str | None


@dataclass
class Roles:
    kind: Kind
    values: list[Column]
    signs: list[int]  # of each; -1 for energy fed in
    by_meter: bool  # each value column is a meter
    meter: Column | None
    scenario: Column | None
    attribute: Column | None
    unit: Column | None
    channel: Column | None
    labels: list[Column] = field(default_factory=list)  # the rest, which may tell rows apart


def quoted(columns: list[Column]) -> str:
    return ", ".join(f'"{column.name}"' for column in columns[:8]) + (
        ", …" if len(columns) > 8 else ""
    )


def named(columns: list[Column], wanted: str, option: str) -> Column:
    """By its name, or an unambiguous start of it."""
    found = [column for column in columns if words(column.name) == words(wanted) != ""]
    found = found or [
        column for column in columns if column.name.casefold().startswith(wanted.casefold())
    ]
    if len(found) != 1:
        fault = "fits several of" if found else "is none of"
        raise InputError(f'{option} "{wanted}" {fault} the columns {quoted(found or columns)}')
    return found[0]


def sign_of(label: str) -> int:
    return -1 if names.EXPORT(label) or names.GENERATION(label) else int(names.IMPORT(label))


def find_roles(columns: list[Column], options: Reading, title: str) -> Roles:
    """`columns` are those that do not tell the time."""
    rest = [column for column in columns if column.sample or words(column.name) in TIDY]

    def take(column: Column | None) -> Column | None:
        if column:
            rest.remove(column)
        return column

    def called(*wanted: str) -> Column | None:
        return take(next((column for column in rest if words(column.name) in wanted), None))

    value = take(named(rest, options.value, "--value")) if options.value else called(WIDE_VALUE)
    attribute = take(named(rest, options.attribute, "--attribute")) if options.attribute else None
    chosen = options.meter and options.meter != EACH_COLUMN
    meter = take(named(rest, str(options.meter), "--meter")) if chosen else called("meter id")
    scenario = called("scenario")
    texts = [column for column in rest if not column.numeric and len(column.distinct) < 20]
    unit = take(
        next(
            (column for column in texts if column.distinct & {unit.lower() for unit in UNITS}), None
        )
    )
    channel = take(
        next((column for column in texts if column is not unit and _is_channel(column)), None)
    )
    if not unit and channel and all(map(unit_in, channel.distinct)):
        unit = channel
    values, by_meter = ([value], False) if value else _value_columns(rest, options)
    kind = options.kind or _kind(values[0].name, title, bool(unit))
    header = values[0].name
    if (
        not options.value
        and kind != ("price" if _priced(header) else "load")
        and words(header) in TIDY
    ):
        # Read as prices, meter data would be published without the privacy gate.
        raise InputError(f'--kind is {kind}, but the column is "{header}"')
    if kind == "price" and (meter or by_meter):
        raise InputError("prices are one series, but the file has meters")
    # A lone column of exports is the very thing that was asked for.
    signs = (
        [sign_of(column.name) or 1 for column in values]
        if len(values) > 1 and not by_meter
        else [1] * len(values)
    )
    others = [
        column
        for column in rest
        if column not in values and (column.whole or not column.numeric or names.METER(column.name))
    ]
    return Roles(
        kind,
        values,
        signs,
        by_meter,
        meter,
        scenario,
        attribute,
        unit,
        channel if kind == "load" else None,
        others,
    )


def _is_channel(column: Column) -> bool:
    """Labels such as Offtake and Injection. "No consumption" as a status is none."""
    return (
        bool(column.distinct)
        and not names.STATUS(column.name)
        and all(sign_of(label) or names.REACTIVE(label) for label in column.distinct)
    )


def _priced(name: str) -> bool:
    return names.PRICE(name) or bool(price_unit(name))


def _kind(name: str, title: str, has_unit: bool) -> Kind:
    measured = unit_in(name) or has_unit
    if price_unit(name) or (names.PRICE(name) and not (names.LOAD(name) or measured)):
        return "price"
    if not names.PRICE(name) and (names.LOAD(name) or (measured and not _priced(title))):
        return "load"
    raise InputError(f'"{name}" could hold load or prices; pass --kind')


def _value_columns(columns: list[Column], options: Reading) -> tuple[list[Column], bool]:
    """Return the columns, and whether each is a meter."""
    found = [
        column
        for column in columns
        if (column.numeric or not column.sample) and not _is_label(column)
    ]
    if options.meter == EACH_COLUMN:
        return [column for column in found if not names.TOTAL(column.name)] or found, True
    tidy = [
        column
        for column in found
        if TIDY.get(words(column.name), "") == options.kind
        or (not options.kind and words(column.name) in TIDY)
    ]
    if options.kind == "price":
        fitting = [column for column in found if _priced(column.name)]
    else:
        found = [
            column
            for column in found
            if not (_priced(column.name) or names.MONEY(column.name) or names.REACTIVE(column.name))
        ] or found
        units = {column: unit for column in found if (unit := unit_in(column.name))}
        fitting = [
            column for column, unit in units.items() if UNITS[unit][1] or not options.cumulative
        ]
    found = (
        tidy
        or fitting
        or [column for column in found if len(column.distinct) > 1 or sign_of(column.name)]
        or found
    )
    if not found:
        raise InputError(f"none of the columns {quoted(columns)} holds numbers; pass --value")
    if len(found) == 1 or options.kind == "price":
        pass
    elif {sign_of(column.name) for column in found} == {1, -1} and not any(
        names.GENERATION(column.name) or names.TOTAL(column.name) for column in found
    ):
        return found, False
    elif _named_alike([column.name for column in found]):
        return found, True
    if len(found) > 1:
        fleet = "" if options.kind == "price" else f", or --meter {EACH_COLUMN} if each is a meter"
        raise InputError(f"the values could be in {quoted(found)}; pass --value{fleet}")
    return found, False


def _is_label(column: Column) -> bool:
    if unit_in(column.name) or not column.whole:
        return False
    alone = names.METER(column.name) and not re.search(
        r"\d|\b[a-z]$|reading|stand", words(column.name)
    )
    return alone or names.STATUS(column.name) or bool(column.numbers.min() >= 1e10)


def _named_alike(headings: list[str]) -> bool:
    """Flat A, Flat B, Flat C: one name but for a number or a letter, and not tariffs or phases."""
    patterns = {re.sub(r"\d+|\b[a-z]\b", "#", words(heading)) for heading in headings}
    lower = [heading.casefold() for heading in headings]
    if (
        len(set(map(len, lower))) == 1
        and sum(len(set(letters)) > 1 for letters in zip(*lower, strict=True)) == 1
    ):
        patterns = {"#"}
    parts = any(names.PART(heading) or heading.startswith("column ") for heading in headings)
    return (
        len(headings) >= FEWEST_METER_COLUMNS
        and len(patterns) == 1
        and "#" in patterns.pop()
        and not parts
    )
