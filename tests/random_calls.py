"""Seeded calls with any mix of options, on small tables with gaps, ties, constants and wild values."""

import json
import re

import numpy as np
import pandas as pd

import corrmagic as cm
from corrmagic.core.models.table import MODELS
from corrmagic.results.base import analysis_of
from corrmagic.spec.options import VIEWS, of_function
from corrmagic.views import static
from corrmagic.views.show import report_of

NUMBERS = ["a", "b", "c", "d"]


def odd_column(rng, n):
    makers = [
        lambda: rng.normal(size=n),
        lambda: rng.lognormal(0, 2, n),
        lambda: rng.uniform(1, 9, n),
        lambda: rng.integers(0, 2, n),
        lambda: rng.integers(1, 6, n),
        lambda: np.arange(n),
        lambda: np.full(n, 3),
        lambda: np.where(np.arange(n) == 0, rng.choice([1e12, -999, 5]), rng.integers(1, rng.integers(2, 9), n)),
    ]
    values = makers[rng.choice(len(makers), p=np.array([4, 4, 4, 2, 2, 2, 1, 1]) / 20)]().astype(float)
    values[rng.random(n) < rng.choice([0, 0, 0.1, 0.5])] = np.nan
    return values


def odd_table(rng):
    n = rng.choice([1, 2, 3, 4, 5, 6, 7, 9, 12, 25, 40, 60])
    table = pd.DataFrame({name: odd_column(rng, n) for name in NUMBERS})
    table["w"] = np.abs(odd_column(rng, n))
    table["g"] = rng.choice(np.array(["p", "q", "r", None])[: rng.integers(1, 5)], n)
    table["kind"] = rng.choice(np.array(["u", "v", "w", "x", None])[: rng.integers(1, 6)], n)
    table["times"] = rng.integers(0, rng.choice([2, 4, 10**9]), n)
    table["id"] = np.arange(n) // rng.integers(1, 5)
    table["grade"] = pd.Categorical(rng.choice(["low", "mid", "high"], n), ["low", "mid", "high"], ordered=True)
    table["year"] = 1990 + rng.permutation(n + 2)[:n]
    table["day"] = pd.date_range("2024-01-01", periods=n, freq=rng.choice(["D", "B", "MS"]))
    return table.set_index("day", drop=False)[::-1] if rng.random() < 0.15 else table


def some_options(rng, function):
    choices = {
        "by": ["g", "id", "grade"],
        "within": ["g", "id"],
        "control": ["c", "g", ["c", "d"], ["id", "grade"], "C(id)"],
        "weights": ["w"],
        "counts": ["times"],
        "intervals": ["robust", "textbook"],
        "time": ["year", "day"],
        "changes": [True],
        "lag": [1, 2, -1, 5],
        "log": ["x", "y", "xy", "a", "a,b"],
        "exclude": [[0], [0, 1], [2, 3, 4]],
        "fit": list(MODELS),
        "view": list(VIEWS),
        "predict": [2.5],
        "label": ["g"],
        "confidence": [0.8],
        "missing": [-999],
    }
    known = [option.name for option in of_function(function) if option.name in choices]
    names = rng.choice(known, min(rng.integers(0, 5), len(known)), replace=False)
    return {str(name): choices[name][rng.integers(len(choices[name]))] for name in names}


def random_call(seed):
    """Whether it was answered. Anything but an answer or a refusal is raised."""
    rng = np.random.default_rng(seed)
    table = odd_table(rng)
    x = str(rng.choice(["a", "a", "a", "a", "grade", "day", "kind", "g"]))
    y = str(rng.choice(["b", "b", "b", "kind"]))
    calls = {
        "corr": (x, y),
        "matrix": (table, [x, y, "d"]),
        "screen": (y, table, [x, "d"]),
        "regress": (y, [x, str(rng.choice(["d", "g", "C(id)", "a:d", "g*d"]))]),
        "agree": [("a", "b"), ("a", "b", "d"), ("g", "kind"), ("g", "kind", "grade")][rng.integers(4)],
        "score": (y, ["a", "d"][: rng.integers(1, 3)]),
    }
    function = str(rng.choice(list(calls), p=[0.5, 0.1, 0.1, 0.14, 0.08, 0.08]))
    options = some_options(rng, function)
    data = {} if function in ("matrix", "screen") else {"data": table}
    try:
        result = getattr(cm, function)(*calls[function], **data, **options)
    except cm.CorrmagicError:
        return False
    try:
        json.dumps(result.to_dict(), allow_nan=False)
        result.to_frame()
        assert re.findall(r".{0,40}\b(?:nan|inf)\b", str(result)) == [], re.findall(r".*\b(?:nan|inf)\b", str(result))
        if seed % 4 == 0:
            assert "image/png" in static.as_one_page(report_of(analysis_of(result)))
    except Exception as error:
        error.add_note(f"seed {seed}: {function} with {options} on {len(table)} rows")
        raise
    return True
