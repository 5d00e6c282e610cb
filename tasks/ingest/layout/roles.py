"""Which column holds what, beside the time."""

from collections.abc import Callable
from dataclasses import dataclass

from schemas.errors import InputError
from schemas.settings import Kind, Reading
from tasks.ingest import vocabulary as names
from tasks.ingest.cells.units import UNITS, unit_in
from tasks.ingest.layout.kind import find_kind
from tasks.ingest.layout.survey import Column, named
from tasks.ingest.layout.value_columns import EACH_COLUMN, tidy_kind, value_columns
from tasks.ingest.layout.wide import WIDE_VALUE
from tasks.ingest.readings import Columns

MOST_CHOICES = 20  # different cells in a column of units or of channels
MOST_NAMED = 6  # columns of values


@dataclass(frozen=True)
class Roles:
    kind: Kind
    values: list[Column]
    by_meter: bool  # each column of values is a meter
    meter: Column | None
    scenario: Column | None
    attribute: Column | None
    unit: Column | None
    channel: Column | None
    labels: list[Column]  # the other columns that may tell rows apart

    def names(self, time: str, unit: str | None) -> Columns:
        value = ", ".join(column.name for column in self.values[:MOST_NAMED])
        return Columns(
            time=time,
            value="one for each interval" if value == WIDE_VALUE else value,
            meter=EACH_COLUMN if self.by_meter else _name(self.meter),
            scenario=_name(self.scenario),
            kind=self.kind,
            unit=unit,
            attribute=_name(self.attribute),
        )


def _name(column: Column | None) -> str | None:
    return column.name if column else None


def find_roles(columns: list[Column], options: Reading, title: str) -> Roles:
    """`columns` are those that do not tell the time."""
    free = [column for column in columns if column.sample or tidy_kind(column)]

    def take(test: Callable[[Column], object]) -> Column | None:
        column = next(filter(test, free), None)
        if column:
            free.remove(column)
        return column

    def called(name: str) -> Column | None:
        return take(lambda column: names.words(column.name) == name)

    def chosen(name: str | None, option: str) -> Column | None:
        return free.pop(free.index(named(free, name, option))) if name else None

    value = chosen(options.value, "--value") or called(WIDE_VALUE)
    attribute = chosen(options.attribute, "--attribute")
    meter_name = None if options.meter == EACH_COLUMN else options.meter
    meter = chosen(meter_name, "--meter") or called("meter id")
    scenario = called("scenario")
    tidy = "load" in map(tidy_kind, [value] if value else free)  # whose other columns are labels
    unit, channel = (None, None) if tidy else (take(_is_unit), take(_is_channel))
    if not unit and channel and all(map(unit_in, channel.distinct)):
        unit = channel
    values, by_meter = ([value], False) if value else value_columns(free, options)
    kind = find_kind(values[0], free, options, title, has_unit=bool(unit))
    if kind == "price" and (meter or by_meter):
        raise InputError("prices are one series, but the file has meters")
    return Roles(
        kind=kind,
        values=values,
        by_meter=by_meter,
        meter=meter,
        scenario=scenario,
        attribute=attribute,
        unit=unit,
        channel=channel if kind == "load" else None,
        labels=[column for column in free if column not in values and _is_label(column)],
    )


def _is_choice(column: Column) -> bool:
    return not column.numeric and 0 < len(column.distinct) < MOST_CHOICES


def _is_unit(column: Column) -> bool:
    return _is_choice(column) and any(unit.lower() in column.distinct for unit in UNITS)


def _is_channel(column: Column) -> bool:
    """Cells such as Offtake and Injection. "No consumption" as a status is none."""
    return (
        _is_choice(column)
        and not names.STATUS(column.name)
        and all(names.sign_of(cell) or names.REACTIVE(cell) for cell in column.distinct)
    )


def _is_label(column: Column) -> bool:
    return column.whole or not column.numeric or names.METER(column.name)
