import doctest
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from nbconvert import HTMLExporter

import corrmagic
from corrmagic import api
from corrmagic.spec.options import OPTIONS

ROOT = Path(__file__).parents[1]
DRAWS = re.compile(r"%(corr|rankcompare)|\nboard$|plt.show")


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs_and_its_export_has_a_picture_for_each_magic(path):
    notebook = NotebookClient(nbformat.read(path, 4), timeout=300).execute()
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not [output for cell in code for output in cell.outputs if output.get("name") == "stderr"]
    magics = sum(bool(DRAWS.search(cell.source)) for cell in code)
    assert HTMLExporter().from_notebook_node(notebook)[0].count('src="data:image/png') == magics > 0


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_is_saved_with_its_pictures_and_without_dead_widgets(path):
    for cell in nbformat.read(path, 4).cells:
        kinds = {kind for output in cell.get("outputs", ()) for kind in output.get("data", ())}
        assert kinds <= {"image/png", "text/html", "text/plain"}
        assert ("image/png" in kinds) == (cell.cell_type == "code" and bool(DRAWS.search(cell.source)))


def test_the_manual_has_an_example_of_each_function_and_their_outputs_hold():
    text = (ROOT / "docs" / "examples.md").read_text("utf-8")
    functions = [name for name in corrmagic.__all__ if name.islower()]
    assert [name for name in functions if f"cm.{name}(" not in text] == []
    examples = doctest.DocTestParser().get_doctest(text.replace("```", ""), {}, "examples", None, 0)
    assert doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples).failed == 0


def test_every_line_in_the_readmes_table_runs(ip):
    random = np.random.default_rng(0)
    columns = dict(zip(["mpg", "wt", "hp", "pain", "dose", "oil", "gold"], random.uniform(100, 200, (7, 30))))
    table = pd.DataFrame(columns).assign(cyl=np.arange(30) % 3, patient=np.arange(30) % 5, day=np.arange(30))
    table = table.assign(before=table.oil, after=table.gold, **{"list price": table.pain})
    table.assign(gearbox=list("abc") * 10).to_csv("cars.csv", index=False)
    ip.variables["log"] = pd.DataFrame({"old": [["a", "b"]] * 2, "new": [["b", "a"]] * 2, "gold": [["a"], ["b"]]})
    scores = pd.DataFrame(random.random((30, 3)), columns=["old", "new", "third"])
    ip.variables["ltr"] = scores.assign(qid=np.arange(30) // 5, label=np.arange(30) % 3)
    ip.variables["judges"] = scores.rename(index="wine {}".format).reset_index(names="wine")
    charts = {"item": list("abcdbadcacbd"), "year": np.repeat([2022, 2023, 2024], 4), "rank": [1, 2, 3, 4] * 3}
    recommended = {"popular": {"u": ["a"], "v": ["a"]}, "personal": {"u": ["b"], "v": ["c"]}}
    ip.variables.update(recommended, held_out={"u": ["a"], "v": ["c"]}, charts=pd.DataFrame(charts), np=np)
    ip.variables["test"] = pd.DataFrame({"arm": list("AB") * 15, "buys": np.arange(30) % 3 == 0})
    ip.variables.update(dict.fromkeys(["cars", "trial", "prices"], table))
    ip.variables.update(zip(["height", "weight", "scale_a", "scale_b", "y_test", "ridge", "forest"], columns.values()))
    ip.variables.update({name: random.permutation(20).reshape(2, 10) for name in ("exact", "ivf", "hnsw")})
    ip.variables.update(old=list("abc"), new=list("bca"))
    # The new run equals the old one, so that the gate passes.
    for name, kept in {"old": "old", "new": "old", "a": "old", "b": "new", "c": "silent"}.items():
        shutil.copy(ROOT / "tests" / "files" / f"{kept}.run", f"{name}.run")
    shutil.copy(ROOT / "tests" / "files" / "four.qrels", "judged.txt")
    shutil.copy(ROOT / "notebooks" / "homes.csv", "homes.csv")
    Path("queries.csv").write_text("qid,segment,traffic\n1,head,9\n2,tail,1\n")
    rows = re.findall(r"^\|.*", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE)
    lines = re.findall(r"`(%\w+ [^`]*)`", "\n".join(rows))
    assert len(lines) > 10
    for line in lines:
        ip.ok(f"{line} --static")
        assert len(ip.shown("image/png")) == 1, line


def test_the_readme_quotes_todays_verdicts():
    homes = ROOT / "notebooks" / "homes.csv"
    pair, table = corrmagic.corr("area", "price", data=homes), corrmagic.matrix(homes)
    assert f"| {pair.verdict} | {table.verdict} |" in (ROOT / "README.md").read_text("utf-8")


def test_the_examples_in_docstrings_hold():
    outcome = doctest.testmod(api)
    assert (outcome.failed, outcome.attempted > 0) == (0, True)


def test_the_reference_names_every_option():
    reference = (ROOT / "docs" / "reference.md").read_text("utf-8")
    assert [o.flags[-1] for o in OPTIONS.values() if o.flags[-1] not in reference] == []


def test_the_changelog_is_headed_by_this_version():
    headings = re.findall(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.MULTILINE)
    assert headings[0] == corrmagic.__version__


def test_the_wheel_has_this_version_and_holds_the_javascript(tmp_path, unavailable):
    if not shutil.which("uv"):
        unavailable("building the wheel needs uv")
    subprocess.run(["uv", "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    with zipfile.ZipFile(next(tmp_path.glob(f"corrmagic-{corrmagic.__version__}-*.whl"))) as wheel:
        packed = set(wheel.namelist())
    assert {"corrmagic/py.typed", *(f"corrmagic/views/live/static/{f.name}" for f in ROOT.glob("js/src/*"))} <= packed


def test_the_manuals_links_lead_to_files_and_headings_that_exist():
    broken = []
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
            target = page.parent / (path or page.name)
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE) if anchor else []
            anchors = {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append((page.name, path, anchor))
    assert broken == []


def test_every_line_for_users_of_other_tools_runs(ip):
    random = np.random.default_rng(0)
    numbers = dict(zip("xyz", random.normal(size=(3, 60))))
    groups = {"arm": list("AB") * 30, "site": list("abc") * 20, "subject": np.arange(60) // 6}
    ip.variables.update(df=pd.DataFrame(numbers | groups), run={"q": ["a", "b"]}, qrels={"q": {"b": 1}})
    lines = re.findall(r"\| `(%\w+ [^`]*)` \|", (ROOT / "docs" / "other-tools.md").read_text("utf-8"))
    assert len(lines) > 10
    for line in lines:
        ip.ok(f"{line} --static")
        assert len(ip.shown("image/png")) == 1, line
