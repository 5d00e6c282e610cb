"""Units of load and of prices."""

import re
from typing import NamedTuple


class Unit(NamedTuple):
    size: float  # in kW or kWh
    is_energy: bool


UNITS = {
    "W": Unit(1e-3, is_energy=False),
    "kW": Unit(1.0, is_energy=False),
    "MW": Unit(1e3, is_energy=False),
    "Wh": Unit(1e-3, is_energy=True),
    "kWh": Unit(1.0, is_energy=True),
    "MWh": Unit(1e3, is_energy=True),
}
_BY_LETTERS = {unit.lower(): unit for unit in UNITS}
# As a word, as "k Wh", or ending one as in "EnergykWh". "kWh/h" is a power.
_UNIT = re.compile(
    r"(?:(?<![^\W\d_])([km]?)[ _]?|(k|(?-i:M)))w(?:atts?)?(h(?! ?/ ?h\b))?(?:h ?/ ?h)?(?![^\W\d_])",
    re.IGNORECASE,
)
CURRENCY = "[€$£₺¥]"
_CURRENCIES = (
    "eur euros? usd gbp aud cad nzd chf nok sek dkk pln czk huf ron bgn try tl "
    "jpy inr brl uah mxn zar cny krw sgd "
    "kr zł øre öre cents? ct snt rp c p"
)
_PER_ENERGY = re.compile(
    rf"((?<![^\W\d_])({'|'.join(_CURRENCIES.split())})|{CURRENCY})\.?"
    r"( ?/ ?|[ _](per|pro|par|je)[ _]|_)[kM]Wh",
    re.IGNORECASE,
)


def unit_in(text: str) -> str | None:
    """The one unit of load that a text names."""
    short = re.sub(r"(?i)kilo(?=watt)", "k", re.sub(r"(?i)mega(?=watt)", "M", text))
    short = re.sub(r"(?i)(w)(?:atts?)?[ ·⋅*._-]?h(?:ours?|rs?)?\b", r"\1h", short)
    spaced = re.sub(r"(?<=[a-jln-z])(?=Wh?\b)", " ", short)
    units = {
        _BY_LETTERS[f"{alone}{joined}w{hours}".lower()]
        for alone, joined, hours in _UNIT.findall(spaced)
    }
    return units.pop() if len(units) == 1 and not price_unit(text) else None


def measure_in(text: str) -> Unit | None:
    return UNITS.get(unit_in(text) or "")


def price_unit(text: str) -> str | None:
    label = _PER_ENERGY.search(text)
    return label[0] if label else None
