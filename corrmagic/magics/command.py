"""The command `corrmagic`: the magics' lines in a terminal, where operands are columns and files."""

import ast
import errno
import io
import os
import re
import shutil
import stat
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, TextIO

from corrmagic import __version__, wording
from corrmagic.errors import CorrmagicError
from corrmagic.inputs import limits
from corrmagic.inputs.files.opening import decoded, existing_file
from corrmagic.magics import corr, rankcompare
from corrmagic.magics.call import MagicCall
from corrmagic.magics.help import listed_options
from corrmagic.magics.parsing import ParsedLine, parse, plain
from corrmagic.magics.scope import Scope, names_a_file
from corrmagic.progress import TerminalLine, end_progress, working
from corrmagic.results.base import result_of
from corrmagic.spec.language import Language, quote, using_language
from corrmagic.spec.option import Option, ValueKind, log_files, logging_inputs
from corrmagic.spec.options import OPTIONS, of_magic
from corrmagic.views import show
from corrmagic.views.text import USUAL_WIDTH

_RUNNERS = {"corr": corr.run, "rankcompare": rankcompare.run}
_USAGE = """Usage: corrmagic corr … | corrmagic rankcompare … | corrmagic --version

    corrmagic corr -d cars.csv "mpg ~ wt" --save report.html
    corrmagic corr cars.csv                  every pair of a table
    corrmagic corr < pasted.txt              a table on standard input
    corrmagic rankcompare old.run new.run --qrels judged.qrels --gate 0.01

It exits with 1 if a gate fails, with 2 on a refusal, and otherwise with 0.
corrmagic corr --help and corrmagic rankcompare --help list the options."""
_NOTEBOOK_ONLY = ("var", "static")
_NEEDS_NO_QUOTES = re.compile(r"[\w./*:+,=@~-]+|C\(\w+\),?|[^/]*[^/=]~.*|.* ~ .*|(\"[^\"]*\",?)+")
_NUMBERS = re.compile(r"[-+\d._,e]+")


class _ColumnsAndFiles(Scope):
    """The scope of a terminal, which evaluates nothing."""

    def _starts_with_a_defined_name(self, tree: ast.Expression, aliases: dict[str, str]) -> bool:
        return False

    def value(self, text: str) -> Any:
        if stretch := re.fullmatch(r"range\((\d{1,9}), ?(\d{1,9})\)", text):
            return range(*map(int, stretch.groups()))
        if re.fullmatch(r"[\d.]+%", text):
            raise CorrmagicError(f"Write {text} as a share, such as 0.95.")
        with suppress(ValueError, SyntaxError):
            if _NUMBERS.fullmatch(text) and not os.path.isfile(text):
                return ast.literal_eval(text)
        return super().value(text)

    def _unknown(self, name: str, tree: ast.Expression | None, *, was_quoted: bool) -> CorrmagicError:
        if self.table is None:
            existing_file(name)  # which says what is wrong
        return super()._unknown(name, None, was_quoted=True)


class _GateFailed(Exception):
    """A gate has failed. Unlike an AssertionError, this cannot come from a fault of ours."""


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows lacks the minus sign and the plot's characters
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        _run(list(sys.argv[1:] if arguments is None else arguments))
    except _GateFailed as failure:
        _print(str(failure), sys.stderr)
        return 1
    except CorrmagicError as error:
        _print(f"corrmagic: {error}", sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except Exception:  # Python's own status would be that of a failed gate
        _print(traceback.format_exc(), sys.stderr)
        return 70
    return 0


def _run(arguments: list[str]) -> None:
    name, *rest = arguments or [""]
    if name in ("--help", "-h", "--version"):
        return _print(f"corrmagic {__version__}" if name == "--version" else _USAGE)
    if name not in _RUNNERS:
        raise CorrmagicError(f"There is no command {wording.quoted(name)}.\n{_USAGE}" if name else _USAGE)
    options = [option for option in of_magic(name) if option.name not in _NOTEBOOK_ONLY]
    line = parse(" ".join(_as_tokens(rest, options)), options)
    if "help" in line.options:
        return _print(f"{_USAGE}\n\n{listed_options(options)}")
    reads_standard_input = "-" in rest or (_is_input_piped() and not _names_a_table(line))
    if not (rest or reads_standard_input):
        raise CorrmagicError(_USAGE)
    progress = TerminalLine() if sys.stderr and sys.stderr.isatty() else None
    with using_language(Language.MAGIC), logging_inputs(), working("Reading the data", progress):
        body = _standard_input() if reads_standard_input else None
        call = MagicCall.of(line, body, _ColumnsAndFiles({}), f"corrmagic {name}")
        analysis = _RUNNERS[name](call)
        report = show.text(analysis, shutil.get_terminal_size((USUAL_WIDTH, 24)).columns)
        end_progress()
        _print(report)
        try:
            return call.save_and_gate(result_of(analysis), _print)
        except AssertionError as failure:
            raise _GateFailed(failure) from None


def _as_tokens(arguments: list[str], options: Sequence[Option]) -> Iterator[str]:
    """The arguments as a magic's tokens. The shell has taken the quotes from names, and expanded a lone ~."""
    by_flag = {flag: option for option in options for flag in option.flags}
    for before, argument, after in zip(["", *arguments], arguments, [*arguments[1:], ""]):
        option = by_flag.get(before)
        if argument == "-" or (argument in OPTIONS["data"].flags and after == "-"):
            continue
        if argument.startswith("--") and "=" in argument:
            yield from _as_tokens(argument.split("=", 1), options)
        elif option and option.takes in (ValueKind.NAMES, ValueKind.COVARIATES):
            yield ",".join(part if _NEEDS_NO_QUOTES.fullmatch(part) else quote(part) for part in argument.split(","))
        elif option and option.placeholder:
            is_a_number = option.takes in (ValueKind.VALUE, ValueKind.ROWS) and re.fullmatch(r"[\w.,%()+-]+", argument)
            yield argument if is_a_number or _NUMBERS.fullmatch(argument) else quote(argument)
        elif argument == os.path.expanduser("~"):
            yield "~"
        else:
            is_a_file_with_a_comma = "," in argument and os.path.exists(argument)
            yield argument if _NEEDS_NO_QUOTES.fullmatch(argument) and not is_a_file_with_a_comma else quote(argument)


def _is_input_piped() -> bool:
    with suppress(OSError):
        mode = os.fstat(0).st_mode
        return stat.S_ISFIFO(mode) or stat.S_ISREG(mode)
    return False


def _names_a_table(line: ParsedLine) -> bool:
    return "data" in line.options or any(names_a_file(plain(operand)) for operand in line.operands)


def _standard_input() -> str:
    log_files(["/dev/stdin"])  # the shell may have opened a file as it
    return decoded(sys.stdin.buffer.read(4 * limits.PASTE_CHARACTERS + 1), "Standard input", None)[0]


def _print(text: str, stream: TextIO | None = None) -> None:
    """Prints the text. A reader that has left, as head does, must not stop a save, nor change the exit status."""
    stream = stream or sys.stdout
    try:
        print(text, file=stream, flush=True)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows reports a closed pipe as the latter
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
