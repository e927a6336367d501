"""The one table of options. Flags, keywords, help, completion and Copy as code all come from it."""

from typing import Any

import numpy as np

from corrmagic.core.measures.table import measures_named
from corrmagic.core.models.table import MODELS
from corrmagic.spec.option import Option, Source, Takes


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.number)


def _is_whole(value: Any) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def _is_yes_or_no(value: Any) -> bool:
    return isinstance(value, bool | np.bool_)


def _is_a_count(value: Any) -> bool:
    return str(value).isdecimal() and int(value) > 0


def _is_a_window(value: Any) -> bool:
    if not (isinstance(value, list | tuple) and len(value) == 4 and all(map(_is_number, value))):
        return False
    return all(1e-12 * abs(low) < high - low < 1e300 for low, high in (value[:2], value[2:]))


def marks_in(value: Any) -> list[Any]:
    """What `missing` names: one mark, a list of them, or several between commas."""
    if isinstance(value, str):
        return [mark.strip() for mark in value.split(",")]
    return list(value) if isinstance(value, list | tuple | set) else [value]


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
_ON_TABLES = ("corr", "matrix", "screen", "regress", "score", "agree")
_ON_ROWS = ("corr", "regress", "score", "agree")
_ON_RUNS = ("compare_runs", "leaderboard")
_ON_LISTS = ("rankcompare", "rankmatrix", *_ON_RUNS)
_ON_FILES = (*_ON_TABLES, *_ON_RUNS)
_BOTH_MAGICS = ("corr", "rankcompare")
_NAME_A_PAIR = dict.fromkeys(("matrix", "screen"), "name one pair, as in y ~ x")

