"""Naming an option as the caller would write it: `--log x` after a magic, and `log="x"` after a function."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum
from typing import Any

_SHORT_FLAGS = {"data": "-d", "k": "-k", "var": "-v", "measures": "--measure"}
_NO_VALUE = object()


class Language(Enum):
    MAGIC = "magic"
    FUNCTION = "function"


# Messages are written deep inside the readers and checks, which need know nothing else about the call.
_language = ContextVar("language", default=Language.FUNCTION)


@contextmanager
def using_language(language: Language) -> Iterator[None]:
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def spell(name: str, value: Any = _NO_VALUE) -> str:
    """An option, with or without a value, in the language of whoever is being answered."""
    if _language.get() is Language.MAGIC:
        return flag(name) if value is _NO_VALUE else as_flag(name, value)
    if value is _NO_VALUE:
        return f"{name}="
    return f"{name}={json.dumps(value, ensure_ascii=False) if isinstance(value, str) else as_python(value)}"


def flag(name: str) -> str:
    return _SHORT_FLAGS.get(name, "--" + name.replace("_", "-"))


def as_flag(name: str, value: Any) -> str:
    if value is True:
        return flag(name)
    if value in (".", ","):  # a decimal mark
        return f"{flag(name)} {value}"
    values = value if isinstance(value, list | tuple) else [value]
    return f"{flag(name)} {','.join(quote(item) if isinstance(item, str) else str(item) for item in values)}"


def as_python(value: Any) -> str:
    return repr(list(value) if isinstance(value, tuple) else value)


def quote(name: str) -> str:
    """A column's name as a magic's line needs it."""
    if re.fullmatch(r"[^\W\d][\w.]*", name):
        return name
    name = re.sub(r"\r\n?|\n", "↵", name)  # a line cannot hold a break, so the magics take this sign for one
    if "\\" in name or '"' in name:
        return f"“{name}”" if "`" in name else f"`{name}`"
    return f'"{name}"'
