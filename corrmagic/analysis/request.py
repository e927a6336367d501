"""From a Spec and the data that it was asked of, to an analysis. Magics and functions both come through here."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any

from corrmagic.analysis.base import Analysis
from corrmagic.analysis.pair import engine_source
from corrmagic.analysis.pair import view as pair_view
from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.analysis.rankings.request import ListRequest
from corrmagic.analysis.tables.agree import AgreeAnalysis
from corrmagic.analysis.tables.matrix import MatrixAnalysis
from corrmagic.analysis.tables.raters import RatersAnalysis
from corrmagic.analysis.tables.regress import RegressAnalysis
from corrmagic.analysis.tables.score import ModelsAnalysis, ScoreAnalysis, refuse_a_doubtful_event
from corrmagic.analysis.tables.screen import ScreenAnalysis
from corrmagic.engines.parquet import open_parquet
from corrmagic.engines.source import open_engine
from corrmagic.engines.summary import Summary
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs import limits
from corrmagic.inputs.columns.declared import as_declared
from corrmagic.inputs.columns.variables import Named, named
from corrmagic.inputs.files.opening import is_path, open_table
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.rows.categories import on_one_scale, with_two_levels_as_numbers
from corrmagic.inputs.rows.chosen_columns import UnnamedColumns
from corrmagic.inputs.rows.design import Interaction, Term, in_model_order, interaction_in, products_of
from corrmagic.inputs.rows.factors import MarkedFactor, as_predictor, with_mark_read
from corrmagic.inputs.rows.observations import Observations, observe
from corrmagic.inputs.rows.several import holds_named_series, observe_table, several
from corrmagic.inputs.rows.tally import EVERY_COLUMN, refuse_a_two_way_table, stacked
from corrmagic.inputs.table import Table, from_frame
from corrmagic.progress import working
from corrmagic.spec.language import spell
from corrmagic.spec.option import Source, ValueKind, log_sources, logging_inputs
from corrmagic.spec.options import OPTIONS
from corrmagic.spec.spec import Spec


def analyse(
    spec: Spec, operands: Sequence[Any], options: Mapping[str, Any], reading: Reading | None = None
) -> Analysis:
    """`options` holds the keyword arguments, data included. A magic, which has read its table, brings `reading`."""
    reading = reading or Reading.of(spec)
    with logging_inputs() as log:
        spec = replace(spec, files_read=log.files)
        if spec.function in _BUILDERS:
            analysis = _BUILDERS[spec.function](_Request(spec, operands, options, reading), *operands)
        else:
            analysis = ListRequest(spec, options, reading).answer(operands)
    if spec["item"] is not None and Source.ITEM_FIELD not in log.sources:
        raise CorrmagicError(f"{spell('item', spec['item'])} names nothing: it applies to {Source.ITEM_FIELD.value}.")
    unused = spec.unused_options(log.sources)
    return replace(analysis, notes=(*analysis.notes, *unused)) if unused else analysis


def open_data(data: Any, reading: Reading, max_rows: int) -> Table:
    with working("Reading the data"):
        table = open_parquet(os.path.expanduser(data), max_rows) if is_path(data) else open_engine(data, max_rows)
        if table is None:
            return open_table(data, reading).as_declared(reading)
    log_sources(Source.ENGINE)
    return table.as_declared(reading)


@dataclass(frozen=True)
class _Request:
    spec: Spec
    operands: Sequence[Any]
    options: Mapping[str, Any]
    reading: Reading

    @cached_property
    def _named_columns(self) -> dict[str, Any]:
        given = {name: value for name, value in self.options.items() if value is not None}
        return {name: value for name, value in given.items() if OPTIONS[name].takes.is_column}

    @cached_property
    def extras(self) -> dict[str, list[Any]]:
        """For each option that takes columns, their names or values."""
        listed = {}
        for name, value in self._named_columns.items():
            listed[name] = self._several(value, name) if OPTIONS[name].takes is ValueKind.COVARIATES else [value]
        return {name: list(map(self.declared, columns)) for name, columns in listed.items() if columns}

    def _several(self, value: Any, option: str) -> list[Any]:
        if isinstance(value, str):
            return [value] if self.table is None or value in self.table else value.split(",")
        if not isinstance(value, list | tuple):
            return several(value, None, option)
        could_be_names = self.table is not None and len(value) <= len(self.table.names)
        is_list_of_columns = all(could_be_names if isinstance(one, str) else _is_series(one) for one in value)
        return list(value) if is_list_of_columns else [value]

    @cached_property
    def table(self) -> Table | None:
        data = self.options.get("data")
        if data is None and self.spec.function not in ("matrix", "screen"):
            return None
        as_typed = [value for name, value in self._named_columns.items() if OPTIONS[name].takes.is_verbatim]
        is_two_way = _names([self.options.get("counts")]) == (EVERY_COLUMN,)
        reading = replace(
            self.reading, wanted=_names(self.operands), verbatim=_names(as_typed), needs_header=is_two_way
        )
        table = data if isinstance(data, Table) else open_data(data, reading, self.spec["max_rows"])
        return stacked(table) if is_two_way else table

    def observe(self, variables: Sequence[tuple[Any, str]], **how: bool) -> Observations:
        declared = [(self.declared(value), name) for value, name in variables]
        return observe(
            declared, self.table, self.extras, align=self.spec["align"], keep_totals=self.reading.keep_totals, **how
        )

    def observe_table(self, columns: Any, response: Named | None = None) -> Observations:
        assert self.table is not None
        chosen = self.declared_each(columns)
        is_a_series = bool(self.spec["changes"])  # in which a category has no changes
        return observe_table(
            self.table,
            chosen,
            self.extras,
            self.spec["align"],
            response,
            with_categories=not is_a_series,
            keep_totals=self.reading.keep_totals,
        )

    def declared(self, value: Any) -> Any:
        """A variable with the user's marks for missing values taken out. A table sees to its own columns."""
        value = with_mark_read(value, self.table)
        if isinstance(value, str | int) or not self.reading.declares_values:
            return value
        variable = named(value, "")
        series = as_declared(variable, self.reading)
        return replace(variable, value=series) if variable.name else series

    def declared_each(self, columns: Any) -> Any:
        return list(map(self.declared, columns)) if isinstance(columns, list) else columns

    def spec_for(self, given: Observations) -> Spec:
        """The Spec, with the rows to exclude as checked numbers."""
        if given.has_indexes:
            log_sources(Source.INDEXES)
        excluded = given.row_numbers(self.options.get("exclude"))
        return self.spec.but(exclude=excluded) if excluded else self.spec


