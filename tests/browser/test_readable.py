"""A dashboard stays readable: in a narrow or short window, in the dark, and after slow or stopped work."""

import io
import re

import numpy as np
from browser.pages import LIVE, PICTURES, PLOTS, settled_dots
from every_kind import DATA, LINES
from PIL import Image
from playwright.sync_api import expect

SLOW_DUCKDB = """
import duckdb, time
from unittest.mock import patch
patch("corrmagic.progress.QUIET_SECONDS", 0).start()
connection = duckdb.connect()
connection.sql("SET progress_bar_time = 150")
table = connection.sql("SELECT sin(i) AS x, sin(i) + cos(3 * i) AS y FROM range(4000000) AS t(i)")
def noisy(values):
    time.sleep(0.2)
    print("a line from slow work")
    return values
"""


def test_a_regression_keeps_its_tabs_by_its_plot_and_its_p_values_in_a_narrow_window(lab):
    page = lab.run(DATA, LINES["regress"], size=(700, 700))
    settled_dots(page, 90)
    tab, plot = page.get_by_role("button", name="year_of_construction"), page.locator(PLOTS)
    assert 0 < plot.bounding_box()["y"] - tab.bounding_box()["y"] < 120
    tab.click()
    expect(page.locator(".bqplot .axislabel").first).to_contain_text("year_of_construction")
    expect(page.locator(LIVE).get_by_role("cell", name="p ").first).to_be_visible()
    hidden = "(blocks) => blocks.map((block) => block.scrollWidth - block.clientWidth)"
    assert max(page.locator(f"{LIVE} .corrmagic-block").evaluate_all(hidden)) <= 1


def test_a_pair_that_is_opened_from_far_down_comes_into_view(lab):
    page = lab.run(DATA, LINES["matrix"], size=(1250, 600))
    settled_dots(page, 90)
    row = page.locator(".corrmagic-overview tr[data-id]").nth(3)
    row.evaluate("(row) => row.scrollIntoView({block: 'start'})")
    row.click()
    expect(page.locator(PLOTS).first).to_be_in_viewport(ratio=0.9)


def test_beside_a_category_the_log_box_names_its_column_and_arrows_show_in_the_dark(lab):
    page = lab.run(DATA, LINES["levels"])
    page.get_by_label("log sale_price_in_dollars").click()
    expect(page.locator(".corrmagic-title:visible")).to_contain_text("log")
    expect(page.locator(f"{LIVE} input[type=checkbox]")).to_have_count(1)

    page.get_by_role("button", name="More").click()
    chooser = page.get_by_label("group")
    chooser.evaluate("(one) => { one.style.backgroundColor = '#111'; one.style.color = '#fff' }")
    arrow = np.array(Image.open(io.BytesIO(chooser.screenshot())).convert("L"))[6:-6, -18:-4]
    assert (arrow > 200).sum() > 8


def test_slow_work_leaves_no_bars_and_shows_its_result_once(lab):
    page = lab.run(SLOW_DUCKDB, "%corr -d table y ~ x --max-rows 1000", "%corr (noisy([1, 2, 3, 4])) ([1, 3, 2, 5])")
    expect(page.locator(LIVE)).to_have_count(2)
    expect(page.locator(".jp-OutputArea").last).to_contain_text("a line from slow work")
    expect(page.locator(PICTURES)).to_have_count(0)
    expect(page.locator(".jp-OutputArea .progress")).to_have_count(0)
    assert (
        lab.printed("print(connection.sql(\"SELECT current_setting('enable_progress_bar')\").fetchall())")
        == "[(True,)]"
    )


def test_groups_lead_their_panel_and_are_named_once(lab):
    groups = "g = np.arange(60) % 3\nx = rng.normal(size=60) + 4 * g\ny = x - 9 * g + rng.normal(0, 0.5, 60)"
    page = lab.run(f"{DATA}{groups}\nd = dict(x=x, y=y, kind=list('abc') * 20)", "%corr -d d y ~ x --by kind")
    numbers = page.locator(f"{LIVE} .corrmagic-numbers")
    expect(numbers).to_contain_text("All groups together")
    assert numbers.inner_text().startswith("By kind")
    page.get_by_role("button", name="Look within kind").click()
    expect(page.locator(".corrmagic-chip:visible")).to_have_count(2)
    assert page.locator(".corrmagic-verdict:visible").inner_text().lower().count("within each kind") == 1


def test_the_differences_fill_their_plot_once_a_far_row_is_excluded(lab):
    page = lab.run(DATA, LINES["agree"])
    page.get_by_role("button", name="Exclude it").first.click()
    expect(page.locator(".corrmagic-title:visible")).to_contain_text("1 excluded")
    settled_dots(page, 180)
    heights = (
        page.locator(PLOTS)
        .last.locator(".dot")
        .evaluate_all("(all) => all.map((one) => one.getBoundingClientRect().y)")
    )
    assert np.ptp(np.percentile(heights, [5, 95])) > 80


def test_the_best_model_is_open_and_long_names_stay_apart_when_they_are_swapped(lab):
    years = "a, b = (f'customer_satisfaction_with_delivery_speed_in_{y}_by_region_and_by_month' for y in (2019, 2020))"
    table = "d = pd.DataFrame({a: df.first_appraisal, b: df.tax_assessment})"
    page = lab.run(f"{DATA}{years}\n{table}\ndf = df.drop(7)", LINES["score"], "cm.corr(a, b, data=d)")
    expect(page.locator(LIVE)).to_have_count(2)
    expect(page.locator(".corrmagic-tabs .mod-active")).to_have_text("first_appraisal")
    verdict = page.locator(".corrmagic-verdict:visible").last
    expect(verdict).to_have_text(re.compile("….*2020.*2019|2020.*….*2019"))
    page.get_by_role("button", name="More").click()
    page.get_by_label("x", exact=True).select_option(index=1)
    expect(verdict).to_have_text(re.compile("2019.*2020"))
