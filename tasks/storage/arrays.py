"""Days as bytes, for the private store."""

import io

import numpy as np

from gan.data import Days


def pack(days: Days) -> bytes:
    blob = io.BytesIO()
    np.savez(blob, allow_pickle=False, **vars(days))
    return blob.getvalue()


def unpack(blob: bytes) -> Days:
    with np.load(io.BytesIO(blob), allow_pickle=False) as arrays:
        return Days(**arrays)