def _names(given: Sequence[Any]) -> tuple[str, ...]:
    """Also those in a short list, as of predictors."""
    lists = [one for one in given if isinstance(one, list | tuple) and len(one) <= limits.COLUMNS]
    return tuple(name for name in chain(given, *lists) if isinstance(name, str))


def _is_series(value: Any) -> bool:
    return isinstance(value, Named) or hasattr(value, "__len__")


def _corr(request: _Request, x: Any, y: Any) -> Analysis:
    scan = engine_source.scan_of(request.table, [(x, x), (y, y)], request.extras, request.spec)
    if scan is None:
        given = request.observe([(x, "x"), (y, "y")], search_groups=True)
    elif engine_source.can_fetch(scan):
        given = engine_source.fetch(scan, request.extras)
    else:
        engine_source.check_request(scan, request.spec, request.options)
        return pair_view.checked(PairAnalysis.in_engine(request.spec, Summary(scan)))
    return pair_view.checked(PairAnalysis(request.spec_for(given), given).validated())


def _matrix(request: _Request, columns: Any) -> Analysis:
    table = request.table
    assert table is not None
    if columns is None and "counts" not in request.extras:
        refuse_a_two_way_table(table)
    given = request.observe_table(columns)
    scales = {column.name for column in given.columns if column.is_category and column.is_ordered}
    in_words = frozenset(table.holding("text") if columns is None else ()) - scales
    return MatrixAnalysis(request.spec_for(given), given, table.keys, in_words, is_whole=columns is None).validated()


def _screen(request: _Request, y: Any, columns: Any) -> Analysis:
    table = request.table
    assert table is not None
    response = named(table.variable(request.declared(y)), "y")
    given = request.observe_table(columns, response)
    return ScreenAnalysis(request.spec_for(given), given, is_whole=columns is None).validated()


def _agree(request: _Request, *raters: Any) -> Analysis:
    note = None
    if len(raters) == 1:
        raters, note = _raters_in(raters[0], request)
    if len(raters) < 2:
        raise CorrmagicError("Agreement needs two or more columns.")
    limits.enforce(len(raters), limits.CONTROLLED_COLUMNS, "The comparison", "columns", "Name those that you need.")
    unnamed = "ab" if len(raters) == 2 else [f"rater {index + 1}" for index in range(len(raters))]
    given = request.observe(list(zip(raters, unnamed)), keeps_levels=True)
    columns = on_one_scale(given.columns)
    given = replace(given, findings=(*given.findings, *columns[0].notes, *filter(None, [note])))
    if columns[0].is_category:
        return RatersAnalysis(request.spec_for(given), replace(given, columns=columns)).validated()
    pairs = replace(given, columns=columns[::-1]).against_truth()  # refuses kinds that differ
    if len(pairs) > 1:
        return RatersAnalysis(request.spec_for(given), given).validated()
    return AgreeAnalysis(request.spec_for(given), given).validated()


