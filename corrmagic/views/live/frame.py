"""A dashboard beside its static copy: only one of them shows, and the copy follows the dashboard."""

import asyncio
from typing import Any

import ipywidgets as widgets

from corrmagic.views.assets import asset
from corrmagic.views.live.dashboard import ClosingBox, Dashboard
from corrmagic.views.live.lifetime import on_stage
from corrmagic.views.live.parts import PART, Part, box
from corrmagic.views.static import StaticCopy

_SAVE_AFTER_SECONDS = 0.5


class Guard(Part):
    """In the page, it decides whether the dashboard may be seen, and says when it is dead or no longer saved."""

    _esm = asset("guard.js")

    def __init__(self) -> None:
        super().__init__()
        self.on("ping", lambda _: self.store.send({"pong": True}))


def on_its_own(dashboard: Dashboard) -> Dashboard:
    """Without a static copy to fall back on, the guard only tells when the kernel is gone."""
    dashboard.children = [Guard(), *dashboard.children]
    return dashboard


class Frame(ClosingBox):
    def __init__(self, dashboard: Dashboard, copy: StaticCopy, *, can_be_saved: bool) -> None:
        """`can_be_saved` is false on a page such as Voilà's, where it does not matter if the copy falls behind."""
        self._can_be_saved = can_be_saved
        self._dashboard = dashboard
        self._first_analysis = dashboard.analysis
        self._copy = copy
        self._guard = Guard()
        self._pending_save: asyncio.TimerHandle | None = None
        # Hidden unless the guard runs, so an export or a broken page never shows dead controls. It keeps its
        # width, which bqplot needs in order to draw.
        hidden = widgets.Layout(visibility="hidden", height="0", overflow="hidden")
        self._stage = box("stage", self._guard, dashboard, layout=hidden)
        self._brief_the_guard()
        super().__init__([self._stage], _dom_classes=["corrmagic-frame"])
        dashboard.observe(self._save_soon, "on_screen")

    def close(self) -> None:
        """IPython keeps every cell's result, so one whose dashboard has gone should hold little."""
        if getattr(self, "comm", None) is not None:
            self._first_analysis.forget()
        super().close()

    def _brief_the_guard(self) -> None:
        parts = sum(PART in getattr(widget, "_dom_classes", ()) for widget in on_stage(self._dashboard))
        revision = self._copy.revision if self._can_be_saved else None
        self._guard.store.content = {"key": self._copy.key, "revision": revision, "parts": parts}

    def _save_soon(self, _: Any) -> None:
        """Drawing the picture takes longer than a click, so a burst of clicks draws it once."""
        if self._pending_save:
            self._pending_save.cancel()
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:  # a shell without an event loop
            self._save()
        else:
            self._pending_save = loop.call_later(_SAVE_AFTER_SECONDS, self._save)

    def _save(self) -> None:
        if self.comm is not None:
            self._copy.update(self._dashboard.on_screen)
            self._brief_the_guard()
