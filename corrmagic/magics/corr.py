"""%corr: from the form of its line to the function that answers it."""

from dataclasses import replace

from corrmagic import wording
from corrmagic.analysis.base import Analysis
from corrmagic.analysis.request import open_data
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.columns.variables import Named
from corrmagic.inputs.files.opening import NotATable, read_paste
from corrmagic.inputs.rows.chosen_columns import UnnamedColumns
from corrmagic.inputs.rows.design import Interaction
from corrmagic.inputs.rows.tally import EVERY_COLUMN, refuse_a_two_way_table, stacked
from corrmagic.inputs.table import Table
from corrmagic.magics.call import MagicCall
from corrmagic.magics.formula import predictor, term_of
from corrmagic.magics.parsing import plain, scan
from corrmagic.spec.language import quote

_USAGE = "Give two variables (%corr x y), or a table (%corr -d df y ~ x). See %corr --help."


def run(call: MagicCall) -> Analysis:
    call = _with_table(call)
    line = call.line
    if "agree" in line.options:
        return _agree(call)
    if "truth" in line.options:
        return _score(call)
    if line.response is not None:
        return _formula(call, line.response)
    operands = [call.scope.resolve(text) for text in line.operands]
    if len(operands) == 2:
        return call.analyse("corr", operands, ", ".join(line.operands))
    if len(operands) > 2:
        return call.analyse("matrix", [operands], expressions=_expressions(operands, line.operands))
    if operands or call.scope.table is None:
        raise CorrmagicError(_USAGE)
    unnamed = _unnamed_columns(call, call.scope.table)
    if not (names := unnamed.pair):
        if len(unnamed.relatable) < 2:
            raise _too_few_columns(unnamed)
        return call.analyse("matrix", [None])
    if "counts" not in line.options:
        refuse_a_two_way_table(call.scope.table)
    call = _noting(call, unnamed.note(names, is_a_pair=True))
    return call.analyse("corr", list(names), f"{quote(names[1])} ~ {quote(names[0])}")


def _with_table(call: MagicCall) -> MagicCall:
    """Opens the paste, the -d table, or a table that is the only operand."""
    line = call.line
    is_lone = len(line.operands) == 1 and line.response is None and not {"data", "truth"} & set(line.options)
    if is_lone and call.body is None:
        line = replace(line, options={**line.options, "data": line.operands[0]}, operands=[])
    wanted = tuple(
        plain(text) for text in (*line.operands, line.response, line.options.get("truth")) if text and text != "*"
    )
    verbatim = tuple(column for option, column in call.named_columns if option.takes.is_verbatim)
    is_two_way = plain(line.options.get("counts", "")) == EVERY_COLUMN
    reading = replace(call.reading, wanted=wanted, verbatim=verbatim, needs_header=is_two_way)
    if call.body is not None:
        table = read_paste(call.body, reading).as_declared(reading)
    elif "data" in line.options:
        try:
            table = open_data(call.scope.value(line.options["data"]), reading, call.spec["max_rows"])
        except NotATable as error:
            message = f"{line.options['data']} is not a table. {_USAGE}" if is_lone else str(error)
            raise CorrmagicError(message) from None
    else:
        return call
    if is_two_way:
        table = stacked(table)
    return replace(call, line=line, scope=call.scope.with_table(table))


def _unnamed_columns(call: MagicCall, table: Table, *operands: object) -> UnnamedColumns:
    taken = {column for _, column in call.named_columns} | {one for one in operands if isinstance(one, str)}
    return UnnamedColumns(table, taken, is_a_tally="counts" in call.line.options)


def _noting(call: MagicCall, note: Finding | None) -> MagicCall:
    assert call.scope.table is not None
    return replace(call, scope=call.scope.with_table(call.scope.table.noting(note)))


def _too_few_columns(unnamed: UnnamedColumns) -> CorrmagicError:
    table, names = unnamed.table, unnamed.relatable
    found = f"only {wording.quoted(names[0])} does" if names else "none does"
    said = [f"Two columns must hold numbers or categories, but {found}."]
    if texts := [name for name in table.holding("text") if name in unnamed.roles]:
        said.append(f"{wording.quoted(texts[-1])} holds text such as {wording.quoted(table.example(texts[-1]))}.")
    said += [finding.message for finding in table.findings]
    return CorrmagicError(" ".join(said))


def _formula(call: MagicCall, response: str) -> Analysis:
    scope = call.scope
    terms = call.line.operands
    y = scope.resolve(response)
    if terms == ["*"] and not scope.is_column("*"):
        if scope.table is None:
            raise CorrmagicError("y ~ * takes the other columns of a table. Name it with -d, or list them: y ~ a, b.")
        return call.analyse("screen", [y, None], expressions=_expressions([y], [response]))
    formula = f"{response} ~ {' + '.join(terms)}"
    if len(terms) == 1 and "," in scan(terms[0]).outer and not scope.is_column(terms[0]):
        terms = [part.raw for part in scan(terms[0]).split(",") if part.raw]
        columns = [predictor(scope, term, formula) for term in terms]
        return call.analyse("screen", [y, columns], expressions=_expressions([y, *columns], [response, *terms]))
    predictors = [term_of(scope, term, formula) for term in terms]
    if _has_several_columns(predictors[0]) and len(predictors) == 1:
        return call.analyse("regress", [y, predictors[0]], formula)
    if len(predictors) > 1 or isinstance(predictors[0], Interaction):
        return call.analyse("regress", [y, predictors], formula)
    return call.analyse("corr", [predictors[0], y], formula)


def _expressions(operands: list[str | Named], texts: list[str]) -> dict[str, str]:
    """By name, how the operands that are no columns were typed."""
    return {one.name: text for one, text in zip(operands, texts) if isinstance(one, Named)}


def _agree(call: MagicCall) -> Analysis:
    line = call.line
    texts = [*line.operands, line.response] if line.response else line.operands
    operands = [call.scope.resolve(text) for text in texts]
    if call.scope.table and not operands:
        unnamed = _unnamed_columns(call, call.scope.table)
        operands += unnamed.raters
        call = _noting(call, unnamed.note(unnamed.raters))
    if len(operands) < 2 or "truth" in line.options:
        raise CorrmagicError("--agree takes two or more measurements of the same thing: %corr scale_a scale_b --agree.")
    return call.analyse("agree", operands, ", ".join(texts))


def _has_several_columns(operand: str | Named) -> bool:
    shape = getattr(operand.value, "shape", ()) if isinstance(operand, Named) else ()
    return len(shape) == 2 and min(shape) > 1


def _score(call: MagicCall) -> Analysis:
    truth = call.scope.resolve(call.line.options["truth"])
    models = [call.scope.resolve(text) for text in call.line.operands]
    if call.scope.table and not models:
        unnamed = _unnamed_columns(call, call.scope.table, truth)
        models += unnamed.models
        call = _noting(call, unnamed.note(unnamed.models))
    if call.line.response is not None or not models:
        raise CorrmagicError("Name the predictions after the truth: %corr --truth y_test ridge, forest.")
    return call.analyse("score", [truth, models[0] if len(models) == 1 else models])
