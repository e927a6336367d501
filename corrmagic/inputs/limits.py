"""Sizes past which input is refused before it costs time or memory."""

from corrmagic.errors import CorrmagicError

PASTE_CHARACTERS = 10_000_000
FILE_BYTES = 1_000_000_000
COLUMNS = 2_000
CELLS = 200_000_000
SHEET_CELLS = 50_000_000
MATRIX_COLUMNS = 500
CONTROLLED_COLUMNS = 100
ROWS = 1_000_000_000
GROUPS = 100
LEVELS = 1_000
CASES = 10**15  # in a tally; floats count exactly up to there
LISTS = 50
RUNS = 50
LINE_CHARACTERS = 100_000
NESTING = 50
FEWER_COLUMNS = "Keep the columns you need."


def enforce(size: int, limit: int, subject: str, unit: str, way_out: str) -> None:
    if size > limit:
        raise CorrmagicError(f"{subject} has {size:,} {unit}, and the limit is {limit:,}. {way_out}")


def enforce_table(columns: int, rows: int, source: str) -> None:
    enforce(columns, COLUMNS, source, "columns", "Keep the ones you need.")
    enforce(columns * rows, CELLS, source, "cells", FEWER_COLUMNS)
