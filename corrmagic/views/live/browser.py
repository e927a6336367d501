"""A listing in a dashboard: a search field, a tab for each subset, and a table that sorts and turns its pages."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import ipywidgets as widgets

from corrmagic.views.listing import Listing, Selection
from corrmagic.views.live.parts import ClickableTable, box, tabs

_PAGE = 100


class Browser(widgets.Box):
    def __init__(self, things: str, on_pick: Callable[[int], None] | None = None) -> None:
        """`things` names the rows, in the plural. Without a name they are not searched."""
        self._listing: Listing | None = None
        self._selection = Selection()
        self._page = 0
        self.table = ClickableTable()
        self.table.on("sort", self._sort)
        self.table.on("turn", self._turn)
        if on_pick:
            self.table.on("pick", on_pick)
        self._search = widgets.Text(placeholder=f"Search {things}", _dom_classes=["corrmagic-search"])
        self._search.observe(lambda change: self._select(search=change["new"]), "value")
        self._subsets = tabs()
        self._subsets.observe(lambda change: self._select(subset=change["new"] or "All"), "value")
        filters = box("controls", self._search, self._subsets)
        self.owned_widgets = [filters]
        super().__init__([filters, self.table] if things else [self.table], _dom_classes=["corrmagic-browser"])

    def show(self, listing: Listing) -> None:
        self._listing = listing
        names = ["All", *listing.subsets] if listing.subsets else []
        if list(self._subsets.options) != names:
            self._subsets.options = names
            self._subsets.value = "All" if names else None
        self._draw()

    def reset(self) -> None:
        self._search.value = ""
        self._subsets.value = "All" if self._subsets.options else None
        self._select(sorted_by=None, descending=False)

    def _select(self, **changes: Any) -> None:
        self._selection = replace(self._selection, **changes)
        self._page = 0
        self._draw()

    def _sort(self, header: str) -> None:
        is_again = header == self._selection.sorted_by
        self._select(sorted_by=header, descending=is_again and not self._selection.descending)

    def _turn(self, pages: int) -> None:
        self._page += pages
        self._draw()

    def _draw(self) -> None:
        if self._listing is None:
            return
        rows = self._listing.rows(self._selection)
        self._page = max(min(self._page, (len(rows) - 1) // _PAGE), 0)
        start = self._page * _PAGE
        shown = rows[start : start + _PAGE]
        has_more = start + _PAGE < len(rows)
        span = (
            f"{start + 1:,} to {start + len(shown):,} of {len(rows):,}"
            if len(rows) > _PAGE
            else f"{len(rows):,} in all"
        )
        browsing = {
            "sortedBy": self._selection.sorted_by,
            "descending": self._selection.descending,
            "hasPrevious": start > 0,
            "hasNext": has_more,
        }
        self.table.show(self._listing.table(shown), span if len(rows) else "Nothing matches.", browsing)
