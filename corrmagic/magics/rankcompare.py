"""%rankcompare: from its operands to the function that answers it."""

import re
from dataclasses import replace
from itertools import chain
from typing import Any

from corrmagic.analysis.base import Analysis
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.columns.variables import Named
from corrmagic.inputs.files.opening import existing_file, file_text, is_path, open_table, read_paste
from corrmagic.inputs.rankings.given_list import GivenList
from corrmagic.inputs.rankings.hits import usual_name
from corrmagic.inputs.rankings.loading import load_all
from corrmagic.inputs.rankings.log import Log
from corrmagic.inputs.rankings.long_table import ColumnNames, grouped, names_columns
from corrmagic.inputs.rankings.ranking import RANK_NAME
from corrmagic.inputs.rankings.run import Run
from corrmagic.inputs.rankings.sources import opened
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.table import Table, distinct_names
from corrmagic.inputs.text.lists import read_lists
from corrmagic.inputs.text.reader import PASTE, refuse_oversized_paste
from corrmagic.magics.call import MagicCall
from corrmagic.magics.parsing import plain
from corrmagic.spec.option import Source, came_across

_USAGE = "Give two or more ranked lists (%rankcompare old new), or two runs. See %rankcompare --help."


_BY_QUERY = ("qrels", "by", "weights", "topics")  # the options that a column of a log can stand for
_LIST_IN_A_CELL = re.compile(r'[,;\t]"?\[')


def run(call: MagicCall) -> Analysis:
    if call.line.response is not None:
        raise CorrmagicError(f"~ has no meaning between ranked lists. {_USAGE}")
    reading = replace(call.reading, identifiers=True, wanted=tuple(map(plain, call.line.operands)))
    columns = ColumnNames.of(call.spec)
    table = _table(call, reading, is_long=bool(columns.item or columns.query))
    log = Log.of(table, columns.query) if table else None
    table = _by_query(log) if log else table
    columns = ColumnNames() if log else columns
    operands = _operands(call, table, log, columns, reading)
    loaded = list(chain.from_iterable(operands))
    loaded = [replace(one, name=name) for one, name in zip(loaded, distinct_names([one.name for one in loaded]))]
    truth = _truth(call, table, columns, reading)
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
    of_tables = _columns_as_options(call, runs, log)
    holds_several = any(len(operand) > 1 for operand in operands)
    if loaded and (truth is not None or len(runs) not in (0, 2) or holds_several or (runs and call.spec["baseline"])):
        return call.analyse("leaderboard", [by_name], already_read={"truth": truth} | of_tables)
    if len(loaded) < 2:
        raise CorrmagicError(_USAGE)
    if runs:
        return call.analyse("compare_runs", runs, already_read=of_tables)
    analysis = call.analyse("rankcompare", loaded) if len(loaded) == 2 else call.analyse("rankmatrix", [by_name])
    how_it_was_read = table.findings if table and not columns.item else ()
    return replace(analysis, notes=(*how_it_was_read, *analysis.notes))


def _columns_as_options(call: MagicCall, runs: list[Run], log: Log | None) -> dict[str, Any]:
    """A column of the log, or of a run's own table, comes before a variable of that name."""
    names = {option: plain(text) for option, text in call.line.options.items()}
    if log:
        of_log = {option: names[option] for option in _BY_QUERY if names.get(option) in log.table.names}
        found: dict[str, Any] = {option: log.by_query(name) for option, name in of_log.items()}
        found |= {option: Named(of_log[option], found[option]) for option in ("by", "weights") if option in found}
        return found if "topics" in names else found | {"topics": log.topics}
    in_tables = {name for run in runs if run.table for name in run.table[0].names}
    return {option: names[option] for option in ("by", "weights") if names.get(option) in in_tables}


def _table(call: MagicCall, reading: Reading, *, is_long: bool) -> Table | None:
    """A paste or the -d table has a list in each column, or in each cell. With --item or --query, it is long."""
    is_long = is_long or "qrels" in call.line.options
    if call.body is not None:
        refuse_oversized_paste(call.body)
        return read_paste(call.body, reading).as_declared(reading) if is_long else read_lists(call.body, reading, PASTE)
    if "data" not in call.line.options:
        return None
    data = call.scope.value(call.line.options["data"])
    name = str(data).lower().removesuffix(".gz") if is_path(data) else ""
    if name.endswith((".csv", ".tsv", ".txt")) and not is_long:
        text = file_text(existing_file(data), reading)
        if not _LIST_IN_A_CELL.search(text[:10_000]):
            return read_lists(text, reading, str(data))
    return open_table(opened(data, reading) if name.endswith((".json", ".jsonl")) else data, reading).as_declared(
        reading
    )


def _by_query(log: Log) -> Table:
    """Each column of lists is then a run."""
    return Table(log.lists, lambda place: log.by_query(log.lists[place]))


def _operands(
    call: MagicCall, table: Table | None, log: Log | None, columns: ColumnNames, reading: Reading
) -> list[list[GivenList | Run]]:
    """What each of them holds."""
    scope = call.scope.with_table(table)
    given = [scope.resolve(text) for text in call.line.operands]
    if table and (listed := columns.score or columns.rank):
        if given or not columns.item:
            raise CorrmagicError("In one table, write the columns in the option: --item team --rank 2023,2024.")
        given = [table.checked(name.strip()) for name in listed.split(",")]
    elif table and not given and not (log or columns.item) and _is_one_long_table(table):
        given = [Named(plain(call.line.options.get("data", PASTE)), table)]
    elif table and not given:
        scored = table.holding("number") if columns.item else table.names
        not_lists = (columns.item, columns.query, *(plain(call.line.options.get(name, "")) for name in _BY_QUERY))
        given = [name for name in scored if name not in not_lists]
    names = distinct_names([one if isinstance(one, str) else one.name for one in given])
    wants_run = "qrels" in call.line.options or "truth" in call.line.options
    return [_load(name, one, table, columns, reading, wants_run) for name, one in zip(names, given)]


def _is_one_long_table(table: Table) -> bool:
    return bool(usual_name(table.names, "query")) and names_columns(table.names, ColumnNames())


def _truth(call: MagicCall, table: Table | None, columns: ColumnNames, reading: Reading) -> GivenList | Run | None:
    if "truth" not in call.line.options:
        return None
    given = call.scope.with_table(table).resolve(call.line.options["truth"])
    return _load(given if isinstance(given, str) else given.name, given, table, columns, reading, wants_run=True)[0]


def _load(
    name: str, given: str | Named, table: Table | None, columns: ColumnNames, reading: Reading, wants_run: bool
) -> list[GivenList | Run]:
    """`given` is a variable, or a column of the table."""
    if isinstance(given, Named):
        return load_all(Named(name, given.value), columns, reading, wants_run=wants_run)
    assert table is not None
    if columns.item:
        is_rank = columns.rank or (RANK_NAME.search(given) and not columns.score)
        ordering = replace(columns, rank=given) if is_rank else replace(columns, score=given)
        return load_all(Named(name, table), ordering, reading, wants_run=wants_run)
    if columns.query:
        came_across(Source.LONG_TABLE)
        return [Run.of(name, grouped(table, columns.query, given, None, name))]
    return load_all(Named(name, table[given]), columns, reading, wants_run=wants_run)
