"""The manual's pictures: two cells of the tour, in real JupyterLab.

uv run python benchmarks/screenshots.py
"""

import sys
import tempfile
from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests" / "browser"))
from jupyterlab import jupyterlab, web_browser  # noqa: E402

if __name__ == "__main__":
    sources = [cell.source for cell in nbformat.read(ROOT / "notebooks" / "tour.ipynb", 4).cells]
    with tempfile.TemporaryDirectory() as folder, web_browser() as browser, jupyterlab(Path(folder), browser) as lab:
        for magic, theme, part in (("corr", "Light", ".jp-OutputArea"), ("rankcompare", "Dark", ":scope")):
            lab.start_afresh()
            page = lab.run(
                next(source for source in sources if source.startswith(f"%%{magic}")), "", size=(1250, 1500), scale=1.5
            )
            page.wait_for_selector(".bqplot .dot")
            lab.command("apputils:change-theme", theme=f"JupyterLab {theme}")
            page.wait_for_timeout(5000)
            box = page.locator(".jp-CodeCell").nth(1).locator(part).bounding_box()
            left = 59  # the prompt's margin
            clip = {**box, "x": box["x"] + left, "width": box["width"] - left, "height": box["height"] - 2}
            page.screenshot(path=ROOT / "docs" / f"{magic}.png", clip=clip)
