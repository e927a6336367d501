"""What each notebook cell has shown, so that running it again closes its old widgets."""

from collections import defaultdict
from typing import Any
from weakref import WeakKeyDictionary


class Cells:
    def __init__(self, shell: Any) -> None:
        self._widgets: defaultdict[str, list[Any]] = defaultdict(list)
        # Without the extension loaded, we may first hear of a cell while it runs.
        self._current: str | None = getattr(shell, "parent_header", {}).get("metadata", {}).get("cellId")
        self.just_drawn: object = None  # by a magic, whose return value must not draw again
        shell.events.register("pre_run_cell", self._starting)

    def _starting(self, info: Any) -> None:
        self._current, self.just_drawn = info.cell_id, None
        for widget in self._widgets.pop(info.cell_id, []):
            widget.close()

    def own(self, widget: Any) -> None:
        if self._current:
            self._widgets[self._current].append(widget)


_BY_SHELL: WeakKeyDictionary[Any, Cells] = WeakKeyDictionary()


def cells_of(shell: Any) -> Cells:
    if shell not in _BY_SHELL:
        _BY_SHELL[shell] = Cells(shell)
    return _BY_SHELL[shell]
