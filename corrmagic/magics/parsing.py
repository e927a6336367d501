"""The parser of a magic's line. shlex and IPython's own splitter both break `df["body mass"]`."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from corrmagic.errors import CorrmagicError, did_you_mean
from corrmagic.inputs import limits
from corrmagic.names import shorten
from corrmagic.spec.option import Option

_QUOTES = {'"': '"', "'": "'", "`": "`", "“": "”", "‘": "’"}
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_APOSTROPHE = re.compile(r"(?<!\w)(?![frb]{1,2}$)\w+$", re.IGNORECASE)
_EXPONENT_SIGN = re.compile(r"(?<![\w.])[\d.]+[eE]\+")
_OTHER_WORDS = {
    **dict.fromkeys(["--group", "--groupby", "--hue", "--colour", "--segment"], "--by"),
    **dict.fromkeys(["--metric", "--metrics"], "--measure"),
    **dict.fromkeys(["--out", "--output"], "--save"),
    "--partial": "--control",
    "--drop": "--exclude",
}


@dataclass(frozen=True)
class Text:
    """A piece of the line, and a copy in which all that is quoted or bracketed is blanked to `_`."""

    raw: str
    outer: str

    def __getitem__(self, part: slice) -> "Text":
        return Text(self.raw[part], self.outer[part])

    def split(self, pattern: str) -> list["Text"]:
        cuts = [
            0,
            *(end for found in re.finditer(pattern, self.outer) for end in found.span()),
            len(self.raw),
        ]
        return [self[start:end].strip() for start, end in zip(cuts[::2], cuts[1::2])]

    def strip(self) -> "Text":
        return self[len(self.outer) - len(self.outer.lstrip()) : len(self.outer.rstrip())]


@dataclass(frozen=True)
class ParsedLine:
    options: dict[str, str]  # as typed; a flag's value is ""
    operands: list[str]
    response: str | None = None  # left of ~; the operands are then the predictors


def scan(line: str) -> Text:
    """The line with its quotes and brackets found, and without a comment or a trailing semicolon."""
    limits.enforce(len(line), limits.LINE_CHARACTERS, "The line", "characters", "Put the values in a variable.")
    outer: list[str] = []
    closers: list[str] = []
    quote, escaped = "", False
    for index, char in enumerate(line):
        inside = bool(quote or closers)
        if quote:
            quote, escaped = "" if char == quote and not escaped else quote, char == "\\" and not escaped
            escaped = escaped and quote in "'\""
        elif char in _QUOTES and not _APOSTROPHE.search(line[max(index - 4, 0) : index]):
            quote = _QUOTES[char]
        elif char == "#" and not closers and line[index - 1 : index].strip() == "":
            break
        elif char in _BRACKETS:
            closers.append(_BRACKETS[char])
            limits.enforce(len(closers), limits.NESTING, "The line", "nested brackets", "Put a part in a variable.")
        elif char in _BRACKETS.values() and (not closers or closers.pop() != char):
            raise CorrmagicError(
                f"The {char} at character {index + 1} closes nothing. Put a name that holds one in quotes."
            )
        outer.append("_" if inside or quote or closers else char)
    if missing := quote or "".join(closers[-1:]):
        raise CorrmagicError(f"The line ends before its closing {missing}. Add it, or put the whole name in quotes.")
    kept = re.sub(r"(?<![\s;])[\s;]+$", "", "".join(outer))
    return Text(line[: len(kept)], kept).strip()


def unquote(token: str) -> str | None:
    """What stands between a token's quotes, backslashes and all, as in a Windows path; else None."""
    closer = _QUOTES.get(token[:1])
    if closer is None or len(token) < 2 or token[-1] != closer or closer in token[1:-1].replace("\\" + closer, ""):
        return None
    return token[1:-1].replace("\\" + closer, closer)


def plain(token: str) -> str:
    inner = unquote(token)
    return token if inner is None else inner


def parse(line: str, known: Sequence[Option]) -> ParsedLine:
    options, rest = _take_options(scan(line), known)
    if not rest.raw:
        return ParsedLine(options, [])
    sides = rest.split(r"(?<=[^\s,])\s*~")
    if len(sides) > 2:
        raise CorrmagicError("The line has more than one ~. Write it as y ~ x, with other uses of ~ in parentheses.")
    if len(sides) == 2:
        terms = Text(sides[1].raw, _EXPONENT_SIGN.sub(lambda found: "_" * len(found[0]), sides[1].outer)).split(r"\+")
        return ParsedLine(options, _filled(terms, "+ or ~"), sides[0].raw)
    if "," in rest.outer:
        return ParsedLine(options, _filled(rest.split(","), "comma"))
    return ParsedLine(options, [part.raw for part in rest.split(r"\s+")])


def _filled(parts: list[Text], between: str) -> list[str]:
    if not all(part.raw for part in parts):
        raise CorrmagicError(f"A name is missing beside a {between}. Add it, or remove the {between}.")
    return [part.raw for part in parts]


def _likely_flag(typed: str, flags: Collection[str]) -> str:
    """A hint at the flag that was meant. Other tools have other words for the same options."""
    return did_you_mean(typed, flags, {word: flag for word, flag in _OTHER_WORDS.items() if flag in flags})


def _take_options(text: Text, known: Sequence[Option]) -> tuple[dict[str, str], Text]:
    by_flag = {flag: option for option in known for flag in option.flags}
    options: dict[str, str] = {}
    rest: list[Text] = []
    tokens = (text[slice(*found.span())] for found in re.finditer(r"\S+", text.outer))
    for token in tokens:
        flag, equals, value = token.raw.partition("=") if token.raw.startswith("--") else (token.raw, "", "")
        if (option := by_flag.get(flag)) is None:
            if re.fullmatch(r"(--|[–—])[^\W\d][\w-]*", flag):
                hint = _likely_flag(flag, by_flag) or " See --help for the options."
                raise CorrmagicError(f"There is no option {shorten(flag)}.{hint}")
            if "-k" in by_flag and re.fullmatch(r"-k=?\d+", flag):
                raise CorrmagicError(f"Write {flag} as: -k {flag.lstrip('-k=')}.")
            rest.append(token)
            continue
        if option.name in options:
            raise CorrmagicError(f"{flag} is given twice. Keep one.")
        if option.placeholder and not equals:
            value = next((following.raw for following in tokens), "")
        if bool(option.placeholder) != bool(value) or value in by_flag:
            raise CorrmagicError(f"Write {flag} as: {flag} {option.placeholder}".strip() + ".")
        options[option.name] = value
    return options, Text(" ".join(token.raw for token in rest), " ".join(token.outer for token in rest))
