"""From the leaderboard down to one query and back, on a slow machine."""

from playwright.sync_api import expect

# Query q's one right answer is first in `old`. In `new` it has fallen to place 1 + q % 7, and in query 777 to 12.
RUNS = """
old = {q: [f"d{place}" for place in range(1, 13)] for q in range(1000)}
def fallen(items, place): return [*items[1:place], items[0], *items[place:]]
new = {q: fallen(items, 12 if q == 777 else 1 + q % 7) for q, items in old.items()}
same, gold = dict(old), dict.fromkeys(old, "d1")
topics = {q: "<b>rare</b> words" if q == 500 else "plain" for q in old}
titles = {"d1": "The right answer"}
"""
OPTIONS = "--qrels gold --measure RR@10 -k 10 --topics topics --titles titles"


def test_every_query_can_be_reached_and_opens_in_view(lab):
    page = lab.run(RUNS, f"%rankcompare old new {OPTIONS}", throttle=4, size=(1250, 700))
    rows = page.locator(".corrmagic-browser:visible tr[data-id]")
    first_id = rows.first.locator("td").first
    expect(first_id).to_have_text("777")
    page.get_by_role("button", name="Query", exact=True).click()
    expect(first_id).to_have_text("0")
    page.get_by_role("button", name="Next").click()
    expect(first_id).to_have_text("100")
    search = page.get_by_placeholder("Search queries")
    search.fill("1")
    expect(first_id).to_have_text("1")
    search.fill("rare")
    expect(rows).to_have_count(1)
    expect(rows).to_contain_text("<b>rare</b> words")
    search.fill("777")
    expect(first_id).to_have_text("777")
    rows.first.click()
    opened = page.locator(".corrmagic-opened")
    expect(opened.locator(".corrmagic-title")).to_contain_text("Query 777")
    expect(opened.locator(".corrmagic-title")).to_be_in_viewport()
    expect(opened).to_contain_text("1.000 → 0.000")
    expect(opened.get_by_role("row", name="The right answer")).to_contain_text("1 → 12")
    page.get_by_role("button", name="All queries").click()
    expect(search).to_have_value("777")
    expect(opened).not_to_contain_text("Query 777")
    assert lab.errors == []


def test_a_click_in_the_leaderboard_opens_that_pair(lab):
    page = lab.run(RUNS, f"%rankcompare old same new {OPTIONS}", throttle=4)
    mean = sum(0 if query == 777 else 1 / (1 + query % 7) for query in range(1000)) / 1000
    standing = page.locator(".corrmagic-pickable tr[data-id]", has_text="new")
    expect(standing).to_contain_text(f"{mean:.3f}")
    standing.click()
    expect(page.locator(".corrmagic-title:visible")).to_contain_text("old → new")
    expect(page.locator(".corrmagic-opened").first).to_contain_text(f"1.000 → {mean:.3f}")
    page.get_by_role("button", name="All runs").click()
    expect(page.locator(".corrmagic-title:visible")).to_contain_text("old, same and new")
