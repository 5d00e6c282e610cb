"""The numbers in the columns of values, and their unit."""

from dataclasses import dataclass

import numpy as np

from gan.data import Bools, Floats, Ints
from schemas.errors import InputError
from schemas.settings import Reading
from tasks.ingest.cells.numbers import parse_numbers
from tasks.ingest.cells.text import distinct, stacked
from tasks.ingest.cells.units import UNITS, price_unit, unit_in
from tasks.ingest.layout.roles import Roles

NO_VALUE_MARKS = (-999, -999.9, -9999, -99999)  # in load that is otherwise never negative


@dataclass(frozen=True)
class Values:
    numbers: Floats  # prices, or load in kW or kWh; one column below the other
    unit: str | None  # the file's
    is_energy: bool
    foreign: Bools  # rows in a unit that is not of load; one element may stand for all


def find_values(roles: Roles, options: Reading, title: str) -> Values:
    numbers = parse_numbers(stacked([column.cells for column in roles.values]), options.decimal)
    header = roles.values[0].name
    if roles.kind == "price":
        label = options.unit or price_unit(header) or price_unit(title)
        return Values(numbers, label, is_energy=False, foreign=np.zeros(1, bool))
    numbers = _without_marks(numbers)
    units, places = _units(roles, options, title)
    known = [unit for unit in units if unit]
    if not known or (None in units and not roles.unit):
        raise InputError(
            f'the unit of "{header}" is unknown; pass --unit W, kW, MW, Wh, kWh or MWh'
        )
    if len({UNITS[unit].is_energy for unit in known}) > 1:
        raise InputError("the file has both power and energy; pass --value or --only to choose")
    sizes = np.array([UNITS[unit].size if unit else np.nan for unit in units])[places]
    if (sizes != 1).any():
        numbers = numbers * sizes
    return Values(numbers, known[0], UNITS[known[0]].is_energy, foreign=np.isnan(sizes))


def _without_marks(load: Floats) -> Floats:
    negative = load < 0
    if negative.any() and np.isin(load[negative], NO_VALUE_MARKS).all():
        return np.where(negative, np.nan, load)
    return load


def _units(roles: Roles, options: Reading, title: str) -> tuple[list[str | None], Ints]:
    """Return the units that are stated, and each row's place among them, or one for all rows."""
    for_all = np.zeros(1, int)
    if options.unit:
        if not unit_in(options.unit):
            raise InputError(f'--unit "{options.unit}" is none of {", ".join(UNITS)}')
        return [unit_in(options.unit)], for_all
    if roles.unit:
        cells, places = distinct(roles.unit.cells)
        return [unit_in(cell) for cell in cells.to_pylist()], np.tile(places, len(roles.values))
    units = [unit_in(column.name) for column in roles.values]
    if len(set(units)) > 1:
        return units, np.arange(len(units)).repeat(len(roles.values[0].cells))
    return [units[0] or unit_in(title)], for_all
