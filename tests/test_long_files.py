"""The quick ways through a long file give what Python's own conversions give."""

import numpy as np
import pandas as pd
import pytest

import corrmagic as cm
from corrmagic.inputs.files.opening import open_table
from corrmagic.inputs.reading import Reading

RNG = np.random.default_rng(0)
ROWS = 30_000
CENTS = (RNG.lognormal(8, 4, ROWS) % 1e12).astype(int) * RNG.choice([-1, 1, 1, 0], ROWS)
TIMES = pd.Timestamp("1965") + pd.to_timedelta(RNG.integers(0, 900, ROWS) * 30_007, "min")


def file_of(tmp_path, cells):
    path = tmp_path / "long.csv"
    pd.DataFrame({"x": cells, "y": RNG.integers(0, 99, ROWS)}).to_csv(path, index=False, sep="\t")
    return path


def column_of(path):
    return open_table(path, Reading()).column("x").absolute


@pytest.mark.parametrize(
    "write",
    [
        "${:,.2f}".format,
        lambda value: f"({-value:,.2f})" if value < 0 else f"{value:,.2f}",
        lambda value: f"{value:,.2f} €".translate(str.maketrans(",.", ".,")),
        "{:,.2f}[1]".format,
    ],
)
def test_formatted_numbers_are_exact(tmp_path, write):
    cells = [*map(write, CENTS[:-2] / 100), "n/a", write(1.5)]
    np.testing.assert_array_equal(column_of(file_of(tmp_path, cells)), [*CENTS[:-2] / 100, np.nan, 1.5])


@pytest.mark.parametrize("form", ["%d.%m.%Y %H:%M", "%m/%d/%Y %I:%M %p", "%Y-%m-%dT%H:%M:%S+00:00", "%d %b %Y, %-H:%M"])
def test_dates_are_exact(tmp_path, form):
    days = (TIMES - pd.Timestamp(0)) / pd.Timedelta(days=1)
    np.testing.assert_allclose(column_of(file_of(tmp_path, TIMES.strftime(form))), days, rtol=0, atol=1e-9)


@pytest.mark.parametrize(
    ("cells", "odd"),
    [
        (list(map("${:.2f}".format, CENTS / 100)), "€5.00"),
        (list(TIMES.strftime("%d.%m.%Y %H:%M")), "31.02.2024 10:00"),
        (list(TIMES.strftime("%d.%m.%Y %H:%M")), f"{TIMES[0]:%d.%m.%Y} 10:77"),
    ],
)
def test_one_odd_cell_is_refused_with_its_line(tmp_path, cells, odd):
    with pytest.raises(cm.CorrmagicError, match="line 15002"):
        column_of(file_of(tmp_path, [*cells[:15_000], odd, *cells[15_001:]]))


def test_utf_16_bars_and_a_comment_in_the_middle_change_nothing(tmp_path):
    lines = ["x,y", *(f"{cents},{row}" for row, cents in enumerate(CENTS))]
    text = "\n".join(lines)
    commented = "\n".join([*lines[:15_000], '# a "note, in, passing', *lines[15_000:]])
    for content in (text.encode("utf-16"), text.replace(",", "|").encode(), commented.encode()):
        (tmp_path / "long.csv").write_bytes(content)
        np.testing.assert_array_equal(column_of(tmp_path / "long.csv"), CENTS)
    assert "15001" in open_table(tmp_path / "long.csv", Reading()).findings[0].message.replace(",", "")
