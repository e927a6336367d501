"""%corr: from a request to the function that answers it."""

import re
from dataclasses import replace
from typing import Any

from corrmagic import api, wording
from corrmagic.engines.source import MAX_ROWS, open_engine
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.files import NotATable, open_table
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.table import Table
from corrmagic.inputs.text.reader import read_paste
from corrmagic.inputs.variables import Named
from corrmagic.magics.line import plain, quote, scan, unquote
from corrmagic.magics.recipe import MagicLine
from corrmagic.magics.request import Request
from corrmagic.results.base import Result

_USAGE = "Give two variables (%corr x y), or a table (%corr -d df y ~ x). See %corr --help."


def run(request: Request) -> Result:
    request = _with_table(request)
    line, scope = request.line, request.scope
    if "truth" in line.options:
        return _score(request)
    if line.response is not None:
        y, predictors = scope.resolve(line.response), [scope.predictor(text) for text in line.operands]
        if len(predictors) == 1 and not _has_several_columns(predictors[0]):
            return _pair(request, predictors[0], y, f"{line.response} ~ {line.operands[0]}")
        request.refuse(["by"], "with several predictors; filter the table to one group")
        request.refuse(["log"], "with several predictors; for a logarithm, write np.log10(name)")
        options = request.texts("align") | _fitting(request, "confidence") | _columns(request, "label")
        return api.regress(y, predictors[0] if len(predictors) == 1 else predictors, data=scope.table, **options)
    operands = [scope.resolve(text) for text in line.operands]
    if len(operands) == 2:
        return _pair(request, operands[0], operands[1], ", ".join(line.operands))
    if len(operands) > 2:
        return _matrix(request, operands)
    if operands or scope.table is None:
        raise CorrmagicError(_USAGE)
    names = _numeric_columns(request, scope.table)
    if len(names) == 2:
        return _pair(request, names[0], names[1], f"{quote(names[1])} ~ {quote(names[0])}")
    return _matrix(request, None)


def _with_table(request: Request) -> Request:
    """Opens the paste, the -d table, or a table that is the only operand."""
    line = request.line
    lone = len(line.operands) == 1 and line.response is None and not {"data", "truth"} & set(line.options)
    if lone and request.body is None:
        line = replace(line, options={**line.options, "data": line.operands[0]}, operands=[])
    wanted = tuple(plain(text) for text in (*line.operands, line.response) if text)
    verbatim = tuple(request.texts("by", "label").values())
    reading = Reading(**request.texts("encoding", "sheet", "decimal", "dates"), wanted=wanted, verbatim=verbatim)
    if request.body is not None:
        table = read_paste(request.body, reading)
    elif "data" in line.options:
        data = request.scope.value(line.options["data"])
        try:
            table = open_engine(data, request.values("max_rows").get("max_rows", MAX_ROWS)) or open_table(data, reading)
        except NotATable as error:
            raise CorrmagicError(f"{line.options['data']} is not a table. {_USAGE}" if lone else str(error)) from None
    else:
        return request
    return Request(line, request.body, request.scope.with_table(table))


def _numeric_columns(request: Request, table: Table) -> list[str]:
    taken = request.texts("by", "label").values()
    names = [name for name in table.named_as("number") if name not in taken]
    if len(names) < 2:
        found = f"only {wording.quoted(names[0])} does" if names else "none does"
        others = [name for name in table.named_as("text") if name not in taken]
        example = (
            f" {wording.quoted(others[-1])} holds text such as {wording.quoted(table.example(others[-1]))}."
            if others
            else ""
        )
        how = " ".join(finding.message for finding in table.findings)
        raise CorrmagicError(f"Two columns must hold numbers, but {found}.{example} {how}".strip())
    return names


def _has_several_columns(operand: str | Named) -> bool:
    shape = getattr(operand.value, "shape", ()) if isinstance(operand, Named) else ()
    return len(shape) == 2 and min(shape) > 1


def _fitting(request: Request, *others: str) -> dict[str, Any]:
    """--exclude and other options that take a value."""
    rows = request.line.options.get("exclude", "")
    if re.search(r"(^|,)\d+[-:]\d+(,|$)", rows):
        raise CorrmagicError("--exclude takes row numbers such as 3,7. For a stretch of rows, write range(3,8).")
    if unquote(rows) is not None:
        raise CorrmagicError("--exclude takes row numbers such as 3,7, or a mask such as (df.name=='Oslo').")
    return request.values("exclude", *others)


def _columns(request: Request, *names: str) -> dict[str, Any]:
    if listed := [name for name in names if "," in scan(request.line.options.get(name, "")).outer]:
        raise CorrmagicError(f"--{listed[0]} takes one column. Join several into one first.")
    return {name: request.scope.resolve(request.line.options[name]) for name in names if name in request.line.options}


def _pair(request: Request, x: str | Named, y: str | Named, as_typed: str) -> Result:
    options = request.texts("log", "align") | _fitting(request, "confidence") | _columns(request, "by", "label")
    result = api.corr(x, y, data=request.scope.table, **options)
    return replace(result, _recipe=MagicLine(options=request.line.options, pair=as_typed, body=request.body))


def _matrix(request: Request, columns: list[str | Named] | None) -> Result:
    request.refuse(["by", "label", "exclude", "log"], "with every pair at once; name one pair, as in y ~ x")
    options = request.texts("align") | request.values("confidence")
    result = api.matrix(request.scope.table or {}, columns, **options)
    as_typed = {one.name: text for one, text in zip(columns or (), request.line.operands) if isinstance(one, Named)}
    return replace(result, _recipe=MagicLine(options=request.line.options, expressions=as_typed, body=request.body))


def _score(request: Request) -> Result:
    request.refuse(["log", "confidence"], "with --truth")
    line, scope = request.line, request.scope
    truth, models = scope.resolve(line.options["truth"]), [scope.resolve(text) for text in line.operands]
    if scope.table and not models:
        models = [name for name in _numeric_columns(request, scope.table) if name != truth]
    if line.response is not None or not models:
        raise CorrmagicError("Name the predictions after the truth: %corr --truth y_test ridge, forest.")
    options = request.texts("align") | _fitting(request) | _columns(request, "by", "label")
    return api.score(truth, models[0] if len(models) == 1 else models, data=scope.table, **options)
