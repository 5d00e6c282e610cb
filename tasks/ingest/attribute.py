"""A fleet's attribute, without values so rare that they would point at a meter."""

from collections import Counter

from gan.data import Ints
from schemas.errors import InputError
from schemas.manifest import Attribute

FEWEST_METERS, MOST_VALUES = 5, 20
OTHER = "other"


def common_values(
    column: str, values: list[str], trained: Ints
) -> tuple[Attribute, tuple[int, ...]]:
    """Return the attribute, and the place of each meter's value in it."""
    counts = Counter(values[series] for series in trained)
    common = {
        value: n for value, n in counts.most_common(MOST_VALUES) if value and n >= FEWEST_METERS
    }
    if not common:
        raise InputError(f"no value of the attribute is shared by {FEWEST_METERS} training meters")
    rest = len(trained) - sum(common.values())
    fallback = OTHER if rest >= FEWEST_METERS else next(iter(common))
    common[fallback] = common.get(fallback, 0) + rest
    places = {value: place for place, value in enumerate(common)}
    numbers = tuple(places.get(value, places[fallback]) for value in values)
    return Attribute(column=column, meters=common), numbers
