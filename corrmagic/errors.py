"""The one exception, and the phrasing that refusals share."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from importlib.util import find_spec


class CorrmagicError(ValueError):
    """A refusal: the message names the cause and the way out."""


def did_you_mean(wanted: str, known: Iterable[str], synonyms: Mapping[str, str] | None = None) -> str:
    """A sentence, with a leading space, naming the nearest known name; empty when none is near."""
    by_lower = {name.lower(): name for name in known} | dict(synonyms or {})
    close = get_close_matches(wanted.lower()[:200], by_lower, n=1)
    return f" Did you mean {by_lower[close[0]]!r}?" if close else ""


def require(module: str, *, extra: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise CorrmagicError(
            f"{purpose} needs {module} (corrmagic's extra '{extra}'). Install it with: %pip install {module}"
        )
