"""The order that words have of themselves: yes and no, the usual scales of surveys, and numbered levels.

Each function takes the levels in lower case. Where they have such an order, it gives a key for each to sort by.
"""

import re
from collections.abc import Sequence

SortKeys = Sequence[float] | Sequence[tuple[float, float]]

_ANSWERS = dict.fromkeys(["no", "n", "false", "f", "nein", "non", "いいえ"], 0)
_ANSWERS |= dict.fromkeys(["yes", "y", "true", "t", "ja", "oui", "sí", "はい"], 1)

# Of two levels, these say that nothing is the matter. So the other level is the event.
_BASELINES = {"normal", "healthy", "control", "placebo", "negative", "benign", "none", "-", "−"}

# Each scale from low to high. Words between the same two bars are one step.
_SCALES = (
    "never | almost never | rarely, seldom | occasionally | sometimes | often, frequently"
    " | very often, usually, most of the time | almost always | always",
    "never | yearly | monthly | weekly | daily",
    "none, absent | minimal, slight | mild | moderate, some | severe, marked | very severe, extreme, critical",
    "none, not at all | very little | a little, slightly | some, somewhat | moderately | quite a bit"
    " | a lot, very, very much | a great deal, extremely",
    "terrible | very poor, very bad | poor, bad | below average | fair, average, ok, okay, neutral, indifferent"
    " | above average | good | very good | excellent",
    "none | very low | low | medium, med, mid, middle, moderate, average, normal | high | very high",
    "small | medium | large",
    "too little, too few | about right | too much, too many",
)
_STEPS = [
    {word.replace(" ", ""): step for step, words in enumerate(s.split(" | ")) for word in words.split(", ")}
    for s in _SCALES
]

# Other scales put an adverb before one word or its opposite: "strongly disagree", "very useful", "not cancer".
_ADVERBS = {"not at all": -5, "not very": -1, "not so": -1, "not": -2, "non": -2, "no": -2, "slightly": 0.5}
_ADVERBS |= {"somewhat": 1, "partly": 1, "moderately": 1.5, "fairly": 1.5, "": 2, "quite": 2.5, "mostly": 2.5}
_ADVERBS |= {"very": 3, "strongly": 3, "highly": 3, "extremely": 4, "completely": 4, "totally": 4}
_WITH_ADVERB = re.compile(
    rf"(?:({'|'.join(filter(None, _ADVERBS))})(?:[ _.-]|(?=(?:dis|un)?(?:agree|satisfied|likely|important))))?(.*)",
    re.DOTALL,
)
_OPPOSITES = {"disagree": "agree", "dissatisfied": "satisfied", "unsatisfied": "satisfied", "unlikely": "likely"}
_OPPOSITES |= {"unimportant": "important", "unhappy": "happy", "disapprove": "approve", "oppose": "support"}
_OPPOSITES |= {"difficult": "easy", "negative": "positive"}
_MIDPOINT = re.compile(r"neutral|undecided|neither( .* n?or .*)?")

_NUMBER = r"[$€£]?(\d[\d,]*(?:\.\d+)?)"
_NUMBERED = re.compile(
    rf"(?P<below>[<≤] ?|under |less than )?(?P<above>[>≥] ?|over |more than )?{_NUMBER}"
    rf"(?P<span>\+| or more| or older| or less| or fewer| and over|(?: ?[-–] ?| to ){_NUMBER})?"
    r"(?: ?[-–=:.)(] ?(?P<label>[^\W\d].*?)\)?| ?(?P<unit>[^\W\d][^\d\s]*?|%)s?)?"
)
_MOST_NUMBERED = 30


def answer_of(word: str) -> int | None:
    """The number that a word in lower case stands for: 1 for a yes, 0 for a no, and otherwise None."""
    return _ANSWERS.get(word)


def are_answers(words: Sequence[str]) -> bool:
    return bool(words) and all(word in _ANSWERS for word in words)


def baseline_first(words: Sequence[str]) -> SortKeys | None:
    is_event = [word not in _BASELINES for word in words]
    return is_event if len(words) == 2 and sum(is_event) == 1 else None


def scale_of(words: Sequence[str]) -> SortKeys | None:
    if are_answers(words):
        return [_ANSWERS[word] for word in words]
    if len(set(words)) < max(len(words), 2):
        return None
    words = [word.replace("_", " ") for word in words]
    joined = [re.sub("[ .]", "", word) for word in words]  # as in VeryGood, or R's very.good
    for steps in _STEPS:
        if all(word in steps for word in joined):
            return [steps[word] for word in joined]
    return _by_adverbs(words) or _by_numbers(words)


def _by_adverbs(words: Sequence[str]) -> SortKeys | None:
    stems = []
    strengths: list[float] = []
    for word in words:
        parts = _WITH_ADVERB.fullmatch(word)
        if parts is None or _MIDPOINT.fullmatch(word):
            strengths.append(0)
            continue
        adverb, stem = parts[1] or "", parts[2]
        stems.append(_OPPOSITES.get(stem, stem))
        strengths.append(-_ADVERBS[adverb] if stem in _OPPOSITES else _ADVERBS[adverb])
    is_one_quality = len(set(stems)) == 1 and (len(stems) > 1 or stems[0] in _OPPOSITES.values())
    return strengths if is_one_quality else None


def _by_numbers(words: Sequence[str]) -> SortKeys | None:
    """The keys of levels such as 0, 1, 2, 3+, "18-24" or "5 - Very good". Bare numbers are no scale, even with a <5."""
    matches = list(filter(None, map(_NUMBERED.fullmatch, words))) if len(words) <= _MOST_NUMBERED else []
    if len(matches) < len(words) or len({match["unit"] for match in matches} - {None}) > 1:
        return None
    starts = [float(match[3].replace(",", "")) for match in matches]
    if all(match["label"] for match in matches):  # 1. White and 2. Black are numbered too, and have no order
        return scale_of([match["label"] for match in matches])
    spans_rise = all(float(match[5].replace(",", "")) > start for match, start in zip(matches, starts) if match[5])
    if not (spans_rise and any(match["span"] or match["label"] for match in matches)):
        return None
    return [(start, -1 if match["below"] else bool(match["above"])) for match, start in zip(matches, starts)]
