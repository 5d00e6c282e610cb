"""Columns of text, interpreted one distinct cell at a time."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gan.data import Ints


def distinct(column: pa.ChunkedArray) -> tuple[pa.Array, Ints]:
    """Return the trimmed distinct cells, with "" for null, and each row's place among them."""
    encoded = column.dictionary_encode().unify_dictionaries().combine_chunks()
    cells = pc.utf8_trim(encoded.dictionary.cast(pa.string()), " \t\xa0")
    places = encoded.indices.cast(pa.int32())
    if places.null_count:
        places, cells = places.fill_null(len(cells)), pa.concat_arrays([cells, pa.array([""])])
    return cells, np.asarray(places)
