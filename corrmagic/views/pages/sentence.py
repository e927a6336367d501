"""A pair's result as a paper would report it."""

import math

from corrmagic import wording
from corrmagic.analysis.pair import CoefficientRow, PairAnalysis
from corrmagic.views.pages.corr import adjustment
from corrmagic.views.pages.equation import equation
from corrmagic.wording import fixed


def sentence(pair: PairAnalysis) -> str:
    x, y = pair.sample.columns
    stated = [_stated(row, pair.confidence) for row in pair.coefficient_rows if not math.isnan(row.value)]
    main = f"The correlation between {x.title} and {y.title} (n = {pair.n:,}) was {', '.join(stated) or 'undefined'}"
    if pair.model:
        main += f"; the least-squares line was {equation(pair)} (R² = {fixed(pair.fit.r2, 2)})"
    sentences = [f"{main}."]
    if pair.excluded:
        before = pair.all_rows.leading_row
        sentences.append(
            f"We excluded {wording.count(len(pair.excluded), 'observation')} "
            f"({wording.row_list(pair.excluded, 20)}, counted from 0); "
            f"with all rows, {before.kind.symbol} = {fixed(before.value, 2)}."
        )
    if pair.source.dropped:
        dropped = wording.count(pair.source.dropped, "observation")
        sentences.append(f"We left out {dropped} with a missing or unusable value.")
    return " ".join([*sentences, adjustment(pair.picked_from)]).strip()


def _stated(row: CoefficientRow, confidence: float) -> str:
    details = wording.p_value(row.pvalue)
    if not math.isnan(row.ci[0]):
        details = f"{wording.level(confidence)} CI {wording.interval(*row.ci)}, {details}"
    return f"{row.kind.label} = {fixed(row.value, 2)} ({details})"
