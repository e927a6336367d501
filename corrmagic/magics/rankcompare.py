"""%rankcompare: from its operands to the function that answers it."""

from dataclasses import replace

from corrmagic.analysis.base import Analysis
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.files import existing_file, file_text, is_path, open_table
from corrmagic.inputs.long_table import ColumnNames
from corrmagic.inputs.ranking import RANK_NAME, Ranking
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.runs import Run, load_rankings
from corrmagic.inputs.table import Table, distinct_names
from corrmagic.inputs.text.layout import split_text
from corrmagic.inputs.text.lists import read_lists
from corrmagic.inputs.text.reader import read_paste, split_paste
from corrmagic.inputs.variables import Named
from corrmagic.magics.call import MagicCall

_USAGE = "Give two or more ranked lists (%rankcompare old new), or two runs. See %rankcompare --help."


def run(call: MagicCall) -> Analysis:
    if call.line.response is not None:
        raise CorrmagicError(f"~ has no meaning between ranked lists. {_USAGE}")
    reading = replace(call.reading, identifiers=True)
    columns = ColumnNames.of(call.spec)
    table = _table(call, reading, scores=columns.item is not None)
    loaded = _operands(call, table, columns, reading)
    runs = [one for one in loaded if isinstance(one, Run)]
    if len(runs) > 2:
        raise CorrmagicError("Runs of many queries compare two at a time. Judgments go after --qrels.")
    if runs and len(runs) != len(loaded):
        single = next(one.name for one in loaded if not isinstance(one, Run))
        raise CorrmagicError(
            f"{runs[0].name} is a run of many queries, but {single} is not. "
            "If it holds judgments, put it after --qrels."
        )
    if len(loaded) < 2:
        raise CorrmagicError(_USAGE)
    if runs:
        return call.analyse("compare_runs", runs)
    if len(loaded) == 2:
        analysis = call.analyse("rankcompare", loaded)
    else:
        analysis = call.analyse("rankmatrix", [{one.name: one for one in loaded}])
    how_it_was_read = table.findings if table and not columns.item else ()
    return replace(analysis, notes=(*how_it_was_read, *analysis.notes))


def _table(call: MagicCall, reading: Reading, *, scores: bool) -> Table | None:
    """A paste or the -d table has a list in each column; with --item, a column of scores for each."""
    if call.body is not None:
        return read_paste(call.body, reading) if scores else read_lists(split_paste(call.body, of_lists=True))
    if "data" not in call.line.options:
        return None
    data = call.scope.value(call.line.options["data"])
    if is_path(data) and not scores and str(data).lower().endswith((".csv", ".tsv", ".txt")):
        return read_lists(split_text(file_text(existing_file(data), reading), of_lists=True), str(data))
    return open_table(data, reading)


def _operands(call: MagicCall, table: Table | None, columns: ColumnNames, reading: Reading) -> list[Ranking | Run]:
    scope = call.scope.with_table(table)
    given = [scope.resolve(text) for text in call.line.operands]
    if table and (listed := columns.score or columns.rank):
        if given or not columns.item:
            raise CorrmagicError("In one table, write the columns in the option: --item team --rank 2023,2024.")
        given = [table.checked(name.strip()) for name in listed.split(",")]
    elif table and not given:
        scored = table.named_as("number") if columns.item else table.names
        given = [name for name in scored if name not in (columns.item, columns.query)]
    loaded = []
    for name, one in zip(distinct_names([one if isinstance(one, str) else one.name for one in given]), given):
        if isinstance(one, Named):
            loaded.append(load_rankings(Named(name, one.value), columns, reading))
        elif table and columns.item:
            is_rank = columns.rank or (RANK_NAME.search(one) and not columns.score)
            ordering = replace(columns, rank=one) if is_rank else replace(columns, score=one)
            loaded.append(load_rankings(Named(name, table), ordering, reading))
        elif table:
            loaded.append(load_rankings(Named(name, table[one]), columns, reading))
    return loaded
