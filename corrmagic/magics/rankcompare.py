"""%rankcompare: from a request to the function that answers it."""

from dataclasses import replace

from corrmagic import api
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.files import open_table
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.text.lists import read_lists
from corrmagic.inputs.text.reader import split_paste
from corrmagic.inputs.variables import Named
from corrmagic.magics.request import Request
from corrmagic.results.base import Result


def run(request: Request) -> Result:
    line, table = request.line, None
    if request.body is not None:
        table = read_lists(split_paste(request.body))
    elif "data" in line.options:
        table = open_table(request.scope.value(line.options["data"]), Reading())
    scope = request.scope.with_table(table)
    operands = [scope.resolve(text) for text in line.operands] or (table.names if table else [])
    lists = [Named(given, table[given]) if table and isinstance(given, str) else given for given in operands]
    if len(lists) != 2:
        raise CorrmagicError("Give two ranked lists: %rankcompare old new. See %rankcompare --help.")
    result = api.rankcompare(*lists, **request.values("k", "penalty", "persistence"))
    return replace(result, _notes=table.findings if table else ())
