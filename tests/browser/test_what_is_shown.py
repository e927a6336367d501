"""The dashboards do what they show, also while the kernel is busy and in a narrow window."""

from itertools import pairwise

import pytest
from browser.jupyterlab import KERNEL
from browser.pages import DECIDED, LIVE, centre_of, settled_dots
from playwright.sync_api import expect

TABLE = """
rng = np.random.default_rng(0)
df = pd.DataFrame({"x": rng.uniform(1, 9, 30), "sex": list("FM") * 15, "patient_id": range(700, 730)})
df["y"] = 20 + 2 * df.x + 9 * (df.sex == "M") + rng.normal(size=30)
df["gappy"] = df.x.mask(df.index == 3)
df["two\\nlines"] = df.x**2
"""
RUNS = """
rng = np.random.default_rng(0)
gold = {f"q{q}": {f"d{i}": 1 for i in range(4)} for q in range(1, 31)}
def noisy(noise): return {q: [f"d{i}" for i in np.argsort(np.arange(30) + rng.normal(0, noise, 30))] for q in gold}
runs = {f"retriever-number-{n}": noisy(13 - n) for n in range(1, 13)}
old, new = noisy(9), noisy(3)
exact = np.arange(300).reshape(30, 10)
approx = exact + np.where(np.arange(10) == 2, 1000, 0)
"""
TITLE = ".corrmagic-title:visible"


def keep_busy(page):
    page.evaluate(f"void {KERNEL}.requestExecute({{code: 'import time; time.sleep(2)'}})")


def copied(page, label):
    page.get_by_role("button", name=label).click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def test_clicks_on_a_busy_kernel_act_on_what_was_clicked(lab):
    page = lab.run(TABLE, "%corr -d df y ~ x --log xy --by sex --exclude 3", throttle=2)
    expect(page.locator(".corrmagic-chip:visible")).to_have_count(4)
    keep_busy(page)
    page.get_by_role("button", name="Remove: log x").click()
    page.get_by_role("button", name="Remove: log y").click()
    assert copied(page, "Copy as code") == "%corr -d df y ~ x --by sex --exclude 3"

    page.get_by_role("button", name="More").click()
    page.get_by_label("predict at").fill("5")
    assert copied(page, "Copy as code").endswith("--predict 5")
    expect(page.locator(".corrmagic-numbers:visible")).to_contain_text("F")

    page.get_by_label("x", exact=True).select_option("gappy")
    expect(page.locator(TITLE)).to_contain_text("29 rows (1 excluded)")
    expect(page.locator(LIVE)).not_to_contain_text("dropped")
    page.get_by_label("x", exact=True).select_option("two lines")
    code = copied(page, "Copy as code")
    assert lab.printed(f"r = {code} --static\nprint(r.n)").endswith("29")


def test_a_zoom_is_one_step_back_and_a_refusal_comes_into_view(lab):
    page = lab.run(TABLE + "df.y -= 9 * (df.sex == 'M')", "%corr -d df y ~ x --changes --exclude 5", size=(1250, 520))
    page.mouse.move(*centre_of(settled_dots(page, 29).first))
    expect(page.locator(".corrmagic-tooltip")).to_contain_text("changes in x")
    expect(page.locator(".corrmagic-tooltip")).to_contain_text("(70")  # the id, and not the sex

    page.get_by_role("button", name="Remove: changes").click()
    expect(page.locator(".corrmagic-chip:visible")).to_have_count(1)
    page.get_by_role("button", name="Zoom in").click()
    expect(page.locator(".corrmagic-chip:visible")).to_have_count(2)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".corrmagic-chip:visible")).to_have_text(["1 row excluded×"])

    page.get_by_role("button", name="More").click()
    page.get_by_label("predict at").fill("many")
    page.keyboard.press("Enter")
    expect(page.locator(".corrmagic-refusal")).to_be_in_viewport()
    lab.printed(
        "from unittest.mock import patch\npatch('corrmagic.analysis.pair.view.changed', lambda *_: 1 / 0).start()"
    )
    page.get_by_label("log y").click()
    expect(page.locator(".corrmagic-refusal")).to_contain_text("ZeroDivisionError")


