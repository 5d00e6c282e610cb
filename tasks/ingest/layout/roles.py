"""Which column holds what, beside the time."""

from collections.abc import Callable
from dataclasses import dataclass

from schemas.errors import InputError
from schemas.settings import Kind, Reading
from tasks.ingest import vocabulary as names
from tasks.ingest.cells.units import UNITS, price_unit, unit_in
from tasks.ingest.layout.survey import Column, named
from tasks.ingest.layout.value_columns import EACH_COLUMN, is_priced, tidy_kind, value_columns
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
    unit = take(_is_unit)
    channel = take(_is_channel)
    if not unit and channel and all(map(unit_in, channel.distinct)):
        unit = channel
    values, by_meter = ([value], False) if value else value_columns(free, options)
    kind = options.kind or _kind(values[0].name, title, has_unit=bool(unit))
    if not options.value and tidy_kind(values[0]) not in (None, kind):
        raise InputError(f'--kind is {kind}, but the column is "{values[0].name}"')
    if kind == "price" and _is_metered(values[0], unit, f"{title}\n{options.unit}"):
        # Read as prices, meter data would be published without the privacy gate.
        raise InputError(
            f'--kind is price, but "{values[0].name}" looks like meter readings; if it holds '
            "prices, pass their --unit, such as EUR/MWh"
        )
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


def _is_metered(values: Column, unit: Column | None, beside: str) -> bool:
    measured = unit or unit_in(values.name) or unit_in(beside) or names.LOAD(values.name)
    return bool(measured) and not (is_priced(values.name) or price_unit(beside))


def _kind(name: str, title: str, *, has_unit: bool) -> Kind:
    measured = unit_in(name) or has_unit
    if price_unit(name) or (names.PRICE(name) and not (names.LOAD(name) or measured)):
        return "price"
    if not names.PRICE(name) and (names.LOAD(name) or (measured and not is_priced(title))):
        return "load"
    raise InputError(f'"{name}" could hold load or prices; pass --kind')
