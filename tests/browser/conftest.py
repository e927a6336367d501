import pytest
from browser.jupyterlab import find_browser, jupyterlab


@pytest.fixture(scope="session")
def chromium(unavailable):
    return find_browser() or unavailable("no Chromium on the PATH or in $CHROMIUM")


@pytest.fixture(scope="module")
def lab(tmp_path_factory, chromium):
    with jupyterlab(tmp_path_factory.mktemp("lab")) as started:
        yield started