def _raters_in(given: Any, request: _Request) -> tuple[tuple[Named, ...], Finding | None]:
    """The columns of one argument. Of a data frame, they are those that a magic would take."""
    table = from_frame(given) if hasattr(given, "columns") else None
    if table is None:
        return tuple(several(given, request.table, "rater")), None
    taken = {named(one, "").name for columns in request.extras.values() for one in columns}
    unnamed = UnnamedColumns(table.as_declared(request.reading), taken)
    return tuple(Named(name, table[name]) for name in unnamed.raters), unnamed.note(unnamed.raters)


def _regress(request: _Request, y: Any, x: Any) -> Analysis:
    predictors, terms = _predictors_and_terms(request, y, x)
    limits.enforce(len(predictors), limits.MATRIX_COLUMNS, "The model", "predictors", "Use fewer.")
    variables = [(y, "y"), *((as_predictor(request.declared(predictor)), "x") for predictor in predictors)]
    given = request.observe(variables, keeps_levels=True)
    response = with_two_levels_as_numbers(given.columns[0])
    given = replace(given, columns=(response, *given.columns[1:]), findings=(*given.findings, *response.notes))
    return RegressAnalysis(request.spec_for(given), given, terms).validated()


def _predictors_and_terms(request: _Request, y: Any, x: Any) -> tuple[list[Named], tuple[Term, ...]]:
    table = request.table
    listed = [x] if isinstance(x, str) else x
    is_formula = isinstance(listed, list | tuple) and all(isinstance(one, str | Named | Interaction) for one in listed)
    if not (is_formula and listed):
        predictors = several(x, table, "x", y)
        return predictors, tuple((index,) for index in range(len(predictors)))

    def name_of(member: str | Named) -> str:
        return member if isinstance(member, str) else member.name

    products = [
        [with_mark_read(member, table) for member in members]
        for written in listed
        for members in products_of(interaction_in(written, table))
    ]
    # A column that stands both as a number and as C(column) is two predictors.
    members = {(name_of(one), isinstance(one, MarkedFactor)): one for one in chain(*products)}
    indexes = {key: index for index, key in enumerate(members)}
    terms = (tuple(indexes[name_of(one), isinstance(one, MarkedFactor)] for one in term) for term in products)
    return several(list(members.values()), table, "x"), in_model_order(terms)


def _score(request: _Request, truth: Any, predicted: Any) -> Analysis:
    are_named = holds_named_series(predicted, request.table)
    if are_named:
        asked = list(predicted.items())
    else:
        asked = [(model, model) for model in (predicted if isinstance(predicted, list | tuple) else [predicted])]
    pairs = _pairs_to_score(request, truth, predicted, asked)
    scores = tuple(ScoreAnalysis(pair.spec, pair.observations, pair.summary) for pair in pairs)
    refuse_a_doubtful_event(scores)
    return ModelsAnalysis(scores[0].spec, scores) if are_named or len(scores) > 1 else scores[0]


def _pairs_to_score(request: _Request, truth: Any, predicted: Any, asked: list[tuple[Any, Any]]) -> list[PairAnalysis]:
    scan = engine_source.scan_of(request.table, [(truth, truth), *asked], request.extras, request.spec)
    if scan is None:
        models = several(predicted, request.table, "predicted", truth)
        limits.enforce(len(models), limits.LISTS, "The comparison", "models", "Check that each is one column.")
        given = request.observe([(truth, "truth"), *((model, "") for model in models)])
    elif engine_source.can_fetch(scan):
        given = engine_source.fetch(scan, request.extras)
    else:
        engine_source.check_request(scan, request.spec, request.options)
        engine_source.without_rows(scan).against_truth()  # refuses kinds that differ
        summaries = [Summary(scan, (index, 0), with_errors=True) for index in range(1, len(scan.names))]
        return [PairAnalysis.in_engine(request.spec, summary) for summary in summaries]
    spec = request.spec_for(given)
    return [PairAnalysis(spec, pair) for pair in given.against_truth()]


_BUILDERS: dict[str, Callable[..., Analysis]] = {
    "corr": _corr,
    "matrix": _matrix,
    "screen": _screen,
    "agree": _agree,
    "regress": _regress,
    "score": _score,
}
