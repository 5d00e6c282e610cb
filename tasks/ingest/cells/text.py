"""Columns of text, interpreted one distinct cell at a time."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gan.data import Ints


def is_text(column: pa.ChunkedArray) -> bool:
    tests = pa.types.is_dictionary, pa.types.is_string, pa.types.is_large_string
    return any(test(column.type) for test in tests)


def distinct(column: pa.ChunkedArray) -> tuple[pa.Array, Ints]:
    """Return the trimmed distinct cells, with "" for null, and each row's place among them."""
    encoded = column.dictionary_encode().unify_dictionaries().combine_chunks()
    cells = pc.utf8_trim(encoded.dictionary.cast(pa.string()), " \t\xa0\x1a")
    places = encoded.indices.cast(pa.int32())
    if places.null_count:
        places = places.fill_null(len(cells))
        cells = pa.concat_arrays([cells, pa.array([""])])
    return cells, np.asarray(places)


def stacked(columns: list[pa.ChunkedArray]) -> pa.ChunkedArray:
    """One column after another. Numbers among text keep their meaning by an exponent."""
    if len({column.type for column in columns}) > 1:
        columns = [_as_text(column) for column in columns]
    return pa.chunked_array(
        [chunk for column in columns for chunk in column.chunks], columns[0].type
    )


def _as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    text = column.cast(pa.string())
    if pa.types.is_floating(column.type):
        return pc.replace_substring_regex(text, r"^(-?[\d.]+)$", r"\1e0")
    return text


def categories(column: pa.ChunkedArray) -> "pd.Categorical[str]":
    """A column of names. Spreadsheets keep a long number whole by writing it ="123"."""
    cells, places = distinct(column)
    names = pc.replace_substring_regex(cells, r'^="(.*)"$', r"\1").to_pandas()
    codes, uniques = pd.factorize(names.replace("", None))
    narrow = codes.astype(np.min_scalar_type(-1 - len(uniques)))
    return pd.Categorical.from_codes(narrow[places], uniques, validate=False)
