"""Units of load and of prices."""

import re

from tasks.ingest.vocabulary import words

# To kW or kWh, and whether the unit is an energy.
UNITS = {
    "W": (1e-3, False),
    "kW": (1.0, False),
    "MW": (1e3, False),
    "Wh": (1e-3, True),
    "kWh": (1.0, True),
    "MWh": (1e3, True),
}
_BY_WORD = {unit.lower(): unit for unit in UNITS} | {"watt": "W", "watts": "W"}


def unit_in(text: str) -> str | None:
    """The one unit of load that a text names."""
    per_hour = re.sub(r"(?i)wh ?/ ?h\b", "W", text)
    found = {
        _BY_WORD.get(word) or _BY_WORD.get(word[-3:] if word[-3:] in ("kwh", "mwh") else "")
        for word in words(per_hour).split()
    } - {None}
    return found.pop() if len(found) == 1 and not price_unit(text) else None


def price_unit(text: str) -> str | None:
    label = re.search(r"([^\W\d_]{1,4}|[€$£₺]) ?/ ?[kM]Wh", text, re.IGNORECASE)
    return label[0] if label else None
