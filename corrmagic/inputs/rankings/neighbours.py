"""What a search for nearest neighbours returns: distances and ids, with a row for each query."""

from typing import Any

import numpy as np

from corrmagic.core.arrays import Array


def distances_and_ids(value: Any) -> tuple[Array, Array] | None:
    """Return the two arrays of a tuple, in either order, as FAISS, hnswlib, bm25s and implicit return it."""
    arrays = tuple(value) if isinstance(value, tuple) else ()
    if len(arrays) != 2 or not all(isinstance(one, np.ndarray) for one in arrays):
        return None
    distances, ids = sorted(map(np.atleast_2d, arrays), key=lambda array: array.dtype.kind != "f")
    are_such = distances.shape == ids.shape and ids.ndim == 2 and distances.dtype.kind == "f" != ids.dtype.kind
    return (distances, ids) if are_such else None
