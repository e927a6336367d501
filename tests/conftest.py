import gc
import importlib
import os

import pytest
from hypothesis import HealthCheck, settings
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from corrmagic.core import kernels

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=120, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure():
    # The workers fill the cores already. They start after this, and inherit it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share JupyterLab, or Spark, go to one worker."""
    for item in items:
        if "shared_lab" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("browser"))
        elif "spark" in item.name:
            item.add_marker(pytest.mark.xdist_group("spark"))


class Session:
    """A real IPython shell with the extension loaded."""

    def __init__(self, shell):
        self.shell, self.variables = shell, shell.user_ns

    def run(self, code, cell_id=None):
        with capture_output(display=False) as self.printed:
            self.outputs = []
            self.shell.display_pub.publish = lambda data, **_: self.outputs.append(data)
            self.outcome = self.shell.run_cell(code, cell_id=cell_id)
        return self.outcome.result

    def ok(self, code, cell_id=None):
        result = self.run(code, cell_id)
        assert self.outcome.success, self.printed.stderr + self.printed.stdout
        return result

    def refusal(self, code):
        """The one short message that a mistake gets."""
        self.run(code)
        assert type(self.outcome.error_in_exec).__name__ == "UsageError", self.printed.stdout
        assert "Traceback" not in self.printed.stdout + self.printed.stderr
        assert len(self.printed.stderr) < 500
        return self.printed.stderr

    def shown(self, mime):
        return [output[mime] for output in self.outputs if mime in output]


@pytest.fixture
def ip(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / ".ipython"))
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    gc.freeze()  # or each reset would search all the imported libraries for garbage
    shell.reset()
    session = Session(shell)
    session.ok("%reload_ext corrmagic\nimport numpy as np, pandas as pd, corrmagic as cm")
    return session


@pytest.fixture(scope="session")
def unavailable():
    """Skips for want of a program, except in CI, where everything must run."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(params=["numpy", "compiled"])
def either_path(request, monkeypatch):
    """Runs a test on each set of kernels, whatever the size of its data."""
    compiled = importlib.import_module("corrmagic.core.kernels.compiled") if request.param == "compiled" else None
    monkeypatch.setattr(kernels, "_compiled_for", lambda rows: compiled if rows else None)
