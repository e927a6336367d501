"""What a search for nearest neighbours returns: distances and ids, with a row for each query."""

from typing import Any

import numpy as np

from corrmagic.inputs.rankings.run import Entries


def neighbours_in(value: Any) -> Entries | None:
    """From an array of distances beside one of ids, in either order. They keep theirs, and equal distances tie."""
    if not (isinstance(value, tuple) and len(value) == 2 and all(isinstance(one, np.ndarray) for one in value)):
        return None
    distances, ids = sorted(map(np.atleast_2d, value), key=lambda array: array.dtype.kind != "f")
    if distances.shape != ids.shape or ids.ndim != 2 or distances.dtype.kind != "f" or ids.dtype.kind not in "iu":
        return None
    places = np.cumsum(distances != np.roll(distances, 1, axis=1), axis=1)
    queries = list(map(str, range(len(ids))))
    lengths = np.full(len(ids), ids.shape[1])
    return Entries(queries, lengths, ids.ravel().tolist(), places.ravel(), lowest_first=True, by_rank=True)