def test_a_point_of_two_measurements_can_be_excluded(lab):
    page = lab.run(DECIDED, "%corr u v --agree")
    page.mouse.click(*centre_of(settled_dots(page, 20).first))
    expect(page.locator(TITLE)).to_contain_text("9 rows (1 excluded)")


def test_a_leaderboard_is_sorted_and_goes_back_to_where_it_was_left(lab):
    notice = "document.querySelector('.corrmagic-notice')?.textContent"
    watch = f"window.said = ''; window.watching = setInterval(() => {{ said += {notice} ?? '' }}, 50)"
    page = lab.run(RUNS, "%rankcompare runs --qrels gold", before=watch, size=(1250, 760), throttle=2)
    standings = page.locator(".corrmagic-beside tr[data-id]")
    expect(standings.first).to_contain_text("retriever-number-12")
    expect(page.locator(".corrmagic-heatmap text").first).to_have_text("0")

    standings.nth(1).click()
    page.get_by_placeholder("Search queries").fill("q7")
    expect(page.locator(".corrmagic-browser:visible tr[data-id]")).to_have_count(1)
    page.locator(".corrmagic-browser:visible tr[data-id]").click()
    expect(page.locator(TITLE)).to_contain_text("Query q7")
    page.get_by_role("button", name="All runs").click()
    expect(standings.nth(1)).to_be_focused()
    expect(standings.nth(1)).to_be_in_viewport()

    readout = page.locator(".corrmagic-heatmap > div")
    before = readout.inner_text()
    page.locator(".corrmagic-heatmap").press("ArrowUp")
    expect(readout).not_to_have_text(before)
    other = readout.inner_text().partition(" ~")[0]
    page.keyboard.press("Enter")
    expect(page.locator(TITLE)).to_contain_text(f"retriever-number-1 → {other} · 30 queries")
    expect(page.get_by_placeholder("Search queries")).to_have_value("")
    page.get_by_role("button", name="Query", exact=True).click()
    expect(page.locator(".corrmagic-browser:visible tr[data-id]").nth(1).locator("td").first).to_have_text("q2")

    page.get_by_label("top k").fill("3")
    page.keyboard.press("Tab")
    expect(page.locator(TITLE)).to_contain_text("top 3")
    expect(page.locator(".corrmagic-verdict:visible").first).to_contain_text("nDCG@10")
    assert page.evaluate("clearInterval(watching), said") == ""


def test_a_query_of_one_index_opens_with_its_missed_neighbours(lab):
    page = lab.run(RUNS, "%rankcompare --truth exact approx")
    page.locator(".corrmagic-browser tr[data-id]").first.click()
    expect(page.get_by_role("row", name="missed")).to_have_text("32missed")
    expect(page.locator(LIVE)).not_to_contain_text("unjudged")


@pytest.mark.parametrize(
    "line", ["-d wide", "-d wide " + " + ".join(f"列の長い名前{n}" for n in range(4)).replace("+", "~", 1)]
)
def test_nothing_is_cut_or_runs_together_in_a_narrow_window(lab, line):
    wide = "wide = pd.DataFrame(np.random.default_rng(0).normal(123456, 9, (50, 5))).add_prefix('列の長い名前')"
    page = lab.run(wide, f"%corr {line}", size=(700, 700))
    if "~" not in line:
        page.locator(".corrmagic-overview tr[data-id]").nth(2).click()
        expect(page.locator(".bqplot .svg-figure").first).to_be_in_viewport(ratio=0.5)
    settled_dots(page, 50)
    numbers = page.locator(".corrmagic-numbers:visible").last.bounding_box()
    assert numbers["x"] + numbers["width"] <= 700
    labels = [one.bounding_box() for one in page.locator(".axis").first.locator(".tick text:visible").all()]
    assert len(labels) > 1
    assert all(a["x"] + a["width"] < b["x"] for a, b in pairwise(labels))
