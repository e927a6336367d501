"""Data and readers that several test files share."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from corrmagic.inputs.files.opening import read_paste
from corrmagic.inputs.reading import Reading

# Anscombe (1973), "Graphs in statistical analysis", The American Statistician 27, 17-21.
_X = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
ANSCOMBE = {
    "I": (_X, [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]),
    "II": (_X, [9.14, 8.14, 8.74, 8.77, 9.26, 8.10, 6.13, 3.10, 9.13, 7.26, 4.74]),
    "III": (_X, [7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73]),
    "IV": ([8] * 7 + [19] + [8] * 3, [6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.50, 5.56, 7.91, 6.89]),
}


def correlated(n, rho=0.6, seed=0):
    x, noise = np.random.default_rng(seed).normal(size=(2, n))
    return x, rho * x + np.sqrt(1 - rho**2) * noise


def shop_table(n=60, seed=1):
    rng = np.random.default_rng(seed)
    price, ads = rng.uniform(5, 20, n), rng.uniform(1, 9, n)
    return pd.DataFrame(
        {
            "shop": [f"shop {i}" for i in range(n)],
            "region": rng.choice(["north", "south"], n),
            "unit price": price,
            "ads": ads,
            "sales": 200 - 6 * price + 4 * ads + rng.normal(0, 9, n),
        }
    )


def panel(seed=2):
    """Twelve firms over ten years."""
    rng = np.random.default_rng(seed)
    firm, year = np.divmod(np.arange(120), 10)
    age = rng.uniform(20, 60, 120)
    x = np.exp(rng.normal(firm / 6 + age / 40, 0.3))
    return pd.DataFrame(
        {
            "firm": firm,
            "year": 2000 + year,
            "region": np.array(["north", "south", "east"])[firm % 3],
            "is_coastal": rng.random(120) < 0.4,
            "age": age,
            "size": rng.lognormal(0, 0.7, 120),
            "x": x,
            "y": 0.3 * x * (1 + firm % 3 / 4) + age / 10 - firm + rng.normal(0, 2, 120),
        }
    )


@st.composite
def tied_pairs(draw, fewest=3, most=60):
    """Two columns that vary, with anything from no ties to hardly anything else."""
    n, rng = draw(st.integers(fewest, most)), np.random.default_rng(draw(st.integers(0, 10**6)))
    x, y = (rng.integers(0, draw(st.sampled_from([2, 4, 12, 10**6])), n).astype(float) for _ in "xy")
    x[:2], y[:2] = (0, 1), (1, 0)
    return x, y


def codes(result, level=None):
    return [finding.code for finding in result.findings if level in (None, finding.level)]


def finding(result, code):
    (found,) = [finding for finding in result.findings if finding.code == code]
    return found


def pasted(text, **options):
    """The columns of numbers in a paste, with None for missing, and how it was read."""
    reading = Reading(**options)
    table = read_paste(text, reading).as_declared(reading)
    columns = {
        name: table.column(name).absolute.tolist()
        for name in table.holding("number")
        if name != "column 1" or not table.leads_with_index
    }
    return {name: [v if v == v else None for v in values] for name, values in columns.items()}, table.findings[
        0
    ].message
