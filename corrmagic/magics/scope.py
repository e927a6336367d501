"""What an operand means: a column, else an expression whose first name is defined, else a file."""

import ast
import builtins
import glob
import os
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Array, Floats
from corrmagic.errors import CorrmagicError, did_you_mean
from corrmagic.inputs.columns.variables import Named, named, pick
from corrmagic.inputs.files.opening import existing_file, is_path
from corrmagic.inputs.rows.factors import MarkedFactor, unmarked
from corrmagic.inputs.table import Table
from corrmagic.inputs.text.cells import TextCells
from corrmagic.magics.parsing import plain, unquote
from corrmagic.names import shorten
from corrmagic.spec.language import quote
from corrmagic.spec.option import log_files

_LOOKS_LIKE_A_FILE = re.compile(r".*\.(csv|tsv|txt|xls[xmb]?|ods|parquet|pq|jsonl?|run|trec|qrels|gz)", re.IGNORECASE)


def _parsed(text: str) -> ast.Expression | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text, mode="eval")
    except (SyntaxError, ValueError):
        return None
    except (RecursionError, MemoryError):
        raise CorrmagicError("An expression is nested too deeply. Put a part of it in a variable.") from None


def _free_names(tree: ast.AST) -> list[str]:
    nodes = list(ast.walk(tree))
    names = sorted((node for node in nodes if isinstance(node, ast.Name)), key=lambda node: node.col_offset)
    bound = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    bound |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    return [node.id for node in names if node.id not in bound]


def _keeping_gaps(node: ast.expr) -> ast.expr:
    """The expression with its comparisons passed through `_with_gaps_of`, also where &, | and ~ join them."""
    if isinstance(node, ast.Compare):
        return ast.Call(ast.Name(_with_gaps_of.__name__, ast.Load()), [node, node.left, *node.comparators], [])
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitAnd | ast.BitOr):
        return ast.BinOp(_keeping_gaps(node.left), node.op, _keeping_gaps(node.right))
    return ast.UnaryOp(node.op, _keeping_gaps(node.operand)) if isinstance(node, ast.UnaryOp) else node


def _with_gaps_of(answers: Any, *sides: Any) -> Any:
    """A comparison's answers, with none where a side is missing. numpy and pandas would say no."""
    import pandas as pd

    if getattr(answers, "dtype", None) is not np.dtype(bool) or np.ndim(answers) != 1:
        return answers
    is_gap = np.any([np.broadcast_to(pd.isna(side), len(answers)) for side in sides], axis=0)
    if not is_gap.any():
        return answers
    with_gaps = pd.arrays.BooleanArray(np.asarray(answers), is_gap)
    return pd.Series(with_gaps, answers.index) if isinstance(answers, pd.Series) else with_gaps


def _is_caret_power(node: ast.AST) -> bool:
    if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitXor) and isinstance(node.right, ast.Constant)):
        return False
    return node.right.value != 1  # flips a flag


def _is_file(text: str) -> bool:
    path = os.path.expanduser(text) if "\0" not in text and text.strip("./~*") else ""
    return os.path.exists(path) or ("*" in path and any(glob.iglob(path, recursive=True)))


def names_a_file(text: str) -> bool:
    """Whether the text is a file's name, or is meant as one."""
    return _is_file(text) or bool(_LOOKS_LIKE_A_FILE.fullmatch(text))


