"""An overview, whose place is taken by whatever the user opens from it."""

from dataclasses import dataclass, replace
from typing import Any

from corrmagic.views.live.dashboard import Dashboard
from corrmagic.views.live.parts import BackButton, box
from corrmagic.views.report import Report


@dataclass(frozen=True)
class OverviewView:
    plot: str = ""  # by its name; the leading one without
    opened: Any = None  # a query's id, or a pair of runs
    last_opened: Any = None


class OverviewDashboard(Dashboard):
    """A dashboard that shows either its overview or one opened part, which would not fit in the window below it."""

    def __init__(self, result: Any, way_back: str) -> None:
        super().__init__(result, OverviewView())
        self._back = BackButton(layout=self._plain)
        self._back.store.content = {"label": way_back}
        self._back.on("back", lambda _: self._change_view(opened=None))
        self._way_back = box("controls", self._back)
        self._stage = box("opened")
        self.owned_widgets += [self._way_back]
        self.children = [self._stage]

    @property
    def pair(self) -> Any:
        """This is the dashboard of the opened pair or query."""
        return None if self._view.opened is None else self._opened

    def _draw_overview(self, report: Report) -> list[Any]:
        """Draw the overview, and return the widgets under the heading."""
        raise NotImplementedError

    def _draw_opened(self, key: Any) -> None:
        raise NotImplementedError

    def _open(self, key: Any) -> None:
        self._change_view(opened=key, last_opened=key)

    def _draw(self, report: Report) -> None:
        if self._view.opened is None:
            self._stage.children = [self._heading, *self._draw_overview(report), self._actions]
        else:
            self._draw_opened(self._view.opened)
            self._stage.children = [self._way_back, self._opened]

    def _publish(self) -> None:
        self.on_screen = replace(self._report, opened=self.pair.on_screen if self.pair else None)
