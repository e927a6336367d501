"""What the browser tests look for on a page."""

from playwright.sync_api import expect

LIVE = ".corrmagic-live"
PLOTS = ".bqplot .svg-figure:visible"
PICTURES = "img[src^='data:image/png']:visible"
DECIDED = "u, v = [1, 2, 3, 4, 5, 6, 7, 8, 9, 30], [5, 3, 6, 2, 5, 4, 6, 3, 4, 40]\n"  # by one row


def settled_dots(page, count):
    """bqplot lays a figure out again shortly after it scrolls into view."""
    dots = page.locator(".bqplot .dot")
    expect(dots).to_have_count(count)
    page.locator(PLOTS).last.scroll_into_view_if_needed()
    page.wait_for_timeout(1200)
    return dots


def centre_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, *places):
    page.mouse.move(*places[0])
    page.mouse.down()
    for place in places[1:]:
        page.mouse.move(*place, steps=4)
    page.mouse.up()


def rings(page, kind):
    """How many points have a ring, for being "chosen" or "pointed" at."""
    return page.locator(f".corrmagic-area > .corrmagic-{kind}").first.get_attribute("d").count("M")
