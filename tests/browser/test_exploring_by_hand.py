"""Selecting, zooming and pointing, by mouse and by keyboard, on a slow machine."""

import numpy as np
from browser.pages import DECIDED, LIVE, centre_of, drag, rings, settled_dots
from playwright.sync_api import expect

CLUSTER = "x, y = np.random.default_rng(0).normal(size=(2, 20_000)); x[:600] = 9 + x[:600] / 9; y[:600] /= 9"


def test_a_lasso_takes_a_whole_cluster_and_a_zoom_shows_its_points(lab):
    page = lab.run(CLUSTER, "r = %corr x y", throttle=4, size=(1366, 768))
    expect(page.locator(LIVE)).to_be_visible()
    page.locator(LIVE).scroll_into_view_if_needed()
    page.wait_for_timeout(1500)
    assert page.locator(LIVE).bounding_box()["height"] < 600  # what a laptop leaves for a notebook
    area = page.locator(".corrmagic-area").bounding_box()

    def at(across, down):
        return area["x"] + across * area["width"], area["y"] + down * area["height"]

    drag(page, at(0.8, 0.2), at(0.99, 0.2), at(0.99, 0.8), at(0.8, 0.8))
    expect(page.locator(".corrmagic-selection")).to_contain_text("600 rows selected")
    expect(page.locator(".corrmagic-title")).to_have_text("y against x · 20,000 rows")
    assert lab.printed("print(list(r.selected.index) == list(range(600)))") == "True"
    page.locator(".corrmagic-selection").get_by_role("button", name="Exclude").click()
    expect(page.locator(".corrmagic-title")).to_contain_text("19,400 rows (600 excluded)")
    page.get_by_role("button", name="Remove: 600 rows excluded").click()
    expect(page.locator(".corrmagic-title")).to_have_text("y against x · 20,000 rows")

    for _ in range(4):
        page.get_by_role("button", name="Zoom in").click()
    expect(page.locator(".bqplot image")).to_have_count(0)
    page.get_by_role("button", name="Pan").click()
    area = page.locator(".corrmagic-area").bounding_box()
    drag(page, at(0.2, 0.5), at(0.35, 0.5))
    page.wait_for_timeout(1500)
    lab.wait_until_idle()
    page.get_by_role("button", name="Copy as code").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    left, right, lower, upper = map(float, page.evaluate("navigator.clipboard.readText()").split()[-1].split(","))
    x, y = np.random.default_rng(0).normal(size=(2, 20_000))[:, 600:]
    in_view = (left <= x) & (x <= right) & (lower <= y) & (y <= upper)
    assert (left + right) / 2 < 2.4 < right  # it moved left from the middle
    assert in_view.sum() > 100
    painted = "Number(document.querySelector('.corrmagic-crowd').dataset.points)"
    page.wait_for_function(f"{painted} + document.querySelectorAll('.bqplot .dot').length === {in_view.sum()}")
    assert lab.errors == []


def test_pointing_does_not_wait_for_a_busy_kernel(lab):
    page = lab.run(DECIDED, "%corr u v")
    dot = settled_dots(page, 10).last
    kernel = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
    page.evaluate(f"void {kernel}.requestExecute({{code: 'import time; time.sleep(300)'}})")
    page.wait_for_function(f"{kernel}.status === 'busy'")
    page.mouse.move(*centre_of(dot))
    expect(page.locator(".corrmagic-tooltip")).to_contain_text("row 9u: 30v: 40")
    page.locator(f"{LIVE} .corrmagic-title").hover()
    assert rings(page, "pointed") == 0
    page.locator(f"{LIVE} .corrmagic-warning").hover()
    assert (rings(page, "pointed"), page.evaluate(f"{kernel}.status")) == (1, "busy")
    lab.command("notebook:interrupt-kernel")


def test_the_keyboard_alone_selects_excludes_and_zooms(lab):
    page = lab.run(DECIDED, "%corr u v", throttle=4)
    settled_dots(page, 10)
    page.get_by_role("button", name="Fit a robust line").focus()
    page.keyboard.press("Tab")
    tooltip = page.locator(".corrmagic-tooltip")
    expect(tooltip).to_contain_text("row 0")
    for key in ("ArrowRight", "Space", "ArrowRight", "Space"):
        page.keyboard.press(key)
    expect(page.locator(".corrmagic-selection tr[data-id] td:first-child")).to_have_text(["1", "2"])
    for key in ("Escape", "End", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".corrmagic-title")).to_contain_text("9 rows (1 excluded)")
    expect(page.locator(".corrmagic-selection")).to_have_count(0)
    page.keyboard.press("+")
    page.get_by_role("button", name="Remove: zoomed").press("Enter")
    expect(page.locator(".corrmagic-chip")).to_have_text(["1 row excluded×"])
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(page.locator(".corrmagic-title")).to_have_text("v against u · 10 rows")
