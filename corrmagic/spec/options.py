"""The one table of options. Flags, keywords, help, completion and Copy as code all come from it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from corrmagic.core.measures.table import measures_named
from corrmagic.core.models.table import MODELS
from corrmagic.spec.kinds import KINDS, Ability
from corrmagic.spec.option import Option, Source, ValueKind


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.number)


def _is_whole(value: Any) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def _is_yes_or_no(value: Any) -> bool:
    return isinstance(value, bool | np.bool_)


def _are_names(value: Any) -> bool:
    return isinstance(value, str) or (isinstance(value, list | tuple) and all(isinstance(v, str | int) for v in value))


def _is_a_count(value: Any) -> bool:
    return str(value).isdecimal() and int(value) > 0


def _is_a_window(value: Any) -> bool:
    if not (isinstance(value, list | tuple) and len(value) == 4 and all(map(_is_number, value))):
        return False
    return all(1e-12 * abs(low) < high - low < 1e300 for low, high in (value[:2], value[2:]))


def marks_in(value: Any) -> list[Any]:
    """What `missing` or `levels` names: one mark, a list of them, or several between commas."""
    if isinstance(value, str):
        return [mark.strip() for mark in value.split(",")]
    return list(value) if isinstance(value, list | tuple | set) else [value]


def _are_levels(value: Any) -> bool:
    names = list(map(str, marks_in(value)))
    return not isinstance(value, set) and all(names) and len(set(names)) == len(names) > 1


def grades_in(value: Any) -> dict[str, float]:
    """What `grades` gives, by the word in lower case. It is empty if any part is no word with a number."""
    pairs = value.items() if isinstance(value, Mapping) else (part.rsplit("=", 1) for part in str(value).split(","))
    try:
        return {str(word).strip(" \"'").casefold(): float(number) for word, number in pairs}
    except (TypeError, ValueError):
        return {}


VIEWS = {
    "values": "Values",
    "ranks": "Ranks",
    "residuals": "Residuals",
    "r2": "R² explained",
    "influence": "Influence",
    "time": "Over time",
    "lags": "By lag",
    "means": "Group means",
}
SAVED_FORMATS = (".html", ".png", ".svg", ".pdf", ".json", ".csv", ".md", ".tex")
_BOTH_MAGICS = ("corr", "rankcompare")

# fmt: off
_TABLE = (
    Option("data", ValueKind.TABLE, "TABLE", "a data frame or a file; names are then its columns first",
           Ability.ROWS | Ability.LISTS, works_on_summaries=True),

    # Columns of numbers.
    Option("by", ValueKind.GROUPS, "COLUMN", "give each group of rows or of queries its own numbers",
           Ability.GROUPS, works_on_summaries=True),
    Option("label", ValueKind.LABELS, "COLUMN", "name the points",
           Ability.ROWS),
    Option("levels", ValueKind.TEXT, "low,mid,high", "the order of the levels; of two, the last is the event",
           Ability.ROWS, needs=Source.LEVELS, accepts=_are_levels,
           expects="two or more different levels, such as low,medium,high"),
    Option("exclude", ValueKind.ROWS, "3,7", "leave out these rows, counted from 0",
           Ability.ROWS, default=()),
    Option("log", ValueKind.NAMES, "y,price", "use a log scale for x, y or xy, or for the columns of these names",
           Ability.LOGARITHMS, accepts=_are_names, expects="x, y, xy or names of columns", examples=("x", "y", "xy"),
           works_on_summaries=True),
    Option("reverse", ValueKind.NAMES, "A,B", "with --agree, turn the scale of these items round",
           Ability.RATINGS, accepts=_are_names, expects="names of columns"),
    Option("fit", ValueKind.TEXT, "|".join(MODELS), "the line or curve: by default a line, or logistic for yes or no",
           Ability.MODELS),
    Option("control", ValueKind.COVARIATES, "A,B", "hold these columns fixed: the partial correlation",
           Ability.CONTROLS),
    Option("within", ValueKind.SUBJECTS, "COLUMN", "relate the rows within its groups, as for repeated measures",
           Ability.FIXED_EFFECTS),
    Option("cluster", ValueKind.SUBJECTS, "COLUMN", "rows that share its value are not independent",
           Ability.ROBUST_INTERVALS),
    Option("weights", ValueKind.WEIGHTS, "COLUMN", "let each row or query count by its size",
           Ability.WEIGHTS),
    Option("counts", ValueKind.COUNTS, "COLUMN", "each row stands for so many cases; * reads a two-way table",
           Ability.ROWS),
    Option("time", ValueKind.TIMES, "COLUMN", "the rows are a series in this order",
           Ability.SERIES),
    Option("changes", ValueKind.NOTHING, "", "relate each row's change from the one before",
           Ability.SERIES, default=False,
           accepts=_is_yes_or_no, expects="True or False"),
    Option("lag", ValueKind.VALUE, "ROWS", "pair y with the x of so many rows earlier",
           Ability.ONE_PAIR, default=0,
           accepts=_is_whole, expects="a whole number of rows, such as 2"),
    Option("truth", ValueKind.OPERAND, "NAME", "score the operands against these true values, or this exact search",
           Ability.LEADERBOARD, magics=("corr",)),
    Option("agree", ValueKind.NOTHING, "", "ask whether measurements, raters or the items of a scale agree",
           magics=("corr",), default=False),
    Option("align", ValueKind.TEXT, "index|position", "how to pair Series whose indexes differ",
           Ability.ROWS, needs=Source.INDEXES),
    Option("confidence", ValueKind.VALUE, "0.95", "the level of the intervals",
           Ability.CONFIDENCE, default=0.95,
           accepts=lambda value: isinstance(value, float) and 0 < value < 1,
           expects="a share above 0 and below 1, such as 0.95", works_on_summaries=True),
    Option("intervals", ValueKind.TEXT, "auto|textbook|robust", "which intervals and p-values to give",
           Ability.ROBUST_INTERVALS, default="auto", works_on_summaries=True),
    Option("max_rows", ValueKind.VALUE, "5_000_000", "above this, an engine keeps its rows and sends summaries",
           Ability.ROWS, default=5_000_000, needs=Source.ENGINE,
           accepts=lambda value: _is_whole(value) and value >= 0,
           expects="a whole number such as 1_000_000"),

    # Ranked lists.
    Option("k", ValueKind.VALUE, "DEPTH", "compare only the top k",
           Ability.LISTS,
           accepts=lambda value: isinstance(value, int | np.integer) and bool(value > 0),
           expects="the depth to compare, a whole number from 1"),
    Option("penalty", ValueKind.VALUE, "0.5", "what an undecided pair costs in Kendall, from 0 to 1",
           Ability.LISTS, default=0.5,
           accepts=lambda value: _is_number(value) and 0 <= value <= 1,
           expects="a number from 0 to 1"),
    Option("persistence", ValueKind.VALUE, "0.9", "how deep rank-biased overlap looks, between 0 and 1",
           Ability.LISTS, default=0.9,
           accepts=lambda value: _is_number(value) and 0 < value < 1,
           expects="a number above 0 and below 1"),
    Option("qrels", ValueKind.TABLE, "TABLE", "relevance judgments",
           Ability.RUNS),
    Option("grades", ValueKind.TEXT, "Exact=3,Partial=1", "numbers for grades in words",
           Ability.RUNS, needs=Source.WORDED_GRADES, accepts=lambda value: bool(grades_in(value)),
           expects="a number for each word, such as Exact=3,Partial=1,Irrelevant=0"),
    Option("relevant", ValueKind.VALUE, "GRADE", "the lowest relevant grade; by default, any above 0",
           Ability.RUNS, accepts=lambda value: _is_number(value) and 0 < value < np.inf, expects="a grade above 0"),
    Option("documents", ValueKind.TABLE, "MAPPING", "count chunks as their documents, each at its first place",
           Ability.RUNS),
    Option("baseline", ValueKind.TEXT, "NAME", "compare each run of a leaderboard with this one only",
           Ability.LEADERBOARD),
    Option("measures", ValueKind.TEXT, "nDCG@10,AP", "nDCG, AP, RR, P, R, Success, Rprec, Bpref or Judged, with @k",
           Ability.RUNS, accepts=lambda value: bool(measures_named(value)),
           examples=("nDCG@10", "AP", "RR@10", "P@10", "R@100", "Success@1", "Judged@10")),
    Option("ties", ValueKind.TEXT, "average|trec", "average over the orders of equal scores, or take trec_eval's",
           Ability.RUNS, default="average"),
    Option("topics", ValueKind.TABLE, "TABLE", "the text of the queries: a file, a mapping or a Series",
           Ability.RUNS),
    Option("titles", ValueKind.TABLE, "TABLE", "the text of the items",
           Ability.TITLES),
    Option("lowest_first", ValueKind.NOTHING, "", "the scores are distances",
           Ability.LISTS, default=False, needs=Source.SCORES, accepts=_is_yes_or_no, expects="True or False"),
    Option("query", ValueKind.TEXT, "COLUMN", "a long table's column of query ids, or several: dataset,qid",
           Ability.RUNS, needs=Source.LONG_TABLE),
    Option("item", ValueKind.TEXT, "COLUMN", "a long table's column of item ids, or their path in a response",
           Ability.LISTS, needs=Source.ITEM_FIELD),
    Option("score", ValueKind.TEXT, "COLUMN", "a long table's column of scores, highest first",
           Ability.RUNS, needs=Source.ORDERING),
    Option("rank", ValueKind.TEXT, "COLUMN", "or its column of ranks, lowest first; in one table, several: a,b",
           Ability.RUNS, needs=Source.ORDERING),

    # Reading.
    Option("encoding", ValueKind.TEXT, "NAME", "a file's text encoding, such as cp932",
           Ability.FILES, needs=Source.TEXT_FILE, examples=("utf-8", "cp1252", "cp932", "utf-16")),
    Option("sheet", ValueKind.TEXT, "NAME", "the sheet of a workbook",
           Ability.FILES, needs=Source.WORKBOOK),
    Option("sep", ValueKind.TEXT, "MARK", 'what separates the cells, such as ";", tab or space',
           Ability.FILES, needs=Source.SEPARATED, examples=("tab", "space"),
           accepts=lambda value: isinstance(value, str) and bool(value) and not set(value) & set('"\r\n'),
           expects='a separator such as ";", tab or space'),
    Option("header", ValueKind.TEXT, "LINE", "the line that holds the names, counted from 1, or none",
           Ability.FILES, needs=Source.TEXT, examples=("none",),
           accepts=lambda value: value == "none" or _is_a_count(value), expects="a line number from 1, or none"),
    Option("table", ValueKind.TEXT, "NUMBER", "which of several tables in one file or sheet, counted from 1",
           Ability.FILES, needs=Source.TEXT, accepts=_is_a_count, expects="a number from 1"),
    Option("missing", ValueKind.TEXT, "-99,refused", "more marks for a missing value",
           Ability.FILES, needs=Source.MISSING_MARK,
           accepts=lambda value: all(isinstance(mark, str) or _is_number(mark) for mark in marks_in(value)),
           expects="numbers or words"),
    Option("keep_totals", ValueKind.NOTHING, "", "leave no row out as a total",
           Ability.FILES, default=False, needs=Source.TEXT, accepts=_is_yes_or_no, expects="True or False"),
    Option("decimal", ValueKind.TEXT, ".|,", "the decimal mark of a file or a paste",
           Ability.FILES, needs=Source.TEXT),
    Option("dates", ValueKind.TEXT, "dmy|mdy|ymd", "the order in dates such as 01/02/2024",
           Ability.FILES, needs=Source.TEXT_DATES),

    # Showing.
    Option("view", ValueKind.TEXT, "|".join(VIEWS), "which plot of a pair to show",
           Ability.ONE_PAIR, default="values", works_on_summaries=True),
    Option("predict", ValueKind.TEXT, "X", "mark the prediction at this x",
           Ability.ONE_PAIR, works_on_summaries=True),
    Option("zoom", ValueKind.VALUE, "X0,X1,Y0,Y1", "show only this part of the plot",
           Ability.ONE_PAIR, works_on_summaries=True,
           accepts=_is_a_window, expects="four numbers: the lowest and highest x, then the same for y"),
    Option("title", ValueKind.TEXT, "TEXT", "the title above the plot", magics=_BOTH_MAGICS),
    Option("var", ValueKind.TEXT, "NAME", "also store the result in this variable", magics=_BOTH_MAGICS),
    Option("save", ValueKind.TEXT, "FILE", "also write the result to a file, such as report.html", magics=_BOTH_MAGICS,
           accepts=lambda value: value.lower().endswith(SAVED_FORMATS),
           expects=f"a file's name that ends in one of {' '.join(SAVED_FORMATS)}"),
    Option("gate", ValueKind.VALUE, "0.01", "fail unless the first measure surely loses less than this",
           magics=("rankcompare",), accepts=lambda value: _is_number(value) and 0 <= value < 1,
           expects="a loss from 0 to below 1, such as 0.01"),
    Option("static", ValueKind.NOTHING, "", "a plain picture, without widgets", magics=_BOTH_MAGICS, default=False),
    Option("help", ValueKind.NOTHING, "", "show this text", magics=_BOTH_MAGICS, default=False),
)
# fmt: on

OPTIONS = {option.name: option for option in _TABLE}


def of_magic(magic: str) -> list[Option]:
    return [option for option in _TABLE if option.belongs_to(magic)]


def of_function(function: str) -> list[Option]:
    return [option for option in _TABLE if option.works_on(KINDS[function])]
