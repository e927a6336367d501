"""Writing a result to a file, in the format that its suffix names."""

import io
import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, cast

from corrmagic import __version__, wording
from corrmagic.analysis.base import Analysis
from corrmagic.analysis.rankings.leaderboard import LeaderboardAnalysis
from corrmagic.analysis.tables.many_pairs import ManyPairs
from corrmagic.errors import CorrmagicError
from corrmagic.names import shorten
from corrmagic.progress import working
from corrmagic.results.base import Result, analysis_of
from corrmagic.spec.options import SAVED_FORMATS
from corrmagic.views import html, static, tables_as_text
from corrmagic.views.assets import asset
from corrmagic.views.pages import runs
from corrmagic.views.show import report_of


def save(result: Result, given: str | os.PathLike[str]) -> None:
    path = Path(os.path.expanduser(given))
    suffix = path.suffix.lower()
    if suffix not in SAVED_FORMATS:
        raise CorrmagicError(
            f"{path.name or given} needs one of the suffixes {wording.listing(SAVED_FORMATS, 12, 'or')}."
        )
    if not path.parent.is_dir():
        raise CorrmagicError(f"There is no folder {path.parent} to save {path.name} in. Make it first.")
    if path.exists():
        _refuse_to_replace(path, analysis_of(result).spec.files_read)
    with working("Saving"):
        content = _content(result, suffix)
    try:
        _replace(path.resolve(), content if isinstance(content, bytes) else content.encode(errors="replace"))
    except OSError as error:
        raise CorrmagicError(f"{path} could not be written: {error.strerror}.") from None


def _refuse_to_replace(path: Path, files_read: Iterable[str]) -> None:
    if any(os.path.exists(file) and path.samefile(file) for file in files_read):
        raise CorrmagicError(f"{path} holds the data, which saving would overwrite. Choose another name.")
    if not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):  # the mode speaks for root too
        raise CorrmagicError(f"{path} is read-only. Choose another name.")


def _replace(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that a failure leaves the old file whole."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, "draft")
        draft.write_bytes(content)
        if path.is_file():
            shutil.copymode(path, draft)
        draft.replace(path)


def _content(result: Result, suffix: str) -> str | bytes:
    match suffix:
        case ".html":
            return _page(analysis_of(result))
        case ".json":
            return json.dumps(result.to_dict(), ensure_ascii=False, indent=1) + "\n"
        case ".csv":
            return tables_as_text.as_csv(result.to_frame()).encode("utf-8-sig", "replace")  # Excel needs the mark
        case ".md" | ".tex" if not hasattr(result, "to_table"):
            raise CorrmagicError(f"Only a table of pairs or of runs is saved as {suffix}. Save this as .html or .csv.")
        case ".md" | ".tex":
            write = tables_as_text.as_markdown if suffix == ".md" else tables_as_text.as_latex
            return write(cast(Any, result).to_table())
    file = io.BytesIO()
    result.figure().savefig(file, format=suffix[1:], dpi=200)
    return file.getvalue()


def _page(analysis: Analysis) -> str:
    report = report_of(analysis).for_a_file()
    parts = [static.as_one_page(report, for_phones=True)]
    for heading, opened in _worth_opening(analysis).items():
        parts += [f"<h2>{html.attribute(heading)}</h2>", *map(_folded, opened)] if opened else []
    line = shorten(analysis.code().partition("\n")[0], 600)  # without a paste, whose other columns may be private
    footer = f"Made with corrmagic {__version__} by <code>{html.escape(line)}</code>"
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{html.attribute(report.title)}</title><style>{asset('page.css')}</style></head>\n"
        f"<body>{''.join(parts)}<footer>{footer}</footer></body></html>\n"
    )


def _folded(part: Analysis) -> str:
    report = report_of(part).for_a_file()
    page = static.as_one_page(report, for_phones=True)
    return f"<details><summary>{html.escape(report.title)}</summary>{page}</details>"


def _worth_opening(analysis: Analysis) -> Mapping[str, Sequence[Analysis]]:
    """Give, by their headings, the parts that a dashboard would open on a click."""
    if isinstance(analysis, LeaderboardAnalysis):
        return runs.worth_opening(analysis)
    if isinstance(analysis, ManyPairs):
        return {heading: [analysis.pair(*cell) for cell in some] for heading, some in analysis.worth_opening().items()}
    return {}
