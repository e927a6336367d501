"""A whole table's grid and heat map, as a user points at them."""

from playwright.sync_api import expect

TABLE = """
rng = np.random.default_rng(0)
df = pd.DataFrame(rng.normal(size=(200, {columns})), columns=[f"c{{i}}" for i in range({columns})])
df["c5"] += 2 * df.c0
df["c2"] = np.exp(2 * df.c0 + df.c2 / 2)
"""
INK = """(canvas) => {
    const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((value, at) => at % 4 === 3 && value > 100).length;
}"""


def point_at(page, names, row, column):
    """Move the pointer to the middle of a cell, and return that place."""
    box = page.locator(".corrmagic-heatmap svg > image").bounding_box()
    x = box["x"] + box["width"] * (names.index(column) + 0.5) / len(names)
    y = box["y"] + box["height"] * (names.index(row) + 0.5) / len(names)
    page.mouse.move(x, y)
    return x, y


def test_a_grid_fits_a_laptop_opens_the_pair_under_the_pointer_and_applies_a_remedy(lab):
    page = lab.run(TABLE.format(columns=8), "%corr df", size=(1366, 700))
    verdict = page.locator(".corrmagic-live .corrmagic-verdict").first
    expect(verdict).to_contain_text("c5")
    verdict.evaluate("(verdict) => verdict.scrollIntoView()")
    grid = page.locator(".corrmagic-heatmap svg")
    expect(grid).to_be_in_viewport(ratio=0.99)
    expect(verdict).to_be_in_viewport()
    assert page.locator(".corrmagic-heatmap canvas").evaluate(INK) > 28 * 200
    names = page.locator(".corrmagic-diagonal").all_text_contents()
    assert names != sorted(names)
    place = point_at(page, names, "c7", "c2")
    expect(page.locator(".corrmagic-heatmap > .corrmagic-note")).to_contain_text("c7")
    assert page.locator(".corrmagic-twins").get_attribute("d").count("M") == 2
    page.mouse.click(*place)
    expect(page.locator(".corrmagic-title:visible").last).to_contain_text("c7 against c2")
    page.get_by_role("button", name="Try log c2").click()
    expect(verdict).to_contain_text("move together")
    expect(page.get_by_role("button", name="Misleading")).to_have_count(0)
    page.locator(".corrmagic-overview").get_by_role("button", name="Undo").click()
    expect(page.get_by_role("button", name="Try log c2")).to_be_visible()


def test_a_wide_table_shows_the_plot_under_the_pointer(lab):
    page = lab.run(TABLE.format(columns=20), "%corr df")
    labels = page.locator(".corrmagic-heatmap svg > text[x='-5']")
    expect(labels).to_have_count(20)
    expect(page.locator(".corrmagic-heatmap svg")).to_be_visible()
    point_at(page, labels.all_text_contents(), "c5", "c0")
    popup = page.locator(".corrmagic-heatmap .corrmagic-tooltip")
    expect(popup).to_contain_text("c5 ~ c0")
    assert popup.locator("canvas").evaluate(INK) > 2000
    page.mouse.move(0, 0)
    expect(popup).to_be_hidden()


def test_the_small_plots_of_a_screen_keep_their_r_beside_long_names(lab):
    table = TABLE.format(columns=6) + "df = df.add_prefix('customer_satisfaction_with_the_delivery_')"
    page = lab.run(table, "%corr -d df customer_satisfaction_with_the_delivery_c5 ~ *", size=(700, 1100))
    chart = page.locator(".corrmagic-small-plots .corrmagic-chart").first
    label = chart.locator("text", has_text="(r 0.")
    expect(label).to_contain_text("c0")
    expect(label).to_be_visible()
    outer, inner = chart.bounding_box(), label.bounding_box()
    assert outer["x"] <= inner["x"] <= outer["x"] + outer["width"] - inner["width"]
