"""Something corrmagic has to say about the data."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class Finding:
    """Something corrmagic has to say about the data.

    Attributes
    ----------
    code : str
        Its kind, such as "curved" or "influential".
    level : str
        "warning" if the headline numbers mislead, and otherwise "note".
    message : str
        What was found, in plain words.
    rows : tuple of int
        The rows that it is about, by their position in the input, from 0.
    remedy : dict
        The keyword arguments that answer it, such as {"log": "y"}. It is empty where nothing does.
    columns : tuple of str
        The names of the columns that it is about.
    """

    code: str
    level: Literal["warning", "note"]
    message: str
    rows: tuple[int, ...] = ()
    remedy: dict[str, Any] = field(default_factory=dict, hash=False)
    columns: tuple[str, ...] = ()
    # The others serve the views, and are not public.
    is_prominent: bool = field(default=False, repr=False)  # a note that is never folded, as it changed the numbers
    gist: str = field(
        default="", repr=False, compare=False
    )  # a short clause for the verdict, if its code's is too vague
    advice: str = field(default="", repr=False, compare=False)  # what is left to say once a verdict has told the rest
    is_told: bool = field(default=False, repr=False, compare=False)  # the verdict above it has
    on_screen: str = field(default="", repr=False, compare=False)  # the message with guessed labels, if it has any

    @property
    def under_the_verdict(self) -> str:
        """The message, less what the verdict has told."""
        return self.advice if self.is_told and self.advice else self.message

    def __str__(self) -> str:
        """Give the message."""
        return self.message


def warnings_first(findings: Iterable[Finding | None]) -> tuple[Finding, ...]:
    """Put the warnings before the notes, and drop the checks that found nothing."""
    return tuple(sorted(filter(None, findings), key=lambda finding: finding.level != "warning"))
