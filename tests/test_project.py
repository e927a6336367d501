import doctest
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbconvert import HTMLExporter

from corrmagic import api
from corrmagic.spec.options import OPTIONS

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs_and_its_export_has_a_picture_for_each_magic(path):
    notebook = NotebookClient(nbformat.read(path, 4), timeout=300).execute()
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not [output for cell in code for output in cell.outputs if output.get("name") == "stderr"]
    magics = sum(bool(re.search(r"%(corr|rankcompare)|\nboard$|plt.show", cell.source)) for cell in code)
    assert HTMLExporter().from_notebook_node(notebook)[0].count('src="data:image/png') == magics > 0


def test_the_examples_in_docstrings_hold():
    outcome = doctest.testmod(api)
    assert (outcome.failed, outcome.attempted > 0) == (0, True)


def test_the_reference_names_every_option():
    reference = (ROOT / "docs" / "reference.md").read_text("utf-8")
    assert [o.flags[-1] for o in OPTIONS.values() if o.flags[-1] not in reference] == []


def test_the_wheel_holds_the_javascript(tmp_path, unavailable):
    if not shutil.which("uv"):
        unavailable("building the wheel needs uv")
    subprocess.run(["uv", "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        packed = set(wheel.namelist())
    assert {"corrmagic/py.typed", *(f"corrmagic/views/live/static/{f.name}" for f in ROOT.glob("js/src/*"))} <= packed
