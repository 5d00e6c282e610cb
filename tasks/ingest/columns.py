"""Which column holds what, and in which unit."""

import re
from dataclasses import dataclass

from schemas.errors import InputError
from schemas.settings import Kind, Reading

TIME_NAMES = {"timestamp", "datetime", "time", "date"}
METER_NAMES = {"meterid", "meter"}
# To kW or kWh, and whether the unit is an energy.
UNITS = {
    "W": (1e-3, False),
    "kW": (1.0, False),
    "MW": (1e3, False),
    "Wh": (1e-3, True),
    "kWh": (1.0, True),
    "MWh": (1e3, True),
}


@dataclass(frozen=True)
class Columns:
    time: str
    value: str
    meter: str | None
    scenario: str | None
    kind: Kind
    unit: str | None
    attribute: str | None


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.casefold())


def _plain(name: str) -> str:
    return "".join(_words(name))


def is_time(name: str) -> bool:
    return _plain(name) in TIME_NAMES


def _quoted(names: list[str]) -> str:
    return ", ".join(f'"{name}"' for name in names[:8]) + (", …" if len(names) > 8 else "")


def find_columns(header: list[str], options: Reading) -> Columns:
    try:
        return _find_columns(header, options)
    except InputError as error:
        error.logged = re.sub(r'".*"', "(columns that `wattloom check` names)", str(error))
        raise


def _find_columns(header: list[str], options: Reading) -> Columns:
    names = [name for name in header if name]
    if len(set(names)) < len(names):
        raise InputError("two columns have the same name")
    times = [name for name in names if is_time(name)]
    if len(times) != 1:
        raise InputError(f'expected one "timestamp" column among {_quoted(names)}')
    meter = next((name for name in names if _plain(name) in METER_NAMES), None)
    scenario = next((name for name in names if _plain(name) == "scenario"), None)
    others = [name for name in names if name not in (*times, meter, scenario)]
    attribute = next(
        (name for name in others if _plain(name) == _plain(options.attribute or "")), None
    )
    if options.attribute and not (attribute and meter):
        raise InputError(
            f'--attribute needs a column of meter ids and one named "{options.attribute}"'
        )
    value = _value_column([name for name in others if name != attribute], options)
    kind = options.kind or _kind(value)
    if kind == "price" and meter:
        raise InputError(f'prices are one series, but the file has a column "{meter}"')
    return Columns(times[0], value, meter, scenario, kind, _unit(value, kind, options), attribute)


def _value_column(names: list[str], options: Reading) -> str:
    if options.value:
        wanted = options.value.casefold()
        found = [name for name in names if name.casefold() == wanted]
        found = found or [name for name in names if name.casefold().startswith(wanted)]
        if not found:
            raise InputError(f'no column starts with "{options.value}"; there are {_quoted(names)}')
    else:
        tidy = {"load": ["loadkw"], "price": ["price"], None: ["loadkw", "price"]}[options.kind]
        found = [name for name in names if _plain(name) in tidy] or names
    if not found:
        raise InputError("there is no column of values beside the timestamp")
    if len(found) > 1:
        raise InputError(f"the values could be in {_quoted(found)}; pass --value")
    return found[0]


def _kind(value: str) -> Kind:
    if "price" in _words(value):
        return "price"
    if "load" in _words(value):
        return "load"
    raise InputError(f'"{value}" could hold load or prices; pass --kind')


def _unit(value: str, kind: Kind, options: Reading) -> str | None:
    named = {"price", "load"}.intersection(_words(value))
    if named and kind not in named and not options.value:
        # Read as prices, meter data would be published without the privacy gate.
        raise InputError(f'--kind is {kind}, but the column is "{value}"')
    if kind == "price":
        label = re.search(r"[^\s(\[_]+/[kM]Wh", value, re.IGNORECASE)
        return options.unit or (label[0] if label else None)
    units = {unit.casefold(): unit for unit in UNITS}
    stated = [word for word in _words(value) if word in units]
    unit = (options.unit or (stated[0] if len(stated) == 1 else "")).casefold()
    if unit not in units:
        raise InputError(f'the unit of "{value}" is unknown; pass --unit W, kW, MW, Wh, kWh or MWh')
    return units[unit]
