"""Runs the notebooks, and saves each with its static pictures so that it can be read without a kernel.

uv run python benchmarks/save_notebooks.py
"""

import re
from pathlib import Path

import nbformat
from nbclient import NotebookClient

NEED_A_KERNEL = {"application/vnd.jupyter.widget-view+json", "application/javascript"}
LINK_TO_A_DASHBOARD = re.compile(r"corrmagic-[0-9a-f]{12} corrmagic-standby ")

if __name__ == "__main__":
    for path in sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb")):
        notebook = NotebookClient(nbformat.read(path, 4), record_timing=False, store_widget_state=False).execute()
        notebook.metadata.language_info = {"name": "python"}
        for cell in notebook.cells:
            if cell.cell_type != "code":
                continue
            cell.outputs = [one for one in cell.outputs if not NEED_A_KERNEL & one.get("data", {}).keys()]
            # A magic's return value has been drawn already, and leaves an empty output.
            cell.outputs = [one for one in cell.outputs if one.get("data", True)]
            for output in cell.outputs:
                if "text/html" in output.get("data", {}):
                    output.data["text/html"] = LINK_TO_A_DASHBOARD.sub("", output.data["text/html"])
        nbformat.write(notebook, path)
