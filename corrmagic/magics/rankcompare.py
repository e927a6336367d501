"""%rankcompare: from its operands to the function that answers it."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain

from corrmagic.analysis.base import Analysis
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.columns.variables import Named
from corrmagic.inputs.files.opening import is_path, read_paste
from corrmagic.inputs.rankings.given_list import GivenList
from corrmagic.inputs.rankings.given_table import BY_QUERY, GivenTable, open_rankings
from corrmagic.inputs.rankings.hits import usual_name
from corrmagic.inputs.rankings.list_table import as_table, lists_in
from corrmagic.inputs.rankings.loading import the_only
from corrmagic.inputs.rankings.long_table import ColumnNames, names_columns
from corrmagic.inputs.rankings.run import Run
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.table import Table, distinct_names
from corrmagic.inputs.text.lists import read_lists
from corrmagic.inputs.text.reader import PASTE, refuse_oversized_paste
from corrmagic.magics.call import MagicCall
from corrmagic.magics.parsing import plain

_USAGE = "Give two or more ranked lists (%rankcompare old new), or two runs. See %rankcompare --help."


def run(call: MagicCall) -> Analysis:
    if call.line.response is not None:
        raise CorrmagicError(f"~ has no meaning between ranked lists. {_USAGE}")
    reading = replace(call.reading, identifiers=True, wanted=tuple(map(plain, call.line.operands)))
    columns = ColumnNames.of(call.spec)
    qrels = plain(call.line.options.get("qrels", ""))
    table = _table(call, reading, is_long=columns != ColumnNames())
    operands = [call.scope.with_table(table).resolve(text) for text in call.line.operands]
    if table is None and len(operands) == 1 and isinstance(operands[0], Named) and not os.path.isfile(qrels):
        alone = as_table(operands[0].value, reading)
        if alone and (qrels in alone or _lists(call, alone, reading)):
            table, operands = alone, []
    given = GivenTable.of(table, columns, reading, qrels)
    contents = _contents(call, given, operands)
    loaded = list(chain.from_iterable(contents))
    loaded = [replace(one, name=name) for one, name in zip(loaded, distinct_names([one.name for one in loaded]))]
    truth = _truth(call, given)
    if truth is not None:
        loaded = [one for one in loaded if call.line.operands or one.name != truth.name]
    runs = [one for one in loaded if isinstance(one, Run)]
    if runs and len(runs) != len(loaded):
        single = next(one.name for one in loaded if not isinstance(one, Run))
        raise CorrmagicError(
            f"{runs[0].name} is a run of many queries, but {single} is not. "
            "If it holds judgments, put it after --qrels."
        )
    by_name = {one.name: one for one in loaded}
    of_tables = given.as_options({option: plain(text) for option, text in call.line.options.items()}, runs)
    holds_several = any(len(content) > 1 for content in contents)
    if loaded and (truth is not None or len(runs) not in (0, 2) or holds_several or (runs and call.spec["baseline"])):
        return call.analyse("leaderboard", [by_name], already_read={"truth": truth} | of_tables)
    if len(loaded) < 2:
        raise CorrmagicError(_USAGE)
    if runs:
        return call.analyse("compare_runs", runs, already_read=of_tables)
    analysis = call.analyse("rankcompare", loaded) if len(loaded) == 2 else call.analyse("rankmatrix", [by_name])
    how_it_was_read = given.table.findings if given.table and not given.columns.item else ()
    return replace(analysis, notes=(*how_it_was_read, *analysis.notes))


def _table(call: MagicCall, reading: Reading, *, is_long: bool) -> Table | None:
    """Return the paste or the -d table. It has a list in each column or cell, unless it holds items with numbers."""
    is_long = is_long or not call.line.options.keys().isdisjoint(BY_QUERY)
    if call.body is not None:
        refuse_oversized_paste(call.body)
        if not is_long and (table := _with_numbers(call, reading, partial(read_paste, call.body))):
            return table
        return read_paste(call.body, reading).as_declared(reading) if is_long else read_lists(call.body, reading, PASTE)
    if "data" not in call.line.options:
        return None
    data = call.scope.value(call.line.options["data"])
    table = _with_numbers(call, reading, partial(as_table, data)) if is_path(data) and not is_long else None
    return table or open_rankings(data, reading, is_long=is_long)


def _with_numbers(call: MagicCall, reading: Reading, read: Callable[[Reading], Table | None]) -> Table | None:
    """Return text as a table if it holds items with their numbers, and not lists of items side by side."""
    try:
        table = None if call.line.operands else read(reading)
    except CorrmagicError:
        return None
    return table.as_declared(reading) if table and _lists(call, table, reading) else None


def _lists(call: MagicCall, table: Table, reading: Reading) -> list[GivenList]:
    return [] if _wants_runs(call) else lists_in(table, ColumnNames.of(call.spec), reading)


def _wants_runs(call: MagicCall) -> bool:
    return "qrels" in call.line.options or "truth" in call.line.options


def _contents(call: MagicCall, source: GivenTable, given: list[str | Named]) -> list[list[GivenList | Run]]:
    """Return what each operand holds."""
    table, columns = source.table, source.columns
    if table and not (given or source.log) and (lists := _lists(call, table, source.reading)):
        return [[one] for one in lists]
    if table and (listed := columns.score or columns.rank):
        if given:
            raise CorrmagicError("In one table, write the columns in the option: --rank 2023,2024.")
        given = [table.checked(name.strip()) for name in listed.split(",")]
    elif table and not given and not (source.log or columns.item) and _is_one_long_table(table):
        given = [Named(plain(call.line.options.get("data", PASTE)), table)]
    elif table and not given:
        scored = table.holding("number") if columns.item else table.names
        not_lists = (columns.item, columns.query, *(plain(call.line.options.get(name, "")) for name in BY_QUERY))
        given = [name for name in scored if name not in not_lists]
    names = distinct_names([one if isinstance(one, str) else one.name for one in given])
    return [source.load(name, one, wants_run=_wants_runs(call)) for name, one in zip(names, given)]


def _is_one_long_table(table: Table) -> bool:
    return bool(usual_name(table.names, "query")) and names_columns(table.names, ColumnNames())


def _truth(call: MagicCall, source: GivenTable) -> GivenList | Run | None:
    if "truth" not in call.line.options:
        return None
    given = call.scope.with_table(source.table).resolve(call.line.options["truth"])
    name = given if isinstance(given, str) else given.name
    return the_only(name, source.load(name, given, wants_run=True))
