"""Self-contained pages from the templates. Whatever a user typed is escaped."""

from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

TEMPLATES = Environment(
    loader=PackageLoader("tasks.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters |= {
    "quote": quote,
    "count": "{:,}".format,
    "price": "{:,.1f}".format,
    "percent": "{:.0%}".format,
}


def render(template: str, **values: Any) -> str:
    return TEMPLATES.get_template(template).render(**values)
