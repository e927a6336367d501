"""The levels of a column: which of its values are one, which are missing, and their order.

Every kind of request, every check and every engine gets a column's levels from `levels_of`.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from corrmagic import wording
from corrmagic.finding import Finding
from corrmagic.inputs.columns import scales
from corrmagic.inputs.text.numbers import is_missing
from corrmagic.spec.language import spell
from corrmagic.spec.option import Source, log_sources

_THREE_LETTERS = re.compile(r"[^\W\d_]{3}")
_LONGEST_CODE = 6
_ALSO_ANSWERS = ("none", "nil", "なし", "不明")  # marks for missing that can be a grade of pain too
_REGIONS = ("EMEA", "APAC", "LATAM")
_MOST_STEPS = 12


@dataclass(frozen=True)
class Levels:
    names: tuple[Any, ...]  # in their order
    codes: tuple[int, ...]  # for each spelling, the index of its level, or −1 if it marks a missing value
    is_ordered: bool = False  # whether the order means something
    is_order_guessed: bool = False  # whether it comes from neither the user nor yes and no
    notes: tuple[Finding, ...] = ()
    is_asked: bool = False  # whether the option `levels` gave the order

    @property
    def has_answers(self) -> bool:
        """Whether a yes and a no are among the levels."""
        return {0, 1} <= {scales.answer_of(str(name).casefold()) for name in self.names}


def level_text(level: Any) -> str:
    """A level as text. A gap turns a column of codes into floats, and code 3 is still 3."""
    return str(int(level) if isinstance(level, float) and level.is_integer() else level)


def sort_key(level: Any) -> tuple[str, Any]:
    """A key by which values of different types can be sorted together."""
    return type(level).__name__.replace("int", "float"), level


def levels_of(
    column: str,
    spellings: Sequence[Any],
    sizes: Sequence[int],
    *,
    declared: Sequence[Any] = (),
    asked: Sequence[Any] = (),
    has_marks: bool = False,
) -> Levels:
    """The levels of a column, from its different values and how many rows have each.

    `declared` is the order of an unordered category, and `asked` is the option `levels`. A column of a text file or a
    sheet `has_marks` for missing values.
    """
    texts = [" ".join(unicodedata.normalize("NFKC", level_text(one)).split()) for one in spellings]
    gaps = _marks_among(texts) if has_marks else set()
    # The commonest spelling comes first, and so names its level.
    by_size = sorted(range(len(texts)), key=lambda index: (-sizes[index], texts[index]))
    groups = _same_levels(texts, [index for index in by_size if texts[index] not in gaps])
    groups.sort(key=lambda group: sort_key(spellings[group[0]]))
    names = [spellings[group[0]] for group in groups]
    words = [_word(texts[group[0]]) for group in groups]
    notes = tuple(_about_spellings(column, [[texts[index] for index in group] for group in groups]))

    def codes(positions: Sequence[int]) -> tuple[int, ...]:
        code_of = {index: position for group, position in zip(groups, positions) for index in group}
        return tuple(code_of.get(index, -1) for index in range(len(texts)))

    if positions := _positions_in(asked, groups, texts):
        log_sources(Source.LEVELS)
        numbers = {position: name for position, name in zip(positions, names) if not isinstance(name, str)}
        names = [numbers.get(position, name) for position, name in enumerate(asked)]
        return Levels(tuple(names), codes(positions), is_ordered=True, notes=notes, is_asked=True)

    scale = scales.scale_of(words)
    is_declared = list(declared) != sorted(declared, key=sort_key)  # pandas sorts those that nobody declared
    keys: Sequence[Any] = scales.baseline_first(words) or scale or range(len(names))
    keys = list(map(list(declared).index, names)) if is_declared else keys
    order = sorted(range(len(names)), key=keys.__getitem__)
    return Levels(
        tuple(names[index] for index in order),
        codes(sorted(range(len(order)), key=order.__getitem__)),
        is_ordered=scale is not None and (not is_declared or order == sorted(order, key=scale.__getitem__)),
        is_order_guessed=not (is_declared or scales.are_answers(words)),
        notes=notes if scale else (*notes, *_nearly_a_scale(words, [texts[group[0]] for group in groups])),
    )


def _word(text: str) -> str:
    return text.casefold().removesuffix(".")


def _marks_among(texts: Sequence[str]) -> set[str]:
    """The marks for a missing value, but for those that look like one of the other levels."""
    marks = {text for text in texts if not text[-1:].isdigit() and is_missing(text)}
    others = set(texts) - marks
    if not marks or scales.are_answers(list(map(_word, others))):
        return marks
    # NA among EU and AS is North America, and Na among Ca and Mg is sodium.
    cases = {(text[0].isupper(), text[1].isupper()) for text in others if len(text) == 2 and text.isalpha()}
    cases |= {(True, True)} if others.intersection(_REGIONS) else set()
    if scales.scale_of(list(map(_word, others))) or 2 * sum(map(str.istitle, others)) > len(others) + len(cases):
        cases.discard((True, True))

    def is_a_level(mark: str) -> bool:
        is_a_code = len(mark) == 2 and mark.isalpha() and (mark[0].isupper(), mark[1].isupper()) in cases
        is_a_sign = set(mark) <= set("+-−") and bool(mark) and "+" in texts
        return is_a_code or is_a_sign or mark.casefold() in _ALSO_ANSWERS

    return {mark for mark in marks if not is_a_level(mark)}


def _same_levels(texts: Sequence[str], indexes: Sequence[int]) -> list[list[int]]:
    """The indexes of the spellings, in a list for each level."""
    answers = [scales.answer_of(_word(texts[index])) for index in indexes]
    others = {_word(texts[index]) for index, answer in zip(indexes, answers) if answer is None}
    letters = {_word(texts[index]) for index in indexes if len(texts[index]) == 1} - others
    are_three_letters = len(letters) == 3 == len(indexes) - len(others)  # as T, F and N for neither
    has_answers = {0, 1} <= set(answers) and len(others) <= 2 and not are_three_letters  # N may also be north
    by_word: dict[str | int, list[int]] = defaultdict(list)
    for index, answer in zip(indexes, answers):
        by_word[answer if has_answers and answer is not None else _word(texts[index])].append(index)
    groups: list[list[int]] = []
    for word, group in by_word.items():
        if len(group) == 1 or isinstance(word, int) or not any(_is_a_code(texts[index]) for index in group):
            groups.append(group)
        else:
            spelt = dict.fromkeys(texts[index] for index in group)
            groups += [[index for index in group if texts[index] == text] for text in spelt]
    return groups


def _is_a_code(text: str) -> bool:
    """Whether the text's case may carry a meaning, as in the genotypes Aa and AaBb."""
    has_inner_capitals = text not in (text.lower(), text.upper(), text.title(), text.capitalize())
    return not _THREE_LETTERS.search(text) or (has_inner_capitals and len(text) <= _LONGEST_CODE)


