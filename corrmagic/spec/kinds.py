"""The kinds of request, and what each can do. Keywords, refusals, help and completion follow from this table."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Flag, auto


class Ability(Flag):
    """What a kind of request must be able to do for an option to work on it."""

    NONE = 0
    FILES = auto()
    ROWS = auto()  # its rows come through a Sample
    GROUPS = auto()
    LOGARITHMS = auto()
    SERIES = auto()
    WEIGHTS = auto()
    CONTROLS = auto()
    FIXED_EFFECTS = auto()
    MODELS = auto()
    ONE_PAIR = auto()
    RATINGS = auto()
    CONFIDENCE = auto()
    ROBUST_INTERVALS = auto()
    LISTS = auto()
    TITLES = auto()
    RUNS = auto()
    LEADERBOARD = auto()


@dataclass(frozen=True)
class RequestKind:
    function: str
    magic: str
    in_words: str  # completes "… cannot be used with"
    abilities: Ability
    operands: tuple[str, ...] = ()  # the function's positional parameters, for Copy as code
    response: int | None = None  # the place of y among its columns
    instead: Mapping[Ability, str] = field(default_factory=dict)  # for what it cannot do, the way out

    def way_out(self, lacking: Ability) -> str:
        if lacking is Ability.RATINGS:
            return "it is for the items of a scale, with --agree"
        return next((advice for abilities, advice in self.instead.items() if lacking in abilities), "")


_TABLE = Ability.FILES | Ability.ROWS | Ability.GROUPS
_RELATION = _TABLE | Ability.LOGARITHMS | Ability.SERIES | Ability.WEIGHTS | Ability.FIXED_EFFECTS
_RELATION |= Ability.CONFIDENCE | Ability.ROBUST_INTERVALS
_PAIRS = _RELATION | Ability.CONTROLS
_RUNS = Ability.FILES | Ability.GROUPS | Ability.CONFIDENCE | Ability.LISTS | Ability.TITLES | Ability.RUNS
_RUNS |= Ability.WEIGHTS
_ONE_PAIR = Ability.MODELS | Ability.ONE_PAIR
_NAME_A_PAIR = {_ONE_PAIR: "name one pair, as in y ~ x"}
_AS_THEY_ARE = {_PAIRS | _ONE_PAIR: "it compares the values as they are. To relate them, write y ~ x"}
_BY_QUERY = {_RUNS | Ability.LEADERBOARD: "it needs runs of many queries"}

# fmt: off
_KINDS = (
    RequestKind("corr", "corr", "one pair", _PAIRS | _ONE_PAIR, ("x", "y"), response=1),
    RequestKind("matrix", "corr", "every pair at once", _PAIRS, ("data", "columns"), instead=_NAME_A_PAIR),
    RequestKind("screen", "corr", "one column against others", _PAIRS, ("y", "data", "columns"), 0, _NAME_A_PAIR),
    RequestKind("regress", "corr", "several predictors", _RELATION | Ability.MODELS, ("y", "x"), 0,
                {Ability.CONTROLS: "add them to the predictors",
                 Ability.ONE_PAIR: "name one pair, as in y ~ x, or call the result's predict()"}),
    RequestKind("agree", "corr", "--agree", _TABLE | Ability.LOGARITHMS | Ability.RATINGS | Ability.CONFIDENCE,
                ("a", "b"), 1, _AS_THEY_ARE),
    RequestKind("score", "corr", "--truth", _TABLE | Ability.WEIGHTS | Ability.CONFIDENCE, ("truth", "predicted"), 1,
                _AS_THEY_ARE),
    RequestKind("rankcompare", "rankcompare", "single lists", Ability.LISTS | Ability.TITLES, ("a", "b"),
                instead=_BY_QUERY),
    RequestKind("rankmatrix", "rankcompare", "three or more single lists", Ability.LISTS, ("rankings",),
                instead={Ability.TITLES: "compare two of them"} | _BY_QUERY),
    RequestKind("compare_runs", "rankcompare", "two runs", _RUNS, ("a", "b")),
    RequestKind("leaderboard", "rankcompare", "a leaderboard", _RUNS | Ability.LEADERBOARD, ("runs",)),
)
# fmt: on

KINDS = {kind.function: kind for kind in _KINDS}
