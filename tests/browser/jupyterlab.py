"""A real JupyterLab on the loopback address, driven in headless Chromium."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import nbformat
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=40_000)
KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
_SETTINGS = {
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"},
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
}


def find_browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


_FIRST_CELL = "%reload_ext corrmagic\nimport numpy as np, pandas as pd, corrmagic as cm"
_FORGET = """
import unittest.mock, ipywidgets
unittest.mock.patch.stopall()
ipywidgets.Widget.close_all()
%reset -f
"""
_NEW_CELLS = """(sources) => {
    const notebook = jupyterapp.shell.currentWidget.content.model.sharedModel;
    const old = notebook.cells.length;
    notebook.insertCells(old, sources.map((source) => ({cell_type: "code", source, metadata: {trusted: true}})));
    notebook.deleteCellRange(0, old);
}"""


class JupyterLab:
    """One page and one kernel serve many notebooks in turn, as starting them takes longer than most tests."""

    def __init__(self, folder, address, token, browser):
        self.folder, self._address, self._token, self._browser = folder, address, token, browser
        self.page, self.errors, self.late_starts = None, [], 0
        self._scale = None  # of the open page; None if it cannot serve again

    def url(self, path):
        return f"{self._address}/{path}?token={self._token}"

    def request(self, path, method="GET"):
        request = urllib.request.Request(self.url(f"api/{path}"), method=method)
        with urllib.request.urlopen(request, timeout=30) as response:
            return json.loads(response.read() or "null")

    def open(self, name, size=(1250, 1100), scale=1):
        """In a new page, with a new kernel."""
        if self.page:
            self.close()
        viewport, permissions = {"width": size[0], "height": size[1]}, ["clipboard-read", "clipboard-write"]
        self.page = self._browser.new_context(
            viewport=viewport, permissions=permissions, device_scale_factor=scale
        ).new_page()
        self._devtools = self.page.context.new_cdp_session(self.page)
        self.name, self.errors, self._scale = name, [], scale
        self.page.on("pageerror", self._record)
        self.page.goto(self.url(f"lab/workspaces/{secrets.token_hex(4)}/tree/{name}"))
        self.wait_until_idle()
        self.page.evaluate("jupyterapp.shell.collapseLeft()")
        return self.page

    def _record(self, error):
        """anywidget logs each module that a busy page takes over two seconds to load. Ours work all the same."""
        if "[anywidget] Failed to initialize model" in str(error):
            self.late_starts += 1
        else:
            self.errors.append(str(error))

    def close(self):
        """The page, and every kernel."""
        if self.page:
            self.page.context.close()
            self.page = self._scale = None
        for session in self.request("sessions"):
            self.request(f"sessions/{session['id']}", "DELETE")

    @contextmanager
    def lacking(self, extension):
        """Gives another page, for which the server has no such extension."""
        settings = self.folder / ".home" / "config" / "labconfig" / "page_config.json"
        settings.parent.mkdir(exist_ok=True)
        settings.write_text(json.dumps({"disabledExtensions": {extension: True}}))
        other = JupyterLab(self.folder, self._address, self._token, self._browser)
        try:
            yield other
        finally:
            settings.unlink()
            other.page.context.close()

    def start_afresh(self):
        """The next notebook gets a new page and a new kernel."""
        self._scale = None

    def write(self, *cells):
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / (name := f"{secrets.token_hex(4)}.ipynb"))
        return name

    def run(self, *cells, throttle=1, before="", size=(1250, 1100), scale=1):
        """`before` is JavaScript to run before the cells. Patches that `unittest.mock` started are undone."""
        if scale == self._scale:
            self.throttle(1)
            self.wait_until_idle()
            self.page.evaluate(_NEW_CELLS, [_FIRST_CELL, *cells])
            assert self.printed(_FORGET) == ""
            self.page.set_viewport_size({"width": size[0], "height": size[1]})
            self.page.mouse.move(0, 0)
            self.errors, self.late_starts = [], 0
        else:
            self.open(self.write(_FIRST_CELL, *cells), size, scale)
        self.throttle(throttle)
        self.page.evaluate(before or "null")
        self.command("notebook:run-all-cells")
        self.wait_until_idle()
        return self.page

    def throttle(self, rate):
        """Slows the page's CPU by this factor."""
        self._devtools.send("Emulation.setCPUThrottlingRate", {"rate": rate})

    def saved_cells(self):
        self.command("docmanager:save")
        return nbformat.read(self.folder / self.name, 4).cells

    def wait_until_idle(self):
        self.page.wait_for_function(f"{KERNEL}?.status === 'idle'", timeout=120_000)

    def command(self, name, **arguments):
        self.page.evaluate("async ([n, a]) => { await jupyterapp.commands.execute(n, a) }", [name, arguments])

    def printed(self, code):
        script = f"""async code => {{
            const lines = [], future = {KERNEL}.requestExecute({{code}});
            future.onIOPub = ({{content}}) => lines.push(content.text ?? content.evalue ?? "");
            await future.done;
            return lines.join("").trim();
        }}"""
        return self.page.evaluate(script, code)


@contextmanager
def web_browser():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(), args=_OFFLINE)
        yield browser
        browser.close()


@contextmanager
def server(command, folder: Path):
    """Starts a Jupyter server, with its settings in the folder's .home. Gives its address and token."""
    home = folder / ".home"
    home.mkdir(exist_ok=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port, token = free.getsockname()[1], secrets.token_hex(16)
    places = {"JUPYTER_CONFIG_DIR": "config", "JUPYTER_DATA_DIR": "data", "IPYTHONDIR": "ipython"}
    environment = os.environ | {name: str(home / place) for name, place in places.items()} | {"JUPYTER_TOKEN": token}
    command = [*command, "--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    address = f"http://127.0.0.1:{port}"
    with (
        (home / "server.log").open("w") as log,
        subprocess.Popen(command, cwd=folder, env=environment, stderr=log) as process,
    ):
        try:
            for _ in range(600):
                with suppress(OSError), urllib.request.urlopen(f"{address}/api/status?token={token}", timeout=30):
                    break
                time.sleep(0.1)
            yield address, token
        finally:
            process.terminate()


@contextmanager
def jupyterlab(folder: Path, browser):
    for plugin, values in _SETTINGS.items():
        path = folder / ".home" / "config" / "lab" / "user-settings" / f"{plugin.replace(':', '/')}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(values))
    command = [sys.executable, "-m", "jupyterlab", "--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    command.append("--JupyterNotebookApp.expose_app_in_browser=True")
    with server(command, folder) as (address, token):
        lab = JupyterLab(folder, address, token, browser)
        yield lab
        lab.close()