# fmt: off
_TABLE = (
    Option("data", Takes.TABLE, "TABLE", "a data frame or a file; names are then its columns first",
           _ON_ROWS, magics=_BOTH_MAGICS),

    # Columns of numbers.
    Option("by", Takes.GROUPS, "COLUMN", "give each group of rows, or each segment of queries, its own numbers",
           ("corr", "score", "agree", *_ON_RUNS),
           instead=_NAME_A_PAIR | {"regress": "add it to the predictors, or filter the table to one group"}),
    Option("label", Takes.LABELS, "COLUMN", "name the points",
           _ON_ROWS, instead=_NAME_A_PAIR),
    Option("exclude", Takes.ROWS, "3,7", "leave out these rows, counted from 0",
           _ON_ROWS, default=(), instead=_NAME_A_PAIR),
    Option("log", Takes.TEXT, "x|y|xy", "use a log scale",
           ("corr", "agree"), accepts=lambda value: value in ("", "x", "y", "xy", "yx"),
           instead=_NAME_A_PAIR | {"regress": "for a logarithm, write np.log10(name)"}),
    Option("fit", Takes.TEXT, "|".join(MODELS), "the line or curve to fit",
           ("corr",), default="line", instead=_NAME_A_PAIR),
    Option("control", Takes.COVARIATES, "A,B", "hold these columns fixed: the partial correlation",
           ("corr", "matrix", "screen"), instead={"regress": "add them to the predictors"}),
    Option("within", Takes.SUBJECTS, "COLUMN", "relate the rows within each of its groups, as for repeated measures",
           ("corr", "matrix", "screen"), instead={"regress": "add it to the predictors, as C(name)"}),
    Option("weights", Takes.WEIGHTS, "COLUMN", "let each row count by its size",
           ("corr",), instead=_NAME_A_PAIR),
    Option("time", Takes.TIMES, "COLUMN", "the rows are a series in this order",
           ("corr", "regress"), instead=_NAME_A_PAIR),
    Option("changes", Takes.NOTHING, "", "relate each row's change from the one before",
           ("corr", "regress"), default=False, instead=_NAME_A_PAIR,
           accepts=_is_yes_or_no, expects="True or False"),
    Option("lag", Takes.VALUE, "ROWS", "pair y with the x of so many rows earlier",
           ("corr",), default=0, instead=_NAME_A_PAIR,
           accepts=_is_whole, expects="a whole number of rows, such as 2"),
    Option("truth", Takes.OPERAND, "NAME", "score the operands against these true values, or this exact search",
           ("leaderboard",), magics=("corr",)),
    Option("agree", Takes.NOTHING, "", "ask whether two measurements of the same thing agree",
           magics=("corr",), default=False),
    Option("align", Takes.TEXT, "index|position", "how to pair Series whose indexes differ",
           _ON_TABLES, needs=Source.INDEXES),
    Option("confidence", Takes.VALUE, "0.95", "the level of the intervals",
           ("corr", "matrix", "screen", "regress", "agree", *_ON_RUNS), default=0.95,
           accepts=lambda value: isinstance(value, float) and 0 < value < 1,
           expects="a share above 0 and below 1, such as 0.95"),
    Option("max_rows", Takes.VALUE, "5_000_000", "above this, an engine keeps its rows and sends summaries",
           _ON_TABLES, default=5_000_000, needs=Source.ENGINE,
           accepts=lambda value: _is_whole(value) and value >= 0,
           expects="a whole number such as 1_000_000"),

    # Ranked lists.
    Option("k", Takes.VALUE, "DEPTH", "compare only the top k",
           _ON_LISTS,
           accepts=lambda value: isinstance(value, int | np.integer) and bool(value > 0),
           expects="the depth to compare, a whole number from 1"),
    Option("penalty", Takes.VALUE, "0.5", "what an undecided pair costs in Kendall, from 0 to 1",
           _ON_LISTS, default=0.5,
           accepts=lambda value: _is_number(value) and 0 <= value <= 1,
           expects="a number from 0 to 1"),
    Option("persistence", Takes.VALUE, "0.9", "how deep rank-biased overlap looks, between 0 and 1",
           _ON_LISTS, default=0.9,
           accepts=lambda value: _is_number(value) and 0 < value < 1,
           expects="a number above 0 and below 1"),
    Option("qrels", Takes.TABLE, "TABLE", "relevance judgments",
           _ON_RUNS, instead=dict.fromkeys(_ON_LISTS, "judgments are by query")),
    Option("measures", Takes.TEXT, "nDCG@10,AP", "nDCG, AP, RR, P, R, Success or Judged, each with @k and (rel=2)",
           _ON_RUNS, accepts=lambda value: bool(measures_named(value)),
           examples=("nDCG@10", "AP", "RR@10", "P@10", "R@100", "Success@1", "Judged@10")),
    Option("ties", Takes.TEXT, "average|trec", "take the mean over the orders of equal scores, or trec_eval's order",
           _ON_RUNS, default="average"),
    Option("topics", Takes.TABLE, "TABLE", "the text of the queries: a file, a mapping or a Series",
           _ON_RUNS),
    Option("titles", Takes.TABLE, "TABLE", "the text of the items",
           ("rankcompare", *_ON_RUNS)),
    Option("lowest_first", Takes.NOTHING, "", "the scores are distances",
           _ON_LISTS, default=False, needs=Source.SCORES, accepts=_is_yes_or_no, expects="True or False"),
    Option("query", Takes.TEXT, "COLUMN", "a long table's column of query ids",
           _ON_RUNS, needs=Source.LONG_TABLE),
    Option("item", Takes.TEXT, "COLUMN", "a long table's column of item ids",
           _ON_RUNS, needs=Source.LONG_TABLE),
    Option("score", Takes.TEXT, "COLUMN", "a long table's column of scores, highest first",
           _ON_RUNS, needs=Source.LONG_TABLE),
    Option("rank", Takes.TEXT, "COLUMN", "or its column of ranks, lowest first; in one table, several: a,b",
           _ON_RUNS, needs=Source.LONG_TABLE),

    # Reading.
    Option("encoding", Takes.TEXT, "NAME", "a file's text encoding, such as cp932",
           _ON_FILES, needs=Source.TEXT_FILE, examples=("utf-8", "cp1252", "cp932", "utf-16")),
    Option("sheet", Takes.TEXT, "NAME", "the sheet of a workbook",
           _ON_FILES, needs=Source.WORKBOOK),
    Option("sep", Takes.TEXT, "MARK", 'what separates the cells, such as ";", tab or space',
           _ON_FILES, needs=Source.SEPARATED, examples=("tab", "space"),
           accepts=lambda value: isinstance(value, str) and bool(value) and not set(value) & set('"\r\n'),
           expects='a separator such as ";", tab or space'),
    Option("header", Takes.TEXT, "LINE", "the line that holds the names, counted from 1, or none",
           _ON_FILES, needs=Source.TEXT, examples=("none",),
           accepts=lambda value: value == "none" or _is_a_count(value), expects="a line number from 1, or none"),
    Option("table", Takes.TEXT, "NUMBER", "which of several tables in one file or sheet, counted from 1",
           _ON_FILES, needs=Source.TEXT, accepts=_is_a_count, expects="a number from 1"),
    Option("missing", Takes.TEXT, "-99,refused", "more marks for a missing value",
           _ON_FILES, needs=Source.MISSING_MARK,
           accepts=lambda value: all(isinstance(mark, str) or _is_number(mark) for mark in marks_in(value)),
           expects="numbers or words"),
    Option("keep_totals", Takes.NOTHING, "", "leave no row out as a total",
           _ON_FILES, default=False, needs=Source.TEXT, accepts=_is_yes_or_no, expects="True or False"),
    Option("decimal", Takes.TEXT, ".|,", "the decimal mark of a file or a paste",
           _ON_FILES, needs=Source.TEXT),
    Option("dates", Takes.TEXT, "dmy|mdy|ymd", "the order in dates such as 01/02/2024",
           _ON_FILES, needs=Source.TEXT_DATES),

    # Showing.
    Option("view", Takes.TEXT, "|".join(VIEWS), "which plot of a pair to show",
           ("corr",), default="values", instead=_NAME_A_PAIR),
    Option("predict", Takes.TEXT, "X", "mark the prediction at this x",
           ("corr",), instead=_NAME_A_PAIR | {"regress": "call the result's predict()"}),
    Option("zoom", Takes.VALUE, "X0,X1,Y0,Y1", "show only this part of the plot",
           ("corr",), instead=_NAME_A_PAIR,
           accepts=_is_a_window, expects="four numbers: the lowest and highest x, then the same for y"),
    Option("title", Takes.TEXT, "TEXT", "the title above the plot", magics=_BOTH_MAGICS),
    Option("var", Takes.TEXT, "NAME", "also store the result in this variable", magics=_BOTH_MAGICS),
    Option("static", Takes.NOTHING, "", "a plain picture, without widgets", magics=_BOTH_MAGICS, default=False),
    Option("help", Takes.NOTHING, "", "show this text", magics=_BOTH_MAGICS, default=False),
)
# fmt: on

OPTIONS = {option.name: option for option in _TABLE}


def of_magic(magic: str) -> list[Option]:
    return [option for option in _TABLE if option.belongs_to(magic)]


def of_function(function: str) -> list[Option]:
    return [option for option in _TABLE if function in option.functions]
