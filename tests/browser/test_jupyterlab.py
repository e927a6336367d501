import shutil

import numpy as np
from browser.pages import PICTURES, PLOTS, centre_of, rings, settled_dots
from playwright.sync_api import expect
from samples import correlated
from scipy import stats

X, Y = (column.round(2) for column in correlated(15, seed=2))
PASTE = "name\tx\ty\n" + "\n".join(f"<b>$p_{i}$</b>\t{x if i != 1 else ''}\t{y}" for i, (x, y) in enumerate(zip(X, Y)))
MARKUP = "<img src=x onerror=window.broken=1> $x^2$ 売上"


def r_without(*rows):
    return f"{stats.pearsonr(np.delete(X, rows), np.delete(Y, rows))[0]:.3f}".replace("-", "−")


def test_live_shows_one_plot_each_and_a_saved_copy_one_picture_each(lab):
    page = lab.run(f"%%corr\n{PASTE}", "%%rankcompare\nold: a, b, c\nnew: b, a, d")
    expect(page.locator(PLOTS)).to_have_count(2)
    expect(page.locator(PICTURES)).to_have_count(0)
    expect(page.locator(".corrmagic-static:visible")).to_have_count(0)
    expect(page.locator(".corrmagic-numbers").first).to_contain_text(r_without(1))
    assert lab.errors == []
    lab.command("docmanager:save")
    shutil.copy(lab.folder / lab.name, lab.folder / "copy.ipynb")
    page = lab.open("copy.ipynb")
    expect(page.locator(PICTURES)).to_have_count(2)
    page.wait_for_timeout(3000)  # the widget manager gives up only after asking the kernel
    shown = page.locator(".jp-Notebook").inner_text()
    assert r_without(1) in shown
    assert "<b>$p" not in page.locator(".corrmagic-static").first.inner_html()
    assert not any(words in shown for words in ("model not found", "Error", "Loading widget"))


def test_a_click_after_a_dropped_row_and_the_copied_code(lab):
    page = lab.run(f"%%corr\n{PASTE}")
    dot = settled_dots(page, 14).nth(2)
    page.mouse.move(*centre_of(dot))
    expect(page.locator(".corrmagic-tooltip").first).to_contain_text("row 3 (<b>$p_3$</b>)")
    page.mouse.click(*centre_of(dot))
    expect(page.locator(".corrmagic-title")).to_contain_text("13 rows (1 dropped, 1 excluded)")
    expect(page.locator(".corrmagic-numbers .corrmagic-bold:not(.corrmagic-header)").first).to_have_text(
        r_without(1, 3)
    )
    page.get_by_role("button", name="Copy as code").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    code = page.evaluate("navigator.clipboard.readText()")
    assert "--exclude 3" in code
    page = lab.run(code)
    expect(page.locator(".corrmagic-numbers .corrmagic-bold:not(.corrmagic-header)").first).to_have_text(
        r_without(1, 3)
    )


def test_markup_stays_text_and_a_column_name_completes(lab):
    table = f"df = pd.DataFrame({{{MARKUP!r}: [1, 2, 4], 'unit price': [3, 1, 2]}})"
    page = lab.run(table, "%corr df", "%corr df --static", "")
    expect(page.locator(".corrmagic-title")).to_contain_text(MARKUP)
    expect(page.locator(".bqplot .axislabel").first).to_have_text(MARKUP[:60])
    expect(page.locator(".corrmagic-static:visible")).to_contain_text(MARKUP[:29])
    expect(page.locator(".corrmagic :is(img, mjx-container)")).to_have_count(0)
    assert page.evaluate("window.broken") is None
    editor = page.locator(".jp-CodeCell .cm-content").last
    editor.click()
    for typed, offer in (("%corr -d df un", "unit price"), (" --view=infl", "influence")):
        page.keyboard.type(typed, delay=30)
        page.keyboard.press("Tab")
        expect(page.locator(".jp-Completer-item:visible")).to_contain_text([offer])
        page.keyboard.press("Enter")
        expect(editor).to_contain_text(offer)
    expect(editor).to_have_text('%corr -d df "unit price" --view=influence')


