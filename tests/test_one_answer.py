"""The report, the fields, the exports and the same pair inside a table all say the same."""

import re

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import corrmagic as cm
from corrmagic import wording

SHAPES = (lambda v: v, np.exp, np.round, lambda v: v**3)
OPTIONS = ({}, {"weights": "w"}, {"control": "w"}, {"exclude": [0]}, {"intervals": "robust"}, {"confidence": 0.8})


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.sampled_from([12, 30, 150]), st.sampled_from(OPTIONS))
def test_every_face_of_a_pair_has_the_same_numbers(seed, n, options):
    rng = np.random.default_rng(seed)
    x, noise, other = rng.normal(size=(3, n))
    y = rng.choice([0, 0.3, 1]) * x + noise
    table = pd.DataFrame(
        {"x": rng.choice(SHAPES)(x), "y": rng.choice(SHAPES)(y), "z": other, "w": rng.uniform(1, 3, n)}
    )
    pair = cm.corr("x", "y", data=table, **options)
    matrix = cm.matrix(table, ["x", "y", "z"], **options)
    screen = cm.screen("y", table, ["x", "z"], **options)
    r = pair.pearson
    shown = (r.value, *r.ci, r.pvalue)

    exported = pair.to_dict()["pearson"]
    assert (exported["value"], *exported["ci"], exported["pvalue"]) == shown
    assert tuple(pair.to_frame().loc["pearson", ["value", "ci_low", "ci_high", "pvalue"]]) == shown
    columns = ["pearson", "pearson_low", "pearson_high", "pearson_pvalue"]
    assert tuple(matrix.to_frame().loc[0, columns]) == approx(shown)
    assert tuple(screen.to_frame().loc["x", columns]) == approx(shown)
    assert (matrix["x", "y"].pearson.ci, screen["x"].pearson.ci) == (r.ci, r.ci)
    assert wording.interval(*r.ci) in matrix.to_table().loc["y", "x"]

    (line,) = re.findall(r"^(?:Partial )?Pearson r .*", str(pair), re.MULTILINE)
    assert wording.interval(*r.ci) in line
    assert line.endswith(wording.p_value(r.pvalue))
    is_clear = r.pvalue < 1 - options.get("confidence", 0.95)
    assert is_clear == (r.ci[0] * r.ci[1] > 0) == (pair.fit.slope_ci[0] * pair.fit.slope_ci[1] > 0)
    if not any(finding.level == "warning" for finding in pair.findings):  # or a better reading may lead
        assert is_clear == (not re.search("no clear relation|does not show that clearly", pair.verdict))
    for result in (pair, matrix, screen):
        assert len(result.verdict) <= 300
        assert len(str(result).splitlines()) <= 60
