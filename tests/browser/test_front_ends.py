"""Exactly one picture, wherever a notebook is run or read."""

import re
import shutil
import subprocess
from pathlib import Path

import nbformat
import pytest
from browser.jupyterlab import KERNEL, server
from browser.pages import DECIDED, LIVE, PICTURES, PLOTS
from nbclient import NotebookClient
from nbconvert import HTMLExporter, LatexExporter, MarkdownExporter
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
COLAB_PINS = ["ipython==7.34.0", "ipywidgets==7.7.1", "bqplot==0.12.47", "ipykernel==6.17.1"]
BOTH_MAGICS = ["%load_ext corrmagic\n" + DECIDED, "%corr u v", "%rankcompare list('abc') list('bcd')"]
WARNING = "Check row 9"


def notebook_of(cells):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    return notebook


@pytest.fixture(scope="module")
def executed():
    """As `nbconvert --execute` leaves it. The progress line would show at once."""
    at_once = "from corrmagic import progress\nprogress.QUIET_SECONDS = 0"
    return NotebookClient(notebook_of([at_once, *BOTH_MAGICS]), timeout=120).execute()


@pytest.mark.parametrize("sanitised", [True, False], ids=["sanitised", "as it is"])
def test_an_html_export_shows_the_static_copy_once(executed, browser, sanitised):
    exported, _ = HTMLExporter(sanitize_html=sanitised).from_notebook_node(executed)
    with browser.new_page() as page:
        page.set_content(exported)
        expect(page.locator(PICTURES)).to_have_count(2)
        expect(page.locator(".corrmagic-static table").first).to_contain_text("0.942")
        shown = " ".join(page.locator(".jp-OutputArea").all_inner_texts())
    assert shown.count(WARNING) == 1
    assert not re.findall(r"[<>{}]|pip install|└", shown.replace("p < ", ""))


def test_markdown_and_latex_have_each_picture_once_and_no_style_sheet(executed, unavailable):
    markdown, resources = MarkdownExporter().from_notebook_node(executed)
    assert (markdown.count("![png]"), markdown.count(WARNING)) == (2, 1)
    assert not re.findall("<style|<script|└", markdown)
    latex, resources = LatexExporter().from_notebook_node(executed)
    assert (len(resources["outputs"]), latex.count(WARNING), latex.count("└")) == (2, 1, 0)


def test_no_output_is_empty_and_the_widget_state_holds_no_table(executed):
    assert all(output.data for cell in executed.cells for output in cell.outputs)
    state = str(executed.metadata.widgets)
    assert "Pearson r" in state
    assert "<table" not in state  # Quarto would rewrite it, and break the state of every widget on the page


@pytest.mark.parametrize("lacking", ["@jupyter-widgets/jupyterlab-manager", "bqplot"])
def test_a_server_without_an_extension_shows_the_static_copy_and_what_to_install(shared_lab, lacking):
    with shared_lab.lacking(lacking) as lab:
        page = lab.run(DECIDED, "%corr u v")
        expect(page.locator(".corrmagic-install:visible")).to_contain_text("pip install")
        expect(page.locator(PICTURES)).to_have_count(1)
        shown = page.locator(".jp-OutputArea").last.inner_text()
    assert WARNING in shown
    assert "error" not in shown.lower()


def test_both_magics_run_live_beside_the_pins_of_colab(tmp_path, browser, unavailable):
    """In the classic Notebook, whose page has none of JupyterLab's class names."""
    if not shutil.which("uv"):
        unavailable("installing the pinned versions needs uv")
    python = tmp_path / "venv" / "bin" / "python"
    subprocess.run(["uv", "venv", "--quiet", python.parents[1]], check=True)
    install = ["uv", "pip", "install", "--quiet", "--python", python, ROOT, "notebook==6.5.7", *COLAB_PINS]
    subprocess.run(install, check=True)
    completing = "%load_ext corrmagic\ndf = {'Price': [1]}; line = '%corr -d df pr'\n"
    completing += "from IPython.core.completer import provisionalcompleter\nwith provisionalcompleter():\n"
    completing += "    print([one.text for one in get_ipython().Completer.completions(line, len(line))])"
    assert b"'Price'" in subprocess.check_output([python, "-m", "IPython", "-c", completing])
    nbformat.write(notebook_of(BOTH_MAGICS), tmp_path / "pinned.ipynb")
    with server([python, "-m", "notebook"], tmp_path) as (address, token), browser.new_page() as page:
        page.goto(f"{address}/notebooks/pinned.ipynb?token={token}")
        page.wait_for_function(
            "window.Jupyter?.notebook?.kernel?.widget_manager && Jupyter.notebook.kernel.info_reply.status"
        )
        page.evaluate("Jupyter.notebook.execute_all_cells()")
        expect(page.locator(LIVE)).to_have_count(2, timeout=120_000)
        expect(page.locator(PLOTS)).to_have_count(2)
        expect(page.locator(f"{PICTURES}, .corrmagic-static:visible")).to_have_count(0)
        page.get_by_role("button", name="Exclude it").click()
        expect(page.locator(".corrmagic-standby").first).to_contain_text("−0.0")
        expect(page.locator(".corrmagic-title:visible").first).to_contain_text("9 rows (1 excluded)")
        expect(page.locator(PICTURES)).to_have_count(0)


@pytest.mark.parametrize("place", ["notebooks", "voila/render"], ids=["Notebook 7", "Voila"])
def test_a_click_changes_the_numbers_in_other_front_ends(shared_lab, browser, place):
    with browser.new_page() as page:
        page.goto(shared_lab.url(f"{place}/{shared_lab.write(*BOTH_MAGICS[:2])}"))
        if place == "notebooks":
            page.wait_for_function(f"{KERNEL}?.status === 'idle'", timeout=120_000)
            page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        page.get_by_role("button", name="Exclude it").click(timeout=120_000)
        expect(page.locator(".corrmagic-title:visible")).to_contain_text("9 rows (1 excluded)")
        expect(page.locator(".corrmagic-numbers:visible")).to_contain_text("−0.0")
        expect(page.locator(PICTURES)).to_have_count(0)
