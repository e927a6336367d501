"""The manual's pictures, taken in real JupyterLab.

uv run python benchmarks/screenshots.py
"""

import shutil
import sys
import tempfile
from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests" / "browser"))
from jupyterlab import jupyterlab, web_browser  # noqa: E402

PROMPT_MARGIN = 59


def from_the_tour(magic):
    cells = nbformat.read(ROOT / "notebooks" / "tour.ipynb", 4).cells
    return next(cell.source for cell in cells if cell.source.startswith(magic))


# The name of each picture, with its cell, its theme and the width of the window.
PICTURES = {
    "corr": ("%corr -d homes.csv price ~ area", "Light", 1100),
    "table": ("%corr homes.csv", "Light", 1100),
    "warning": (from_the_tour("%%corr"), "Light", 1250),
    "rankcompare": (from_the_tour("%%rankcompare"), "Dark", 1250),
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, web_browser() as browser, jupyterlab(Path(folder), browser) as lab:
        shutil.copy(ROOT / "notebooks" / "homes.csv", folder)
        for name, (cell, theme, width) in PICTURES.items():
            lab.start_afresh()
            page = lab.run(cell, "", size=(width, 1500), scale=1.5)
            page.get_by_text("Copy as code").first.wait_for()
            lab.command("apputils:change-theme", theme=f"JupyterLab {theme}")
            page.wait_for_timeout(5000)
            box = page.locator(".jp-CodeCell").nth(1).locator(".jp-OutputArea").bounding_box()
            left, right = box["x"] + PROMPT_MARGIN, box["x"] + box["width"]
            clip = {"x": left, "y": box["y"], "width": right - left, "height": box["height"] - 2}
            page.screenshot(path=ROOT / "docs" / f"{name}.png", clip=clip)