@dataclass(frozen=True)
class Scope:
    variables: Mapping[str, Any]
    table: Table | None = None

    def with_table(self, table: Table | None) -> "Scope":
        return replace(self, table=table)

    def is_column(self, name: str) -> bool:
        return self.table is not None and name in self.table

    def resolve(self, text: str) -> str | Named:
        """The column's name or the value that the text stands for. A file's value is its Path."""
        name = plain(text)
        if self.is_column(name):
            return name
        if "↵" in name and self.table:
            name = next((column for column in self.table.names if plain(quote(column)) == name), name)
            return self.table.checked(name)
        if self.is_marked_as_factor(name):
            found = self.resolve(unmarked(name))
            variable = named(self.table.variable(found) if self.table else found, unmarked(name))
            return MarkedFactor(variable.name, variable.value)
        code, columns = self._without_backticks(text)
        tree = _parsed(code) if unquote(text) is None else None
        if tree and self._starts_with_a_defined_name(tree, columns) and not self._only_a_file(text):
            value = self._evaluate(text, tree, columns)
            if isinstance(value, str) and self.table:
                return value  # a variable that holds a column's name
            if isinstance(value, str | os.PathLike) and _is_file(os.fspath(value)):
                return Named(Path(value).name, value)
            own_name = getattr(value, "name", None) if isinstance(tree.body, ast.Attribute | ast.Subscript) else None
            return Named(own_name if isinstance(own_name, str) and own_name in text else text, value)
        if _is_file(name):
            return Named(Path(name).name, Path(name))
        raise self._unknown(name, tree, was_quoted=name != text)

    def is_marked_as_factor(self, text: str) -> bool:
        return unmarked(text) != text and not self.is_column(text) and not callable(self.variables.get("C"))

    def value(self, text: str) -> Any:
        """The value of an option that takes a table, a file or a number."""
        found = self.with_table(None).resolve(text)
        return found.value if isinstance(found, Named) else found

    def _only_a_file(self, text: str) -> bool:
        """Whether the text can only be a file. `sales.csv` is one, unless a variable `sales` has that attribute."""
        stem, _, suffix = text.partition(".")
        return _is_file(text) and bool(suffix) and not hasattr(self.variables.get(stem), suffix)

    def _without_backticks(self, text: str) -> tuple[str, dict[str, str]]:
        quoted = [name for name in re.findall(r"`([^`]*)`", text) if self.is_column(name)]
        aliases = {f"_column_{index}": name for index, name in enumerate(quoted)}
        for alias, name in aliases.items():
            text = text.replace(f"`{name}`", alias)
        return text, aliases

    def _starts_with_a_defined_name(self, tree: ast.Expression, aliases: dict[str, str]) -> bool:
        if not (names := _free_names(tree)):
            return not (self.table and isinstance(tree.body, ast.Constant))
        called = hasattr(builtins, names[0]) and not isinstance(tree.body, ast.Name)
        return called or names[0] in self.variables or names[0] in aliases or self.is_column(names[0])

    def _evaluate(self, text: str, tree: ast.Expression, aliases: dict[str, str]) -> Any:
        if any(_is_caret_power(node) for node in ast.walk(tree)):
            raise CorrmagicError(f"In {shorten(text)}, ^ is Python's exclusive or. For a power, write **.")
        namespace = dict(self.variables)
        for name in _free_names(tree):
            if self.table and (column := aliases.get(name, name)) in self.table:
                namespace[name] = _for_arithmetic(self.table[column])
        # The expression may read a file itself, as pd.read_csv("cars.csv") does.
        constants = [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)]
        log_files(filter(is_path, [*constants, *map(namespace.get, _free_names(tree))]))
        evaluated = tree
        if self.table:
            namespace[_with_gaps_of.__name__] = _with_gaps_of
            evaluated = ast.fix_missing_locations(ast.Expression(_keeping_gaps(tree.body)))
        try:
            return eval(compile(evaluated, "<your expression>", "eval"), namespace)
        except Exception as error:
            hint = self._hint(error, [namespace.get(name) for name in _free_names(tree)])
            failure = shorten(f"{type(error).__name__}: {error}".rstrip("."), 300)
            raise CorrmagicError(f"Your expression {shorten(text)} raised {failure}.{hint}") from error

    def _hint(self, error: Exception, used: list[Any]) -> str:
        if isinstance(error, NameError):
            return did_you_mean(error.name or "", self._names())
        wanted = error.args[0] if isinstance(error, KeyError) and error.args else getattr(error, "name", None)
        columns = [name for v in used for name in (v if isinstance(v, Mapping) else getattr(v, "columns", ()))]
        return did_you_mean(wanted, map(str, columns[:5000])) if isinstance(wanted, str) else ""

    def _names(self) -> list[str]:
        variables = [name for name in self.variables if name[:1] != "_" and name not in ("In", "Out", "exit", "quit")]
        return [*variables, *(self.table.names if self.table else ())]

    def _unknown(self, name: str, tree: ast.Expression | None, *, was_quoted: bool) -> CorrmagicError:
        if _LOOKS_LIKE_A_FILE.fullmatch(name):
            existing_file(name)
        first = _free_names(tree)[:1] if tree else []
        if tree and isinstance(tree.body, ast.Call) and first and hasattr(np, first[0]):
            scale = " For a log scale, add --log x, y or xy." if first[0].startswith("log") else ""
            return CorrmagicError(f"{first[0]} is not defined. Import numpy as np, and write np.{first[0]}.{scale}")
        if re.fullmatch(r"[\w./-]+\.\w+", name) and (
            near := did_you_mean(name, glob.glob(glob.escape(name.rpartition(".")[0]) + ".*"))
        ):
            return CorrmagicError(f"{wording.quoted(name)} is neither a variable nor a file.{near}")
        if self.table:
            hint = did_you_mean(name, self.table.names)
            hint = hint or "".join(did_you_mean(n, self._names()) for n in first if len(n) > 3)
            hint = hint or f" Its columns are {wording.listing(self.table.names, 12)}; quote a name that holds spaces."
            return CorrmagicError(f"The table has no column {wording.quoted(name)}.{hint}{self.table.hint}")
        if was_quoted:
            return CorrmagicError(f"There is no file {wording.quoted(name)}. To name a column, give its table with -d.")
        if first:
            hint = did_you_mean(first[0], self._names()) or " Run the cell that defines it, or name its table with -d."
            return CorrmagicError(f"{wording.quoted(first[0])} is not defined.{hint}")
        return CorrmagicError(
            f"{wording.quoted(name)} is not a Python expression. If an expression holds spaces, "
            "separate the operands by a comma."
        )


def _for_arithmetic(series: Any) -> Any:
    if isinstance(series, TextCells):
        if series.kind == "text":
            return np.array(pick(series), dtype=object)
        column = series.column(series.name)
        if column.kind == "number" and column.exact is not None:
            return _whole_where_possible(column.exact, column.absolute)
        return column.to_user_units(column.absolute)
    if isinstance(series, nw.Series):
        return series.to_native() if series.implementation.is_polars() else series.to_numpy()
    return np.array(series) if isinstance(series, list) else series


def _whole_where_possible(exact_values: Array, floats: Floats) -> Array:
    """The values as objects. Integers past 2^53 stay Python's own, which floats would round."""
    listed = zip(exact_values, floats.tolist())
    return np.array([int(exact) if near == near and exact == int(exact) else near for exact, near in listed], object)
