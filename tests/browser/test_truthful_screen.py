"""What was computed is on screen, on a busy machine too, and the saved notebook holds the same."""

import base64
import json
import random

import numpy as np
from browser.pages import DECIDED, LIVE, PICTURES, PLOTS, settled_dots
from playwright.sync_api import expect
from scipy import stats

DATA = """
rng = np.random.default_rng(0)
big = rng.normal(size=(2, 20_000))
a = np.geomspace(0.5, 900, 40)
table = pd.DataFrame({"a": a, "b": a * rng.uniform(0.8, 1.2, 40), "c": rng.uniform(-0.6, 0.6, 40), "d": np.arange(40)})
old = {q: list("abcd") for q in ("same", "most", "some")}
new = dict(old, most=list("dxba"), some=list("abdc"))
"""
COPY = {".corrmagic-clipboard button": 2}
# Each kind of dashboard, and how many it shows of each part.
EVERY_KIND = {
    "%corr u v": {".corrmagic-warning": 1, ".dot": 10, **COPY},
    "%corr big[0] big[1]": {".bqplot image": 1, **COPY},
    "%corr table": {
        ".corrmagic-clipboard button": 5,
        ".corrmagic-heatmap svg > image": 1,
        ".corrmagic-pickable tr[data-id]": 5,
        ".dot": 40,
    },
    "%corr -d table b ~ a + c": {".dot": 40},
    "%corr --truth v u": {".dot": 20},
    "%rankcompare old['most'] new['most']": {".corrmagic-entry": 8, ".dot": 5},
    "%rankcompare old['most'], new['most'], new['some']": {".corrmagic-heatmap svg > image": 1, ".corrmagic-entry": 8},
    "%rankcompare old new": {".corrmagic-pickable tr[data-id]": 3, ".dot": 3},
}
# anywidget gives a module two seconds to load. This makes every one of ours miss them.
LATE_START = """{
    const timeout = AbortSignal.timeout;
    AbortSignal.timeout = (ms) => timeout(ms === 2000 && window.startsLate ? 0 : ms);
    window.startsLate = true;
}"""
TICKS = """() => [...document.querySelectorAll(".bqplot .axis")].map((axis) =>
    [...axis.querySelectorAll(".tick text")].map((tick) => tick.textContent))"""


def test_run_all_on_a_busy_machine_shows_every_part_and_still_follows_a_click(lab):
    page = lab.run(DECIDED + DATA, *EVERY_KIND, "%corr u v", throttle=4, before=LATE_START)
    expect(page.locator(LIVE)).to_have_count(len(EVERY_KIND) + 1, timeout=180_000)
    lab.throttle(1)
    page.evaluate("window.startsLate = false")
    assert lab.late_starts
    for dashboard, parts in zip(page.locator(LIVE).all(), EVERY_KIND.values()):
        for selector, count in {**parts, ".corrmagic-top": None}.items():
            found = dashboard.locator(selector)
            expect(found).to_have_count(count) if count else expect(found.first).to_be_visible()
        expect(dashboard.locator(".corrmagic-blocks:not(:empty)").last).to_be_visible()
    expect(page.locator(f"{PICTURES}, .corrmagic-static:visible")).to_have_count(0)
    last = page.locator(LIVE).last
    expect(last).to_contain_text("Check row 9")
    last.get_by_role("button", name="Exclude it").click()
    expect(last.locator(".corrmagic-title")).to_contain_text("9 rows (1 excluded)")
    expect(last).not_to_contain_text("Check row 9")


def test_the_static_copy_stays_while_a_part_cannot_draw(lab):
    broken = "from unittest.mock import patch\n"
    broken += "patch('corrmagic.views.live.parts.SlopeChart._esm', 'throw Error(\"broken\")').start();"
    page = lab.run(DECIDED + broken, "%corr u v", "%rankcompare list('abc') list('bca')")
    expect(page.locator(LIVE)).to_have_count(1)
    page.wait_for_timeout(1000)
    expect(page.locator(PICTURES)).to_have_count(1)
    expect(page.locator(PLOTS)).to_have_count(1)
    expect(page.locator(".corrmagic-static:visible")).to_contain_text("3 items in both lists")


def test_tick_labels_follow_a_walk_of_thirty_changes(lab):
    page = lab.run(DATA, "board = cm.corr('a', 'b', data=table).dashboard()\nboard")
    settled_dots(page, 40)
    page.get_by_role("button", name="More").click()
    for axis in "xy":
        page.get_by_role("checkbox", name=f"log {axis}").check()
    page.wait_for_function(f"String(({TICKS})()[1]) === '1,10,100,1000'")
    described = "import json; plot = board.on_screen.plots[0]\n"
    described += "print(json.dumps([[text for _, text in axis.ticks] for axis in (plot.x, plot.y)]))"
    rng = random.Random(1)
    lab.throttle(4)
    for step in range(30):
        change = rng.choice(["log", "column", "column", "view"])
        if change == "log":
            page.get_by_role("checkbox", name=f"log {rng.choice('xy')}").click()
        elif change == "column":
            page.get_by_label(rng.choice("xy"), exact=True).select_option(label=rng.choice("abcd"))
        else:
            page.get_by_label("view", exact=True).select_option(
                rng.choice(["Values", "Ranks", "Residuals", "Influence"])
            )
        if step % 3:  # some changes come in a burst, before the last has drawn
            page.wait_for_timeout(200)
            for _ in range(20):
                if page.evaluate(TICKS) == json.loads(lab.printed(described)):
                    break
                page.wait_for_timeout(300)
            page.wait_for_timeout(200)  # a late transition would overwrite the labels now
            assert page.evaluate(TICKS) == json.loads(lab.printed(described)), step