def _positions_in(asked: Sequence[Any], groups: Sequence[Sequence[int]], texts: Sequence[str]) -> list[int]:
    """Each level's position among those that were asked for. It is empty unless they all have one."""
    listed = [unicodedata.normalize("NFKC", level_text(one)) for one in asked]
    position_of = {_word(text): index for index, text in enumerate(listed)} | {t: p for p, t in enumerate(listed)}
    positions = []
    for group in groups if asked else ():
        known = [key for index in group for key in (texts[index], _word(texts[index])) if key in position_of]
        if not known:
            return []
        positions.append(position_of[known[0]])
    return positions


def _about_spellings(column: str, groups: Sequence[Sequence[str]]) -> Iterator[Finding]:
    joined = [list(spelt) for spelt in map(dict.fromkeys, groups) if len(spelt) > 1]
    if joined:
        pairs = [f"{wording.quoted(spelt[1])} as {wording.quoted(spelt[0])}" for spelt in joined]
        message = f"In {column}, spellings were joined: {wording.listing(pairs, 3, width=100)}."
        yield Finding("read-as", "note", message, is_prominent=True)
    first_spelling: dict[str, str] = {}
    for text, *_ in groups:
        if (first := first_spelling.setdefault(text.casefold(), text)) != text:
            message = f"In {column}, {wording.quoted(first)} and {wording.quoted(text)} count as different levels."
            yield Finding("read-as", "note", f"{message} If they are one, spell them alike.", is_prominent=True)
            return


def _nearly_a_scale(words: Sequence[str], texts: Sequence[str]) -> Iterator[Finding]:
    for index in range(len(words)) if 3 < len(words) <= _MOST_STEPS else ():
        if scales.scale_of([*words[:index], *words[index + 1 :]]):
            message = (
                f"{wording.quoted(texts[index])} has no place on its scale, so those levels have no order. "
                f"Leave it out with {spell('missing', texts[index])}, or place it with {spell('levels')}."
            )
            yield Finding("read-as", "note", message, is_prominent=True)
            return
