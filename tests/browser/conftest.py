import pytest
from browser.jupyterlab import find_browser, jupyterlab, web_browser


@pytest.fixture(scope="session")
def browser(unavailable):
    if not find_browser():
        unavailable("no Chromium on the PATH or in $CHROMIUM")
    with web_browser() as started:
        yield started


@pytest.fixture(scope="session")
def shared_lab(tmp_path_factory, browser):
    with jupyterlab(tmp_path_factory.mktemp("lab"), browser) as started:
        yield started


@pytest.fixture
def lab(shared_lab, request):
    """A test that fails may leave the page in any state, so the next one gets a new page."""
    failures = request.session.testsfailed
    yield shared_lab
    if request.session.testsfailed > failures:
        shared_lab.start_afresh()
    else:
        shared_lab.throttle(1)
