"""Saved files, and the command."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy import stats

import corrmagic as cm
from corrmagic.magics.command import main
from corrmagic.views.tables_as_text import as_latex, as_markdown

NASTY = "=<script>$a_b|&%</script>"
RNG = np.random.default_rng(0)
TABLE = pd.DataFrame({NASTY: RNG.normal(size=40), "body mass": RNG.normal(size=40), "kind": list("abcd") * 10})
TABLE["y"] = TABLE[NASTY] + RNG.normal(size=40)
QRELS = {str(query): "a" for query in range(20)}
GOOD = {query: list("bac" if query == "0" else "abc") for query in QRELS}
BAD = {query: list("abc" if query == "0" else "cba") for query in QRELS}
RESULTS = {
    "pair": lambda: cm.corr(NASTY, "y", data=TABLE),
    "levels": lambda: cm.corr("kind", NASTY, data=TABLE),
    "matrix": lambda: cm.matrix(TABLE),
    "screen": lambda: cm.screen("y", TABLE),
    "regress": lambda: cm.regress("y", [NASTY, "kind"], data=TABLE),
    "agree": lambda: cm.agree(NASTY, "y", data=TABLE),
    "raters": lambda: cm.agree(NASTY, "y", "body mass", data=TABLE),
    "score": lambda: cm.score("y", NASTY, data=TABLE),
    "models": lambda: cm.score("y", [NASTY, "body mass"], data=TABLE),
    "lists": lambda: cm.rankcompare([NASTY, "a", "b"], ["a", NASTY, "c"]),
    "many lists": lambda: cm.rankmatrix({NASTY: list("abc"), "b": list("bac"), "c": list("cab")}),
    "runs": lambda: cm.compare_runs(GOOD, BAD, qrels=QRELS, titles={"a": NASTY}),
    "leaderboard": lambda: cm.leaderboard({NASTY: GOOD, "b": BAD, "c": GOOD}, qrels=QRELS),
}


@pytest.mark.parametrize("kind", RESULTS)
def test_every_result_is_saved_in_every_format_with_its_text_as_text(tmp_path, kind):
    result = RESULTS[kind]()
    suffixes = ["html", "png", "svg", "pdf", "json", "csv", *(["md", "tex"] if hasattr(result, "to_table") else [])]
    files = {suffix: tmp_path / f"result.{suffix}" for suffix in suffixes}
    for file in files.values():
        result.save(file)
    assert set(tmp_path.iterdir()) == set(files.values())

    page = files["html"].read_text()
    assert "<script" not in page
    assert "http" not in page.partition("base64,")[0]
    assert " by <code>cm." in page
    assert ("</h2><details>" in page) == (kind in ("matrix", "screen", "runs", "leaderboard"))
    assert np.asarray(Image.open(files["png"])).std() > 5
    assert not [one for one in ElementTree.parse(files["svg"]).iter() if one.tag.endswith("script")]
    assert files["pdf"].read_bytes().startswith(b"%PDF")
    assert json.loads(files["json"].read_text())["verdict"] == result.verdict
    rows = list(csv.reader(files["csv"].read_text("utf-8-sig").splitlines()))
    assert len(rows) == len(result.to_frame()) + 1
    assert not [cell for row in rows for cell in row if cell.startswith("=")]
    if kind in ("matrix", "leaderboard"):
        assert r"=\<script>\$a\_b\|\&%" in files["md"].read_text()
        assert r"=\textless{}script\textgreater{}\$a\_b\textbar{}\&\%" in files["tex"].read_text()


@pytest.mark.parametrize(
    ("name", "cause"), [("a.docx", "suffixes"), ("no/a.html", "no folder"), ("a.md", "Only a table")]
)
def test_a_refused_save_leaves_the_folder_as_it_was(tmp_path, name, cause):
    (tmp_path / "a.md").write_text("mine")
    with pytest.raises(cm.CorrmagicError, match=cause):
        RESULTS["pair"]().save(tmp_path / name)
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"a.md": "mine"}


def test_a_magic_saves_before_it_gates_and_never_over_its_data(ip):
    ip.variables.update(good=GOOD, bad=BAD, qrels=QRELS)
    ip.run("%rankcompare good bad --qrels qrels --static --gate 0.01 --save runs.html")
    assert isinstance(ip.outcome.error_in_exec, AssertionError)
    assert "%rankcompare good, bad --qrels qrels<" in Path("runs.html").read_text()
    TABLE.to_csv("data.csv")
    assert "overwrite" in ip.refusal("%corr data.csv --static --save ./data.csv")
    assert len(pd.read_csv("data.csv")) == len(TABLE)


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("my data.csv", index=False)
    for name, content in {"good": GOOD, "bad": BAD, "qrels": QRELS}.items():
        Path(f"{name}.json").write_text(json.dumps(content))


@pytest.mark.parametrize(
    "operands", [["y", os.path.expanduser("~"), "body mass"], ['y ~ "body mass"'], ["body mass", "y"]]
)
def test_the_command_prints_the_report_at_the_terminals_width(files, capsys, monkeypatch, operands):
    monkeypatch.setenv("COLUMNS", "70")
    assert main(["corr", "-d", "my data.csv", *operands, "--exclude", "0,1", "--save=out.json"]) == 0
    printed = capsys.readouterr()
    assert "●" in printed.out
    assert max(map(len, printed.out.splitlines())) <= 70
    assert not printed.err
    expected = stats.pearsonr(TABLE.y[2:], TABLE["body mass"][2:])[0]
    assert json.loads(Path("out.json").read_text())["pearson"]["value"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("runs", "status"), [("bad.json good.json", 0), ("good.json bad.json", 1), ("good.json no.json", 2)]
)
def test_the_status_tells_a_failed_gate_from_a_refusal(files, capsys, runs, status):
    assert main(["rankcompare", *runs.split(), "--qrels", "qrels.json", "--gate", "0.01"]) == status
    assert bool(capsys.readouterr().err) == bool(status)


@pytest.mark.parametrize(
    "line", [["y", "{}"], ["y ~ ({})"], ["y", "kind", "--exclude", "{}"], ["y", "kind", "--lag", "{}"]]
)
def test_the_command_evaluates_nothing(files, line):
    assert main(["corr", "-d", "my data.csv", *(part.format("open('made','w')") for part in line)]) == 2
    assert not Path("made").exists()


def test_a_paste_comes_from_standard_input_without_any_widget_library():
    command = [sys.executable, "-X", "importtime", "-m", "corrmagic", "corr", "-"]
    done = subprocess.run(command, input=b"x y\n1 2\n2 1\n3 5\n4 7\n", capture_output=True, check=True)
    assert "0.891" in done.stdout.decode()
    assert not any(name in done.stderr.decode() for name in ("ipywidgets", "bqplot", "IPython"))


@pytest.mark.parametrize(
    "code",
    [
        '%corr -d paths["data"] y kind --static --save data.csv',
        '%corr -d pd.read_csv("data.csv") y kind --static --save data.csv',
        'cm.corr("y", "kind", data="data.csv").save("link.csv")',
        'cm.matrix("data.csv")["y", "kind"].save("data.csv")',
        'cm.corr("y", "body mass", data="data.csv", by="kind").groups["a"].without(0).save("data.csv")',
        'import duckdb; cm.corr("y", "kind", data=duckdb.read_csv("data.csv")).save("data.csv")',
        'import polars; cm.corr("y", "kind", data=polars.scan_csv("data.csv")).save("data.csv")',
        'cm.leaderboard({"a": "good.json", "b": "bad.json"}, qrels="qrels.json")["a", "b"].save("qrels.json")',
        'cm.compare_runs("good.json", "bad.json")["0"].save("bad.json")',
        'cm.corr([1, 2, 3], [1, 3, 2]).save("locked.csv")',
    ],
)
def test_no_save_replaces_a_file_that_was_read_or_is_read_only(ip, files, code):
    TABLE.to_csv("data.csv", index=False)
    os.link("data.csv", "link.csv")
    Path("locked.csv").touch(0o444)
    before = {file: file.read_bytes() for file in Path().glob("*.*") if file.is_file()}
    ip.variables["paths"] = {"data": Path("data.csv")}
    ip.run(code)
    assert "Choose another name" in str(ip.outcome.error_in_exec)
    assert {file: file.read_bytes() for file in before} == before


@pytest.mark.parametrize("kind", ["pair", "score", "regress", "matrix"])
def test_a_guessed_label_shows_on_the_screen_and_in_no_file(tmp_path, kind):
    table = pd.DataFrame({"x": RNG.normal(size=40), "z": RNG.normal(size=40)}).eval("y = x + z / 3")
    table["email"] = [f"user{row}@example.org" for row in range(40)]
    table.loc[5, ["x", "y"]], table.loc[7, "x"] = (9, -30), np.nan
    answer = {
        "pair": lambda **how: cm.corr("x", "y", view="influence", **how),
        "score": lambda **how: cm.score("y", "x", **how),
        "regress": lambda **how: cm.regress("y", ["x", "z"], **how),
        "matrix": lambda **how: cm.matrix(**how),
    }[kind]
    guessed = answer(data=table)
    assert "row 7 (user7@example.org)" in " ".join(str(guessed).split())
    assert "example.org" not in f"{guessed.findings} {guessed.verdict}"
    for suffix in ("html", "svg", "json", "csv"):
        guessed.save(file := tmp_path / f"result.{suffix}")
        assert "example.org" not in file.read_text()
    assert "user7@example.org" in str(answer(data=table, label="email").to_dict())


def test_a_name_that_starts_with_a_tilde_is_a_file(files):
    RESULTS["pair"]().save("~draft.csv")
    assert "pearson" in Path("~draft.csv").read_text()


def test_a_paper_table_has_no_sign_that_pdftex_lacks_and_no_markdown_quotation():
    table = pd.DataFrame([["1"]], index=["Δβ ≥ x₂"], columns=["a"])
    table.attrs["note"] = "> names the rows that a run beats"
    assert r"$\Delta$$\beta$ $\geq$ x$_{2}$" in as_latex(table)
    assert as_markdown(table).splitlines()[-1].startswith(r"\>")


def shell(line, **environment):
    command = f"{sys.executable} -m corrmagic"
    line = f"set -o pipefail; {line.replace('corrmagic', command)}"
    return subprocess.run(
        ["bash", "-c", line], capture_output=True, env=os.environ | environment, stdin=subprocess.DEVNULL
    )


@pytest.mark.parametrize(
    "line",
    [
        "cat a,b.csv | corrmagic corr",
        "cat a,b.csv | corrmagic corr -d /dev/stdin x y",
        "corrmagic corr <(cat a,b.csv)",
        "corrmagic corr a,b.csv",
    ],
)
def test_the_command_reads_pipes_and_keeps_its_minus_signs(files, line):
    Path("a,b.csv").write_text("x,y\n1,-2\n2,-1\n3,-5\n4,-7\n")
    assert "−0.891" in shell(line, PYTHONIOENCODING="cp1252").stdout.decode()


def test_the_status_of_a_refusal_survives_a_closed_pipe_and_a_bare_command_is_one(files):
    assert shell("corrmagic corr no.csv 2>&1 | true").returncode == 2
    assert shell("corrmagic corr").returncode == 2


def test_an_interrupt_during_the_imports_prints_nothing():
    interrupt = "lambda event, what: event == 'import' and what[0] == 'numpy' and signal.raise_signal(signal.SIGINT)"
    code = f"import signal, sys; sys.addaudithook({interrupt}); from corrmagic.__main__ import main; main()"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")


def test_the_functions_for_rankings_take_a_log_as_data():
    log = pd.DataFrame({"old": list(BAD.values()), "new": list(GOOD.values()), "gold": [["a"]] * 20})
    log["kind"] = ["head", "tail"] * 10
    expected = cm.compare_runs(BAD, GOOD, qrels=QRELS).measures
    runs = cm.compare_runs("old", "new", data=log, qrels="gold", by="kind")
    assert runs.measures.equals(expected)
    assert list(runs.groups) == ["head", "tail"]
    assert cm.leaderboard(["old", "new"], data=log, qrels="gold").means.iloc[1, 0] == expected.b.iloc[0]
    assert cm.rankcompare("a", "b", data={"a": list("xyz"), "b": list("zyx")}).kendall == -1
