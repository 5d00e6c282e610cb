"""Green Button (ESPI) XML."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError

import pyarrow as pa
from defusedxml import DefusedXmlException, ElementTree

from schemas.errors import InputError
from tasks.ingest.cells.units import measure_in
from tasks.ingest.clock import HOUR_SECONDS
from tasks.ingest.formats.sheet import Sheet

WATT_HOURS, RECEIVED = "72", "19"
# Standard offsets in hours, for a file that has summer time and does not name its zone.
ZONES = {
    -4: "Halifax",
    -5: "New_York",
    -6: "Chicago",
    -7: "Denver",
    -8: "Los_Angeles",
    -9: "Anchorage",
}


def read_feed(path: Path) -> Sheet:
    try:
        feed = ElementTree.parse(path).getroot()
        assert feed is not None
        rows = list(_readings(feed))
        zone = _zone(feed.find(".//{*}LocalTimeParameters"))
    except DefusedXmlException:
        raise InputError("the XML declares entities, which are not expanded") from None
    except (ParseError, TypeError, ValueError):
        raise InputError("the XML is damaged or cut short") from None
    if not rows:
        raise InputError("the XML has no Green Button readings of electricity")
    table = pa.Table.from_pylist(rows)
    return Sheet(table.set_column(0, "timestamp", table["timestamp"].cast(pa.timestamp("s", zone))))


def _links(entry: Element, *relations: str) -> list[str]:
    return [
        link.get("href", "") for link in entry.findall("{*}link") if link.get("rel") in relations
    ]


def _readings(feed: Element) -> Iterator[dict[str, Any]]:
    for entry, address, reading_type in _typed_entries(feed):
        if not (scale := _watt_hours(reading_type)):
            continue
        usage_point, has_meter, _ = address.partition("/MeterReading")
        received = reading_type.findtext("{*}flowDirection") == RECEIVED
        for reading in entry.iterfind(".//{*}IntervalReading"):
            if int(reading.findtext(".//{*}duration") or 0) <= HOUR_SECONDS:  # or it is a summary
                yield {
                    "timestamp": int(reading.findtext(".//{*}start", "")),
                    "meter_id": usage_point if has_meter else "meter",
                    "channel": "export" if received else "import",
                    "load Wh": float(reading.findtext("{*}value") or "nan") * scale,
                }


def _watt_hours(reading_type: Element) -> float | None:
    """Those that a value of 1 stands for, if it is an energy."""
    if reading_type.findtext("{*}uom") == WATT_HOURS:
        return 10.0 ** int(reading_type.findtext("{*}powerOfTenMultiplier") or 0)
    unit = measure_in(reading_type.findtext("{*}unitOfMeasure", ""))
    return unit.size * 1000 if unit and unit.is_energy else None


def _typed_entries(feed: Element) -> Iterator[tuple[Element, str, Element]]:
    """Each entry with its address and its ReadingType: that of the MeterReading whose address
    starts its own, or else the last one before it. Some blocks have no type, and name their unit.
    """
    entries = feed.findall("{*}entry") or [feed]
    types = {
        "".join(_links(entry, "self")): reading_type
        for entry in entries
        if (reading_type := entry.find(".//{*}ReadingType")) is not None
    }
    meter_readings = [
        _links(entry, "self", "related")
        for entry in entries
        if entry.find(".//{*}MeterReading") is not None
    ]
    last = None
    for entry in entries:
        last = next(entry.iterfind(".//{*}unitOfMeasure/.."), last)
        last = next(entry.iterfind(".//{*}ReadingType"), last)
        address = "".join(_links(entry, "self")[:1] or _links(entry, "up"))
        parents = [
            links
            for links in meter_readings
            if any(link and address.startswith(link.rstrip("/") + "/") for link in links)
        ]
        linked = (types[link] for links in parents for link in links if link in types)
        if (reading_type := next(linked, last)) is not None:
            yield entry, address, reading_type


def _zone(local: Element | None) -> str:
    if local is None or not (hours := int(local.findtext("{*}tzOffset") or 0) // HOUR_SECONDS):
        return "UTC"
    if int(local.findtext("{*}dstOffset") or 0) and hours in ZONES:
        return f"America/{ZONES[hours]}"
    return f"Etc/GMT{-hours:+}"
