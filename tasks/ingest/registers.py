"""Cumulative registers, which count up from some time long ago."""

import numpy as np
import pandas as pd

from schemas.errors import InputError
from tasks.ingest.intervals import OTHER_SERIES, keys

FEWEST_RISES = 10
SAMPLE = 200_000


def refuse_register(table: pd.DataFrame) -> None:
    head = table[:SAMPLE]
    changes = np.diff(head["value"])[np.diff(keys(head)) < OTHER_SERIES]
    rises, falls = np.count_nonzero(changes > 0), np.count_nonzero(changes < 0)
    if rises >= FEWEST_RISES and falls <= 0.01 * rises + (rises > 50):
        raise InputError(
            "the values only rise, as a meter's register does; pass --cumulative, or "
            "--cumulative=false if they are readings of single intervals"
        )


def differences(table: pd.DataFrame) -> pd.DataFrame:
    """The energy from each row to the next. It is unknown across a gap or a reset."""
    counts = table["value"].to_numpy()
    energy, adjacent = np.diff(counts), np.diff(keys(table)) == table["seconds"].to_numpy()[:-1]
    # A register that drops out and comes back has not been reset, and has not used all that again.
    within = np.diff(keys(table)) < OTHER_SERIES
    before = (
        pd.Series(np.where(within & (energy < 0), counts[:-1], np.where(within, np.nan, np.inf)))
        .ffill()
        .to_numpy()
    )
    comeback = (counts[:-1] < before / 2) & (counts[1:] >= before)
    return pd.DataFrame(
        table[:-1].assign(value=energy.round(9))[adjacent & (energy >= 0) & ~comeback]
    )
