"""Names that are cut to fit stay apart."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from wcwidth import wcswidth

import corrmagic as cm
from corrmagic.names import shorten, shorten_apart

FAMILIES = {
    "columns": ("customer_satisfaction_score_{}", ["overall", "price", "product"]),
    "versions": ("ranking_model_of_the_search_team_{}", ["v1", "v2", "v3"]),
    "in the middle": ("Acme UltraWidget Pro Max headphones, {} edition with a travel case", ["red", "blue", "black"]),
    "TREC ids": ("clueweb12-0000tw-00-{}", ["00017", "00018", "00027"]),
    "Japanese": ("東日本エリア第一営業本部・首都圏担当グループ{}班", ["A", "B", "C"]),
}


@pytest.mark.parametrize("width", [16, 24, 40])
@pytest.mark.parametrize("family", FAMILIES)
def test_what_tells_names_apart_stays(family, width):
    pattern, parts = FAMILIES[family]
    labels = shorten_apart([pattern.format(part) for part in parts], width)
    assert [part in label for part, label in zip(parts, labels)] == [True] * 3
    assert max(map(wcswidth, labels)) <= width


@given(st.lists(st.text("ab_ 売", max_size=40), max_size=12), st.integers(6, 30))
def test_different_names_get_different_labels_and_those_that_fit_stay_whole(names, width):
    labels = shorten_apart(names, width)
    assert len(set(labels)) == len(set(names))
    for name, label in zip(names, labels, strict=True):
        assert label == name or wcswidth(name) > width
        assert wcswidth(label.split(" (")[0]) <= width
        assert wcswidth(shorten(name, width)) <= width


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("family", FAMILIES)
def test_a_saved_picture_keeps_them_apart(family):
    pattern, parts = FAMILIES[family]
    names = [pattern.format(part) for part in parts]
    table = dict(zip(names, ([1, 2, 3, 5], [2, 1, 4, 3], [9, 7, 8, 1])))
    (grid,) = cm.matrix(table).figure().axes
    written = "".join(text.get_text() for text in grid.texts)
    assert all(part in written for part in parts)
    _, *pairs = cm.screen(names[0], table).figure().axes
    assert len({label for axes in pairs for label in (axes.get_xlabel(), axes.get_ylabel())}) >= 3
    assert all(axes.get_xlabel() != axes.get_ylabel() for axes in pairs)
    slopes = cm.rankcompare(names, names[::-1]).figure().axes[1]
    assert all(any(part in text.get_text() for text in slopes.texts) for part in parts)
