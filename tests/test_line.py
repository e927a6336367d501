import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corrmagic import CorrmagicError
from corrmagic.magics.parsing import ParsedLine, parse, plain
from corrmagic.spec.language import quote
from corrmagic.spec.options import of_magic


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a b", ParsedLine({}, ["a", "b"])),
        ("a　b;  # why; not", ParsedLine({}, ["a", "b"])),
        ('df["a, b ~ #c"], f(x, 1) * -d2', ParsedLine({}, ['df["a, b ~ #c"]', "f(x, 1) * -d2"])),
        ("y ~ a + (b + c) + d*1e+3 --by g", ParsedLine({"by": "g"}, ["a", "(b + c)", "d*1e+3"], "y")),
        ("x[~m], ~y", ParsedLine({}, ["x[~m]", "~y"])),
        ("-d \"a b.csv\" x --title '-d it' y", ParsedLine({"data": '"a b.csv"', "title": "'-d it'"}, ["x", "y"])),
        (
            "--decimal , --exclude=3,7 --static a#b $c",
            ParsedLine({"decimal": ",", "exclude": "3,7", "static": ""}, ["a#b", "$c"]),
        ),
        ("driver's age ~ 売上", ParsedLine({}, ["売上"], "driver's age")),
        ("x -y", ParsedLine({}, ["x", "-y"])),
    ],
)
def test_the_grammar(text, expected):
    assert parse(text, of_magic("corr")) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x y --exclud 3", "Did you mean '--exclude'"),
        ("x y --by", "--by COLUMN"),
        ("x y --by --static", "--by COLUMN"),
        ("x y --log x --log y", "twice"),
        ("f(x y", r"closing \)"),
        ('"x y', 'closing "'),
        ("x) y", "closes nothing"),
        ("x,, y", "missing"),
        ("y ~", "missing"),
        ("y ~ x ~ z", "more than one"),
        ("(" * 999, "limit is 50"),
    ],
    ids=lambda value: value[:20],
)
def test_mistakes_name_their_cause(text, cause):
    with pytest.raises(CorrmagicError, match=cause):
        parse(text, of_magic("corr"))


@given(st.text(st.characters(exclude_categories=["C"]), min_size=1))
def test_any_column_name_survives_quoting(name):
    line = parse(f"{quote(name)} ~ {quote(name)}", of_magic("corr"))
    assert [plain(line.response), *map(plain, line.operands)] == [name, name]


@settings(max_examples=800)
@given(st.lists(st.sampled_from([*" ,~+#;'\"`()[]{}\\=x", " -d ", "--by", "--static"])).map("".join) | st.text())
def test_arbitrary_text_gives_a_line_or_a_refusal(text):
    with contextlib.suppress(CorrmagicError):
        assert all(parse(text, of_magic("corr")).operands)
