"""Fitting users' names into a given room, without making two of them look the same."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from os.path import commonprefix

_WORD_LOOKBACK = 8


_DIGITS = re.compile(r"\d+")


def width_of(text: str) -> int:
    """In terminal columns, where a Japanese character takes two."""
    if text.isascii():
        return len(text)
    from wcwidth import width

    return int(width(text))


def shorten(text: str, width: int = 60) -> str:
    """One name on its own. Both ends stay, since related names mostly differ at one of them."""
    if width_of(text) <= width:
        return text
    tail = width // 3
    while width_of(text[len(text) - tail :]) > width // 3:
        tail -= 1
    return _cut(text, [(len(text) - tail, len(text))], width)


def shorten_apart(names: Iterable[str], width: int) -> list[str]:
    """Names that are shown together. What they share is cut, and what tells them apart stays."""
    listed = list(names)
    if all(width_of(name) <= width for name in listed):
        return listed
    labels = {}
    for name, forks in _forks(listed).items():
        telling = [(_word_start(name, fork), fork + 1) for fork in forks if fork > 2]  # any start stays
        labels[name] = _cut(name, telling, width) if telling else shorten(name, width)
    _number_repeats(labels)
    return [labels[name] for name in listed]


def _forks(names: Sequence[str]) -> dict[str, list[int]]:
    """For each name, the positions at which it parts from another one."""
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
    """Keeps the stretches, and as much as fits of the name's start and of what follows each."""
    if width_of(name) <= width:
        return name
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
    """The last resort, where names differ in more places than the room holds."""
    totals = Counter(labels.values())
    seen = Counter[str]()
    for name, label in labels.items():
        if totals[label] > 1:
            seen[label] += 1
            labels[name] = f"{label} ({seen[label]})"


def natural_key(name: str) -> str:
    """For sorting, so that q2 comes before q10."""
    return name.zfill(30) if name.isdecimal() else _DIGITS.sub(lambda digits: digits[0].zfill(30), name)
