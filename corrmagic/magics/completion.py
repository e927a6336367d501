"""Tab completion of options, variables, files and columns. It never evaluates what was typed."""

import glob
import os
import re
from typing import Any

from IPython.core import completer

from corrmagic.engines.dialects import dialect_of
from corrmagic.engines.source import open_engine
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.files.opening import open_table, read_paste
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.table import from_frame
from corrmagic.magics.parsing import plain
from corrmagic.spec.language import quote
from corrmagic.spec.option import Option, ValueKind
from corrmagic.spec.options import of_magic

_MAGIC = re.compile(r"\s*(?:[\w.]+\s*=\s*)?(%%?)(corr|rankcompare)\s(.*)")
_DATA = re.compile(r"""(?:^|\s)(?:-d|--data)[\s=]+("[^"]*"|'[^']*'|\S+)""")
_TYPED = re.compile(r"""(?:"[^"]*"|'[^']*'|[^"'])*?("[^"]*|'[^']*|[^\s,~+("']*)""")
_AWAITING_A_VALUE = re.compile(r"(?<!\S)(-[\w-]+)(?:=|\s+)(?:\S*,)?$")  # also after a comma, for several values
_LARGEST_FILE_TO_OPEN = 5_000_000


def register(shell: Any) -> None:
    # IPython 7, which Colab runs, knows only matchers that return plain strings.
    matcher = _matcher(shell) if hasattr(completer, "context_matcher") else _plain_matcher(shell)
    matchers = shell.Completer.custom_matchers
    matchers[:] = [*(m for m in matchers if getattr(m, "__module__", "") != __name__), matcher]


def _matcher(shell: Any) -> Any:
    def complete(context: Any) -> Any:
        typed, offers = _complete(context.text_until_cursor, context.line_with_cursor, context.full_text, shell.user_ns)
        return {
            "completions": [completer.SimpleCompletion(text, type=kind) for text, kind in offers.items()],
            "suppress": bool(offers),  # with nothing to offer, as after `df.`, IPython's own completers take over
            "matched_fragment": typed,
            "ordered": True,
        }

    return completer.context_matcher(identifier="corrmagic.complete", priority=100)(complete)


def _plain_matcher(shell: Any) -> Any:
    def complete(token: str) -> list[str]:
        line = shell.Completer.line_buffer
        typed, offers = _complete(shell.Completer.text_until_cursor, line, line, shell.user_ns)
        return [
            token.removesuffix(typed) + offer if token.endswith(typed) else offer[len(typed) - len(token) :]
            for offer in offers
        ]

    return complete


def _complete(until_cursor: str, line: str, cell: str, variables: dict[str, Any]) -> tuple[str, dict[str, str]]:
    """The word that is being typed, and what it may become, each with its kind."""
    found = _MAGIC.fullmatch(until_cursor[-2000:])
    typed = _TYPED.fullmatch(found[3]) if found else None
    if not (found and typed):
        return "", {}
    before, word = found[3][: typed.start(1)], typed[1]
    if word.startswith("--") and "=" in word:
        flag, _, word = word.partition("=")
        before += f"{flag}="
    body = cell.partition("\n")[2] if found[1] == "%%" else None
    return word, _offers(word, before, of_magic(found[2]), variables, line, body)


def _offers(
    typed: str,
    before: str,
    known: list[Option],
    variables: dict[str, Any],
    line: str,
    body: str | None,
) -> dict[str, str]:
    if before.endswith("["):
        return {}
    if typed.startswith("-"):
        return {flag: "option" for option in known for flag in option.flags if flag.startswith(typed)}
    awaiting = _AWAITING_A_VALUE.search(before)
    option = next((option for option in known if awaiting and awaiting[1] in option.flags), None)
    if option and (values := option.choices or option.examples):
        return {value: "value" for value in values if _starts(value, typed)}
    opened = typed[:1] if typed[:1] in ("'", '"') else ""
    start = typed[len(opened) :]
    wants_table = option is not None and option.takes is ValueKind.TABLE
    columns = [] if wants_table else [name for name in _columns(line, body, variables) if _starts(name, start)]
    if columns:
        return {opened + name + opened if opened else quote(name): "column" for name in columns}
    visible = () if opened else (name for name in variables if name[:1] != "_" and name not in ("In", "Out"))
    offers = {name: "variable" for name in visible if _starts(name, start) and not callable(variables[name])}
    for path in sorted(glob.glob(glob.escape(start) + "*"))[:200]:
        mark = opened or '"' * bool(re.search(r"[\s,~#()]", path))
        offers[mark + path + ("/" if os.path.isdir(path) else mark)] = "path"
    return offers


def _starts(name: str, typed: str) -> bool:
    return name.casefold().startswith(typed.casefold())


def _columns(line: str, body: str | None, variables: dict[str, Any]) -> list[str]:
    source = plain(found[1]) if (found := _DATA.search(line)) else ""
    try:
        if body:
            return read_paste("\n".join(body.split("\n", 50)[:50]), Reading()).names
        if source in variables:
            table = (
                open_engine(variables[source], 0) if dialect_of(variables[source]) else from_frame(variables[source])
            )
            return table.names if table else []
        if os.path.isfile(source) and os.path.getsize(source) < _LARGEST_FILE_TO_OPEN:
            return open_table(source, Reading()).names
    except CorrmagicError:
        pass  # running the line will say what is wrong
    return []
