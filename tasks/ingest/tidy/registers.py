"""Cumulative registers, which count up from some time long ago."""

import numpy as np
import pandas as pd

from schemas.errors import InputError
from tasks.ingest.tidy.order import OTHER_METER, distances

FEWEST_RISES = 10
SAMPLE = 200_000


def refuse_register(table: pd.DataFrame) -> None:
    head = table[:SAMPLE]
    changes = np.diff(head["value"])[distances(head) < OTHER_METER]
    rises, falls = np.count_nonzero(changes > 0), np.count_nonzero(changes < 0)
    if rises >= FEWEST_RISES and falls <= 0.01 * rises + (rises > 50):
        raise InputError(
            "the values only rise, as a meter's register does; pass --cumulative, or "
            "--cumulative=false if they are readings of single intervals"
        )


def differences(table: pd.DataFrame) -> pd.DataFrame:
    """The energy from each row to the next. It is unknown across a gap or a reset."""
    counts = table["value"].to_numpy()
    energy = np.diff(counts)
    apart = distances(table)
    adjacent = apart == table["seconds"].to_numpy()[:-1]
    # A register that drops out and comes back has not been reset, and has not used all that again.
    falls = np.where(energy < 0, counts[:-1], np.nan)
    before_fall = pd.Series(np.where(apart < OTHER_METER, falls, np.inf)).ffill().to_numpy()
    comeback = (counts[:-1] < before_fall / 2) & (counts[1:] >= before_fall)
    known = adjacent & (energy >= 0) & ~comeback
    return pd.DataFrame(table[:-1].assign(value=energy.round(9))[known])
