"""The table of the series that can be pulled."""

from dataclasses import dataclass
from datetime import date
from typing import Literal


@dataclass(frozen=True)
class Series:
    kind: Literal["price", "load"]
    unit: str
    first_day: date  # the earliest day known to be served
    path: str
    field: str  # the key of the value in each item
    includes_end_day: bool = True  # False where that is not known


_WAP = "/v1/markets/idm/data/weighted-average-price"
_MCP = "/v1/markets/dam/data/mcp"
_SMP = "/v1/markets/bpm/data/system-marginal-price"
_CONSUMPTION = "/v1/consumption/data/realtime-consumption"

SERIES: dict[str, Series] = {
    "wap": Series("price", "TRY/MWh", date(2018, 1, 1), _WAP, "wap", includes_end_day=False),
    "mcp": Series("price", "TRY/MWh", date(2011, 11, 1), _MCP, "price"),
    "mcp-usd": Series("price", "USD/MWh", date(2011, 11, 1), _MCP, "priceUsd"),
    "mcp-eur": Series("price", "EUR/MWh", date(2011, 11, 1), _MCP, "priceEur"),
    "smp": Series("price", "TRY/MWh", date(2011, 1, 1), _SMP, "systemMarginalPrice"),
    "consumption": Series("load", "MWh", date(2015, 12, 31), _CONSUMPTION, "consumption"),
}
