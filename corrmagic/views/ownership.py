"""What each notebook cell has shown, so that running it again closes its old widgets."""

from collections import defaultdict
from typing import Any
from weakref import WeakKeyDictionary, ref


def _running_cell(shell: Any) -> str | None:
    metadata = getattr(shell, "parent_header", {}).get("metadata", {})
    cell_id: str | None = metadata.get("cellId") or metadata.get("colab", {}).get("cell_id")
    return cell_id


class WidgetsByCell:
    def __init__(self, shell: Any) -> None:
        self._shell = ref(shell)
        self._widgets: defaultdict[str, list[Any]] = defaultdict(list)
        self._current = _running_cell(shell)  # without the extension loaded, we first hear of a cell while it runs
        self.just_drawn: object = None  # by a magic, whose return value must not draw again
        shell.events.register("pre_run_cell", self._starting)

    def _starting(self, info: Any) -> None:
        self._current = getattr(info, "cell_id", None) or _running_cell(self._shell())
        self.just_drawn = None
        for widget in self._widgets.pop(self._current or "", []):
            widget.close()

    def own(self, widget: Any) -> None:
        if self._current:
            self._widgets[self._current].append(widget)


_BY_SHELL: WeakKeyDictionary[Any, WidgetsByCell] = WeakKeyDictionary()


def widgets_by_cell(shell: Any) -> WidgetsByCell:
    if shell not in _BY_SHELL:
        _BY_SHELL[shell] = WidgetsByCell(shell)
    return _BY_SHELL[shell]