def test_a_far_prediction_is_marked_and_stays_with_its_pair(lab):
    page = lab.run("df = pd.DataFrame({'a': [1, 2, 3, 4], 'b': [2, 4, 6, 9], 'c': [5, 1, 4, 2]})", "%corr df")
    expect(page.locator(PLOTS)).to_have_count(1)
    expect(page.locator(".corrmagic-title:visible").last).to_contain_text("b against a")
    page.get_by_role("button", name="More").click()
    page.get_by_label("predict at").fill("40")
    page.keyboard.press("Enter")
    expect(page.locator(".corrmagic-chart .corrmagic-legend")).to_contain_text("extrapolation")
    expect(page.locator(".bqplot .dot")).to_have_count(5)
    page.locator(".corrmagic-overview tr[data-id]").last.click()
    expect(page.get_by_role("textbox", name="predict at")).to_have_value("")


def test_from_the_overview_to_the_most_changed_query_and_an_item(lab):
    runs = "old = {q: list('abcd') for q in ('same', 'most', 'some')}\n"
    page = lab.run(runs + "new = dict(old, most=list('dxba'), some=list('abdc'))", "%rankcompare old new")
    rows = page.locator(".corrmagic-pickable tr[data-id]")
    expect(rows).to_have_count(3)
    expect(page.locator(".corrmagic-slopes")).to_have_count(0)
    rows.first.click()
    opened = page.locator(".corrmagic-opened")
    expect(opened).to_contain_text("Query most")
    dots = settled_dots(page, 5)
    opened.locator(".corrmagic-list-b .corrmagic-entry", has_text="d").hover()
    assert rings(opened, "pointed") == 1
    page.mouse.move(*centre_of(dots.nth(1)))
    expect(opened.locator(".corrmagic-entry.corrmagic-lit .corrmagic-item")).to_have_text(["a", "a"])
    page.get_by_role("button", name="All queries").click()
    page.get_by_placeholder("Search queries").fill("som")
    expect(rows).to_have_count(1)


def test_long_work_shows_progress_and_can_be_interrupted(lab):
    wide = "wide = pd.DataFrame(np.random.default_rng(0).normal(size=(60_000, 400)))"
    page = lab.run(wide, "")
    editor = page.locator(".jp-CodeCell .cm-content").last
    editor.click()
    page.keyboard.type("cm.matrix(wide).kendall")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".jp-OutputArea").last).to_contain_text("Kendall: ")
    lab.command("notebook:interrupt-kernel")
    expect(page.locator(".jp-OutputArea").last).to_contain_text("KeyboardInterrupt")
    expect(page.locator(".jp-OutputArea").last).to_have_text("KeyboardInterrupt: corrmagic was stopped.")
    page.wait_for_timeout(1000)  # a kernel drops the requests that arrive with an error
    assert lab.printed("print(cm.corr([1, 2, 3], [2, 4, 6]).fit.slope)") == "2.0"


def test_a_warnings_button_shows_the_corrected_answer_and_undo_the_first(lab):
    kind = np.arange(15) % 3
    x, y = X + 5 * kind, Y - 5 * kind
    page = lab.run(f"d = dict(x={x.tolist()}, y={y.tolist()}, kind=list('abc') * 5)\n%corr -d d x y")
    shown_r = page.locator(".corrmagic-numbers .corrmagic-bold:not(.corrmagic-header)").first
    inside = (values - (np.bincount(kind, values) / 5)[kind] for values in (x, y))
    page.get_by_role("button", name="Look within kind").click()
    expect(page.locator(".corrmagic-title")).to_contain_text("within kind")
    expect(shown_r).to_have_text(f"{stats.pearsonr(*inside)[0]:.3f}")
    page.get_by_role("button", name="Undo").click()
    expect(shown_r).to_have_text(f"{stats.pearsonr(x, y)[0]:.3f}".replace("-", "−"))


def test_a_screened_column_opens_as_a_pair_that_keeps_its_exclusions(lab):
    page = lab.run(f"d = dict(y={Y.tolist()}, x={X.tolist()}, row=range(15))\n%corr -d d y ~ *", throttle=4)
    listed = page.locator(".corrmagic-browser tr[data-id]", has_text=f"{stats.pearsonr(X, Y)[0]:.2f}")
    listed.click()
    expect(page.locator(".corrmagic-title:visible")).to_contain_text("y against x")
    page.mouse.click(*centre_of(settled_dots(page, 15).nth(3)))
    expect(page.locator(".corrmagic-opened")).to_contain_text(r_without(3))
    page.get_by_role("button", name="All columns").click()
    listed.click()
    expect(page.locator(".corrmagic-title:visible")).to_contain_text("14 rows (1 excluded)")
