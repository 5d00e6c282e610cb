"""Green Button (ESPI) XML."""

from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError

import pyarrow as pa
from defusedxml import DefusedXmlException, ElementTree

from schemas.errors import InputError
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
        rows = _readings(feed)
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


def _readings(feed: Element) -> list[dict[str, Any]]:
    entries = feed.findall("{*}entry") or [feed]
    types = {
        "".join(_links(entry, "self")): kind
        for entry in entries
        if (kind := entry.find(".//{*}ReadingType")) is not None
    }
    related = [
        _links(entry, "self", "related")
        for entry in entries
        if entry.find(".//{*}MeterReading") is not None
    ]
    rows, kind = [], None
    for entry in entries:
        if (found := entry.find(".//{*}ReadingType")) is not None:
            kind = found
        own = "".join(_links(entry, "self")[:1] or _links(entry, "up"))
        # A block belongs to the reading whose address starts its own, or else to the type before
        # it.
        parents = [
            links
            for links in related
            if any(link and own.startswith(link.rstrip("/") + "/") for link in links)
        ]
        about = next((types[link] for links in parents for link in links if link in types), kind)
        if about is None or about.findtext("{*}uom") != WATT_HOURS:
            continue
        scale = 10.0 ** int(about.findtext("{*}powerOfTenMultiplier") or 0)
        for reading in entry.iterfind(".//{*}IntervalReading"):
            if int(reading.findtext(".//{*}duration") or 0) <= 3600:  # longer ones are summaries
                rows.append(
                    {
                        "timestamp": int(reading.findtext(".//{*}start", "")),
                        "meter_id": own.partition("/MeterReading")[0]
                        if "/MeterReading" in own
                        else "meter",
                        "channel": "export"
                        if about.findtext("{*}flowDirection") == RECEIVED
                        else "import",
                        "load Wh": float(reading.findtext("{*}value") or "nan") * scale,
                    }
                )
    return rows


def _zone(local: Element | None) -> str:
    if local is None or not (hours := int(local.findtext("{*}tzOffset") or 0) // 3600):
        return "UTC"
    if int(local.findtext("{*}dstOffset") or 0) and hours in ZONES:
        return f"America/{ZONES[hours]}"
    return f"Etc/GMT{-hours:+}"