def saved_copy(lab, revision):
    """The picture and the text of each cell that has a dashboard, once the last has been updated so often."""
    expect(lab.page.locator(".corrmagic-standby").last).to_contain_class(f"corrmagic-revision-{revision}")
    outputs = [cell.outputs for cell in lab.saved_cells() if cell.outputs]
    return [(base64.b64decode(picture.data["image/png"]), text.data["text/html"]) for picture, text, *_ in outputs]


def test_the_saved_copy_follows_the_screen_until_a_reload_and_a_dead_dashboard_says_so(lab):
    page = lab.run(DECIDED + DATA, "%rankcompare old new", "%corr table", "%corr u v")
    expect(page.locator(LIVE)).to_have_count(3)
    runs, table, pair = page.locator(LIVE).all()
    before = saved_copy(lab, 0)
    runs.locator("tr[data-id]").first.click()
    runs.get_by_label("top k").fill("3")
    page.keyboard.press("Enter")
    table.locator("tr[data-id='2,3']").click()
    pair.get_by_role("button", name="Exclude it").click()
    after = saved_copy(lab, 1)
    r = stats.pearsonr(np.arange(1, 10), [5, 3, 6, 2, 5, 4, 6, 3, 4]).statistic
    wanted = ["Query most: old → new · top 3 of 4 items each", "d against c", f"{r:.3f}".replace("-", "−")]
    for (old_picture, old_text), (picture, text), words in zip(before, after, wanted, strict=True):
        assert (words in old_text, words in text, picture == old_picture) == (False, True, False)
    expect(page.locator(f"{PICTURES}, .corrmagic-notice:visible")).to_have_count(0)

    page.reload()
    expect(page.locator(LIVE)).to_have_count(3)
    pair.get_by_role("button", name="Remove: 1 row excluded").click()
    expect(pair).to_contain_text("saved picture no longer follows")

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(page.locator(".corrmagic-notice:visible")).to_contain_text(["Run the cell again to get it back"] * 3)
    expect(page.locator(PICTURES)).to_have_count(3)
    expect(page.locator(PLOTS)).to_have_count(0)


def test_a_refused_or_interrupted_change_leaves_its_control_as_it_was(lab):
    slow = """
import time
from unittest.mock import patch
patch("corrmagic.core.all_pairs.Matrix.kendall", property(lambda _: [time.sleep(0.05) for _ in range(1200)])).start()
"""
    page = lab.run(DATA, "%rankcompare list('abc') list('bcd')", "%corr table")
    expect(page.locator(LIVE)).to_have_count(2)
    lab.printed(slow)
    lists, table = page.locator(LIVE).all()
    lists.get_by_role("button", name="More").click()
    lists.get_by_label("penalty").fill("7")
    page.keyboard.press("Enter")
    expect(lists.locator(".corrmagic-refusal")).to_contain_text("from 0 to 1")
    expect(lists.get_by_label("penalty")).to_have_value("0.5")
    table.get_by_role("button", name="Kendall").click()
    expect(table.locator(".corrmagic-progress").first).to_contain_text("Kendall … ")
    lab.command("notebook:interrupt-kernel")
    expect(table.locator(".corrmagic-refusal")).to_contain_text("Interrupted")
    expect(table.locator(".corrmagic-overview .mod-active").first).to_have_text("Pearson")
    expect(table.locator(".corrmagic-progress").first).to_be_empty()


def test_long_names_stay_apart_and_dollars_stay_in_their_sentence(lab):
    titles = "titles = [f'Acme UltraWidget Pro Max wireless headphones, {n} GB, with a case' for n in (64, 128, 256)]\n"
    prices = "prices = pd.DataFrame({'u': u, 'v': v, 'tag': [f'${n} or $20' for n in range(10)]})"
    page = lab.run(
        DECIDED + titles + prices, "%rankcompare titles titles[::-1]", "%corr prices --static", size=(700, 900)
    )
    labels = page.locator(f"{LIVE} .corrmagic-list-a .corrmagic-item")
    expect(labels).to_contain_text(["64", "128", "256"])
    assert labels.evaluate_all("cells => cells.every((cell) => cell.scrollWidth <= cell.clientWidth)")
    warning = page.locator(".corrmagic-static .corrmagic-warning:visible")
    assert "Check row 9 ($9 or $20)." in warning.inner_text()
    expect(page.locator("mjx-container")).to_have_count(0)
