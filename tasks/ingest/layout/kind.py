"""Load or prices. Read as prices, meter data would skip the privacy gate and keep its name."""

from schemas.errors import InputError
from schemas.settings import Kind, Reading
from tasks.ingest import vocabulary as names
from tasks.ingest.cells.units import UNITS, price_unit, unit_in
from tasks.ingest.layout.survey import Column
from tasks.ingest.layout.value_columns import is_priced, tidy_kind


def find_kind(
    values: Column, others: list[Column], options: Reading, title: str, *, has_unit: bool
) -> Kind:
    if not options.kind:
        return _shown(values.name, others, title, has_unit=has_unit)
    if not options.value and tidy_kind(values) not in (None, options.kind):
        raise InputError(f'--kind is {options.kind}, but the column is "{values.name}"')
    if options.kind == "price" and not _is_price_unit(options.unit) and not is_priced(values.name):
        around = has_unit or unit_in(f"{title} {options.unit}") or any(map(_of_a_meter, others))
        if _is_metered(values.name) or (around and not price_unit(title)):
            raise InputError(
                f'--kind is price, but "{values.name}" looks like meter readings; if it holds '
                "prices, pass their --unit, such as EUR/MWh"
            )
    return options.kind


def _shown(name: str, others: list[Column], title: str, *, has_unit: bool) -> Kind:
    measured = unit_in(name) or has_unit
    if not is_priced(name) and (names.LOAD(name) or (measured and not is_priced(title))):
        return "load"
    priced = price_unit(name) or (names.PRICE(name) and not (names.LOAD(name) or measured))
    if priced and not names.IMPORT(name) and not any(map(_of_a_meter, others)):
        return "price"
    raise InputError(f'with "{name}", the file could hold load or prices; pass --kind')


def _is_price_unit(label: str | None) -> bool:
    return label is not None and label.lower() not in map(str.lower, UNITS)


def _is_metered(name: str) -> bool:
    return bool(unit_in(name) or names.LOAD(name) or names.sign_of(name) or names.METER(name))


def _of_a_meter(column: Column) -> bool:
    """Markets' files have volumes in MWh and ids of nodes, but neither of these."""
    name = column.name
    consumed = names.IMPORT(name) or unit_in(name) in ("Wh", "kWh")
    return not is_priced(name) and (consumed or names.METER(names.words(name).removesuffix("id")))
