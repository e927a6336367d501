"""Fitting users' names into a given room, without making two of them look the same."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from os.path import commonprefix

_WORD_LOOKBACK = 8
_DIGITS = re.compile(r"\d+")
# A text is written by many small functions, none of which knows the names that the others use.
_names_in_text: ContextVar[dict[str, None] | None] = ContextVar("names in text", default=None)


def width_of(text: str) -> int:
    """Measure a text in terminal columns, where a Japanese character takes two."""
    if text.isascii():
        return len(text)
    from wcwidth import width

    return int(width(text))


def shorten(text: str, width: int = 60, among: Iterable[str] = ()) -> str:
    """Shorten one name, so that it can still be told from those that it is `among`."""
    return shorten_apart([text, *among], width)[0]


def shorten_apart(names: Iterable[str], width: int) -> list[str]:
    """Shorten names that are shown together. What they share is cut, and what tells them apart stays."""
    listed = list(names)
    together = _names_in_text.get()
    if together is not None:
        together.update(dict.fromkeys(listed))
    if all(width_of(name) <= width for name in listed):
        return listed
    labels = {}
    for name, forks in _forks([name for name in together or listed if width_of(name) > width]).items():
        telling = [(_word_start(name, fork), fork + 1) for fork in forks if fork > 2]  # any start stays
        labels[name] = _cut(name, telling or [_tail(name, width // 3)], width)
    _number_repeats(labels)
    return [labels.get(name, name) for name in listed]


def with_names_apart(write: Callable[[], str]) -> str:
    """Write a text in which all the names that are shortened are shortened as one set."""
    token = _names_in_text.set({})
    try:
        draft = write()  # it collects the names
        return write() if "…" in draft else draft
    finally:
        _names_in_text.reset(token)


def _tail(name: str, width: int) -> tuple[int, int]:
    """Give the stretch at a name's end. It stays with the start, since related names mostly differ at one of them."""
    start = max(len(name) - width, 0)
    while width_of(name[start:]) > width:
        start += 1
    return start, len(name)


def _forks(names: Sequence[str]) -> dict[str, list[int]]:
    """Find, for each name, the positions at which it parts from another one."""
    forks: dict[str, list[int]] = {name: [] for name in names}
    groups = [list(forks)]
    while groups:
        group = groups.pop()
        if len(group) < 2:
            continue
        fork = len(commonprefix(group))  # noqa: RUF071 (these are no paths)
        branches = defaultdict(list)
        for name in group:
            forks[name].append(fork)
            branches[name[fork : fork + 1]].append(name)
        groups.extend(branches.values())
    return forks


def _word_start(name: str, position: int) -> int:
    for start in range(position, max(position - _WORD_LOOKBACK, 0), -1):
        if not name[start - 1].isalnum():
            return start
    return max(position - 2, 0)


def _cut(name: str, stretches: list[tuple[int, int]], width: int) -> str:
    """Keep the stretches, and as much as fits of the name's start and of what follows each."""
    while stretches and width_of(_keeping(name, stretches, 1)) > width:
        stretches = stretches[1:]
    extra = bisect_right(range(1, width), width, key=lambda count: width_of(_keeping(name, stretches, count)))
    return _keeping(name, stretches, extra)


def _keeping(name: str, stretches: list[tuple[int, int]], extra: int) -> str:
    label = name[:extra]
    written = extra
    for start, end in stretches:
        if start > written:
            label += "…"
        label += name[max(start, written) : end + extra]
        written = max(written, end + extra)
    return label + "…" if written < len(name) else label


def _number_repeats(labels: dict[str, str]) -> None:
    """Number the labels that are still alike, as their names differ in more places than the room holds."""
    totals = Counter(labels.values())
    seen = Counter[str]()
    for name, label in labels.items():
        if totals[label] > 1:
            seen[label] += 1
            labels[name] = f"{label} ({seen[label]})"


def natural_key(name: str) -> str:
    """Give a key for sorting, by which q2 comes before q10."""
    return name.zfill(30) if name.isdecimal() else _DIGITS.sub(lambda digits: digits[0].zfill(30), name)
