"""A saved page of any kind is whole and readable, on a phone and on a desk."""

import pytest
from every_kind import DATA, LINES

CLIPPED = """() => [...document.querySelectorAll("body, body *")]
    .filter((one) => one.checkVisibility() && !one.matches(".corrmagic-bar"))
    .filter((one) => one.scrollWidth > one.clientWidth + 1 && one.clientWidth
        || one.getBoundingClientRect().right > innerWidth)
    .map((one) => `${one.className}: ${one.innerText.slice(0, 80)}`)"""
PICTURES = """() => [...document.images].filter((one) => one.checkVisibility())
    .map((one) => ({alt: one.alt, scale: one.width / parseFloat(one.style.width)}))"""


@pytest.fixture(scope="module")
def page(browser):
    opened = browser.new_page()
    yield opened
    opened.close()


@pytest.mark.parametrize("kind", LINES)
def test_a_saved_page_clips_nothing_and_draws_what_its_verdict_names(ip, page, tmp_path, kind):
    ip.ok(DATA)
    result = ip.ok(f"{LINES[kind]} --static --save page.html")
    runs = ("keyword_baseline", "dense_retriever", "shallow_reranker", "mine", "yours", "theirs")
    columns = [name for name in ip.variables["df"] if f"--by {name}" not in LINES[kind]]  # groups are colours
    named = [name for name in (*columns, *runs) if name in result.verdict]
    assert named
    page.goto((tmp_path / "page.html").as_uri())
    page.evaluate("document.querySelectorAll('details').forEach((one) => { one.open = true })")
    for width in (390, 1200):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate(CLIPPED) == []
        pictures = page.evaluate(PICTURES)
        assert [name for name in named if not any(name in picture["alt"] for picture in pictures)] == []
        assert min(picture["scale"] for picture in pictures) > 0.5
    assert f"corrmagic {ip.variables['cm'].__version__}" in page.locator("footer").inner_text()
