"""%rankcompare: from its operands to the function that answers it."""

from dataclasses import replace

from corrmagic.analysis.base import Analysis
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.columns.variables import Named
from corrmagic.inputs.files.opening import existing_file, file_text, is_path, open_table, read_paste
from corrmagic.inputs.rankings.given_list import GivenList
from corrmagic.inputs.rankings.loading import load_rankings
from corrmagic.inputs.rankings.long_table import ColumnNames, grouped
from corrmagic.inputs.rankings.ranking import RANK_NAME
from corrmagic.inputs.rankings.run import Run
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.table import Table, distinct_names
from corrmagic.inputs.text.lists import read_lists
from corrmagic.inputs.text.reader import PASTE, refuse_oversized_paste
from corrmagic.magics.call import MagicCall
from corrmagic.magics.parsing import plain
from corrmagic.spec.option import Source, came_across

_USAGE = "Give two or more ranked lists (%rankcompare old new), or two runs. See %rankcompare --help."


def run(call: MagicCall) -> Analysis:
    if call.line.response is not None:
        raise CorrmagicError(f"~ has no meaning between ranked lists. {_USAGE}")
    reading = replace(call.reading, identifiers=True, wanted=tuple(map(plain, call.line.operands)))
    columns = ColumnNames.of(call.spec)
    table = _table(call, reading, is_long=bool(columns.item or columns.query))
    loaded = _operands(call, table, columns, reading)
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
    if loaded and (truth is not None or len(runs) not in (0, 2)):
        return call.analyse("leaderboard", [by_name], already_read={"truth": truth} | _column_of_segments(call, runs))
    if len(loaded) < 2:
        raise CorrmagicError(_USAGE)
    if runs:
        return call.analyse("compare_runs", runs, already_read=_column_of_segments(call, runs))
    analysis = call.analyse("rankcompare", loaded) if len(loaded) == 2 else call.analyse("rankmatrix", [by_name])
    how_it_was_read = table.findings if table and not columns.item else ()
    return replace(analysis, notes=(*how_it_was_read, *analysis.notes))


def _column_of_segments(call: MagicCall, runs: list[Run]) -> dict[str, str]:
    """After --by, a column of a run's own table comes before a variable of that name."""
    name = plain(call.line.options.get("by", ""))
    return {"by": name} if name and any(run.table and name in run.table[0] for run in runs) else {}


def _table(call: MagicCall, reading: Reading, *, is_long: bool) -> Table | None:
    """A paste or the -d table has a list in each column; with --item or --query, it has a row for each item."""
    if call.body is not None:
        refuse_oversized_paste(call.body)
        return read_paste(call.body, reading).as_declared(reading) if is_long else read_lists(call.body, reading, PASTE)
    if "data" not in call.line.options:
        return None
    data = call.scope.value(call.line.options["data"])
    if is_path(data) and not is_long and str(data).lower().endswith((".csv", ".tsv", ".txt")):
        return read_lists(file_text(existing_file(data), reading), reading, str(data))
    return open_table(data, reading).as_declared(reading)


def _operands(call: MagicCall, table: Table | None, columns: ColumnNames, reading: Reading) -> list[GivenList | Run]:
    scope = call.scope.with_table(table)
    given = [scope.resolve(text) for text in call.line.operands]
    if table and (listed := columns.score or columns.rank):
        if given or not columns.item:
            raise CorrmagicError("In one table, write the columns in the option: --item team --rank 2023,2024.")
        given = [table.checked(name.strip()) for name in listed.split(",")]
    elif table and not given:
        scored = table.named_as("number") if columns.item else table.names
        not_lists = (columns.item, columns.query, plain(call.line.options.get("by", "")))
        given = [name for name in scored if name not in not_lists]
    names = distinct_names([one if isinstance(one, str) else one.name for one in given])
    wants_run = "qrels" in call.line.options or "truth" in call.line.options
    return [_load(name, one, table, columns, reading, wants_run) for name, one in zip(names, given)]


def _truth(call: MagicCall, table: Table | None, columns: ColumnNames, reading: Reading) -> GivenList | Run | None:
    if "truth" not in call.line.options:
        return None
    given = call.scope.with_table(table).resolve(call.line.options["truth"])
    return _load(given if isinstance(given, str) else given.name, given, table, columns, reading, wants_run=True)


def _load(
    name: str, given: str | Named, table: Table | None, columns: ColumnNames, reading: Reading, wants_run: bool
) -> GivenList | Run:
    """`given` is a variable, or a column of the table."""
    if isinstance(given, Named):
        return load_rankings(Named(name, given.value), columns, reading, wants_run=wants_run)
    assert table is not None
    if columns.item:
        is_rank = columns.rank or (RANK_NAME.search(given) and not columns.score)
        ordering = replace(columns, rank=given) if is_rank else replace(columns, score=given)
        return load_rankings(Named(name, table), ordering, reading, wants_run=wants_run)
    if columns.query:
        came_across(Source.LONG_TABLE)
        return Run.of(name, grouped(table, columns.query, given, None, name))
    return load_rankings(Named(name, table[given]), columns, reading, wants_run=wants_run)
