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


# Of each query's exact 100, pq misses every third. hnsw ranks the last 8 past its top 100.
NEIGHBOURS = """
exact = np.arange(3000).reshape(20, 150)
pq = np.where(exact % 3 == 0, exact + 5000, exact)
hnsw = np.hstack([exact[:, :92], exact[:, 100:108], exact[:, 92:100], exact[:, 108:]])
"""
QUERIES = ".corrmagic-browser:visible tr[data-id]"


def set_top_k(page, k):
    page.get_by_label("top k").fill(str(k))
    page.keyboard.press("Enter")


def test_the_first_run_opens_too_and_a_query_lists_every_miss(lab):
    page = lab.run(NEIGHBOURS, "%rankcompare --truth exact pq, hnsw -k 100")
    page.locator(".corrmagic-pickable tr[data-id]", has_text="pq").click()
    expect(page.locator(".corrmagic-title:visible")).to_contain_text("pq → hnsw")
    page.locator(QUERIES).first.click()
    misses = page.locator(".corrmagic-changes")
    expect(misses).to_contain_text("pq misses 34 and hnsw misses 8")
    expect(misses.get_by_role("cell", name="missed (")).to_have_text([f"missed ({rank})" for rank in range(101, 109)])
    expect(misses.get_by_role("cell", name="missed", exact=True)).to_have_count(34)


def test_top_k_can_be_set_back_to_the_whole_lists(lab):
    page = lab.run(NEIGHBOURS + "exact, pq = exact[:, :100], pq[:, :100]", "%rankcompare --truth exact pq -k 100")
    for k, recall in ((50, "0.660"), (100, "0.660")):
        set_top_k(page, k)
        expect(page.locator(".corrmagic-verdict:visible")).to_contain_text(f"R@{k} of {recall}")


def test_why_a_query_lost_stays_under_top_k_and_keeps_titles_apart(lab):
    titles = (
        "titles = {f'd{n}': f'Acme UltraWidget headphones, {n * 64} GB, with a case and a cable' for n in range(1, 13)}"
    )
    swapped = "old, new, gold = {1: old[1]}, {1: new[6]}, {1: 'd7'}\n"
    page = lab.run(RUNS + swapped + titles, "%rankcompare old new --qrels gold --titles titles")
    why = page.locator(QUERIES).first.locator("td").last
    expect(why).to_contain_text("7 → 6")
    expect(why).to_contain_text("448")
    set_top_k(page, 3)
    expect(page.locator(".corrmagic-title:visible")).to_contain_text("top 3")
    expect(why).to_contain_text("7 → 6")


def test_cut_lists_say_their_length_and_where_an_item_rose_from(lab):
    page = lab.run("a = list(range(1, 1001)); b = [901, *a[:900], *a[901:]]", "%rankcompare a b -k 50")
    expect(page.locator(".corrmagic-title:visible")).to_contain_text("top 50 of 1,000 items each")
    expect(page.locator(".corrmagic-verdict:visible")).to_contain_text("901 moves from 901 to 1")
    expect(page.locator(".corrmagic-list-b .corrmagic-entry").first).to_contain_text("(was 901)")
    set_top_k(page, 20)
    expect(page.locator(".corrmagic-list-b .corrmagic-entry")).to_have_count(20)
    assert page.locator(".corrmagic-slope-body").evaluate("body => body.scrollHeight <= body.clientHeight")


def test_a_search_among_one_querys_items_is_gone_in_the_next(lab):
    page = lab.run(RUNS, f"%rankcompare old new {OPTIONS}")
    page.locator(QUERIES).first.click()
    page.get_by_role("button", name="All items").click()
    page.get_by_placeholder("Search items").fill("right")
    expect(page.locator(QUERIES)).to_have_count(1)
    page.get_by_role("button", name="All queries").click()
    expect(page.get_by_placeholder("Search queries")).to_be_visible()
    page.locator(QUERIES).nth(1).click()
    expect(page.get_by_placeholder("Search items")).to_have_value("")
    expect(page.locator(QUERIES)).to_have_count(10)


def test_the_unjudged_results_are_listed_in_the_page(lab):
    page = lab.run(RUNS + "gold = {q: {'d1': 1, 'd2': 0} for q in old}", f"%rankcompare old new {OPTIONS}")
    page.locator("summary:visible", has_text="Unjudged results to judge next").click()
    expect(page.locator("details[open]").get_by_role("row")).to_have_count(1 + 8)
