"""Distances between days."""

import numpy as np

from gan.data import Floats, Ints

BLOCK = 8192  # of reference rows; with 256 queries, the products stay in the processor's cache


def distances(queries: Floats, reference: Floats) -> Floats:
    """Euclidean, (queries, reference)."""
    queries = queries.astype(float)
    reference = reference.astype(float)
    squares = np.square(queries).sum(axis=1)[:, None] + np.square(reference).sum(axis=1)
    return np.asarray(np.sqrt(np.maximum(squares - 2 * queries @ reference.T, 0)))


def nearest(queries: Floats, reference: Floats, rank: int = 1) -> tuple[Floats, Ints]:
    """Return the distance to each query's `rank`-th nearest reference row, and that row."""
    rank = min(rank, len(reference))
    # With these columns added, one product gives half the squared distance, less a constant.
    left = np.column_stack([-queries, np.ones_like(queries[:, 0])])
    right = np.column_stack([reference, np.square(reference).sum(axis=1) / 2])
    rows = np.empty(len(queries), int)
    for start in range(0, len(queries), 256):
        part = left[start : start + 256]
        each, found, gaps = np.arange(len(part)), [], []
        for first in range(0, len(right), BLOCK):
            products = part @ right[first : first + BLOCK].T
            for _ in range(rank):
                best = products.argmin(axis=1)
                found.append(first + best)
                gaps.append(products[each, best])
                products[each, best] = np.inf
        rows[start : start + 256] = np.array(found)[np.argsort(gaps, axis=0)[rank - 1], each]
    return np.linalg.norm(queries - reference[rows], axis=1), rows
