"""Writing to a terminal, where users' text must stay text and columns must line up in any script."""

import codecs
import errno
import io
import os
import re
import shlex
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import click
import msgspec

from roundlog import Refusal

# Control characters, and those that turn the direction of the text around them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_SIGNS = {"→": "->", "←": "<-", "…": "...", "·": "-", "—": "-", "–": "-", "−": "-", "×": "x", "±": "+/-"}
_SIGNS |= {"█": "#", "░": ".", "▶": ">", "─": "-", "‘": "'", "’": "'", "“": '"', "”": '"'}
_ONE_CELL_EACH = re.compile(f"[ -~{''.join(_SIGNS)}]*")
_STAND_INS = "roundlog.stand_ins"

_VERB_FOR = {
    "bad_checkpoint": "checkpoint",
    "bad_fight_file": "rules --help",
    "character_busy": "party recall --help",
    "damaged_log": "verify",
    "no_such_campaign": "campaign list",
    "no_such_character": "party list",
    "no_such_creature": "bestiary list",
    "no_such_entry": "log",
    "no_such_fight": "fights",
    "no_such_plan": "plan list",
    "no_such_proposal": "party proposals",
    "no_such_roll": "log",
    "no_such_seat": "seat list",
    "not_your_turn": "status",
    "seat_taken": "seat --help",
}
_HOW = {code: f"See `roundlog {verb}`." for code, verb in _VERB_FOR.items()} | {
    "file_exists": "--force does that.",
    "no_log": "`roundlog run FILE` starts a fight, and --log names a log.",
    "not_a_log": "--log names a log.",
}


def plain(text: str) -> str:
    """Text with anything that a terminal would act on spelled out."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def shown(text: str) -> str:
    """As `plain`, and with stand-ins for what standard output cannot encode, so that it can be measured."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return plain(text).encode(encoding, _STAND_INS).decode(encoding)


def is_closed_pipe(error: OSError) -> bool:
    """Windows calls a write to a closed pipe an invalid argument."""
    closed = errno.EINVAL if sys.platform == "win32" else errno.EPIPE
    return isinstance(error, BrokenPipeError) or (error.errno == closed and error.filename is None)


def shell_line(words: Sequence[str]) -> str:
    """A command to type, quoted for this machine's shell. cmd.exe knows no single quotes."""
    if sys.platform == "win32":
        from subprocess import list2cmdline

        return list2cmdline(words)
    return shlex.join(words)


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    lost = error.object[error.start : error.end]
    return "".join(_SIGNS.get(sign) or sign.encode("unicode_escape").decode() for sign in lost), error.end


codecs.register_error(_STAND_INS, _stand_in)


def prepare_streams() -> None:
    """No name can then make printing fail, whatever the terminal's encoding."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # it was closed before we started
            setattr(sys, name, io.TextIOWrapper(io.BytesIO(), encoding="utf-8"))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_STAND_INS)


def wants_colour() -> bool | None:
    """None leaves it to whether the stream is a terminal."""
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return True if os.environ.get("FORCE_COLOR") else None


def columns() -> int:
    """The room on a line. A pipe's lines are left whole, for grep, unless COLUMNS says otherwise."""
    if sys.stdout.isatty() or os.environ.get("COLUMNS"):
        return max(shutil.get_terminal_size().columns, 20)
    return sys.maxsize


def width(text: str) -> int:
    """How many cells of a terminal some text without styles takes."""
    if _ONE_CELL_EACH.fullmatch(text):
        return len(text)
    import wcwidth  # here, because its tables take longer to load than a status does to print

    return wcwidth.width(text)


def pad(text: str, cells: int, *, right: bool = False) -> str:
    gap = " " * (cells - width(text))
    return gap + text if right else text + gap


def clip(text: str, cells: int) -> str:
    if width(text) <= cells:
        return text
    dots = shown("…")
    return _leading(text, cells - len(dots)) + dots


def clip_name(name: str, cells: int) -> str:
    """A copy's number always shows."""
    number = "".join(re.findall(r" \d{1,4}$", name))
    return clip(name.removesuffix(number), cells - len(number)) + number


def _leading(text: str, cells: int) -> str:
    """As much of the text as fits, and at least a character."""
    end = 1
    while end < len(text) and width(text[: end + 1]) <= cells:
        end += 1
    return text[:end]


def wrap(text: str, cells: int, hang: int = 0) -> list[str]:
    """Break at spaces where possible. Lines after the first are indented by `hang`."""
    if width(text) <= cells:
        return [text]
    hang, cells = min(hang, cells // 2), max(cells, 8)
    lines, line = [], ""
    for word in re.findall(r" *[^ ]+", text):
        if line and width(line + word) > cells:
            lines.append(line)
            line, word = " " * hang, word.lstrip(" ")
        line += word
        while width(line) > cells:
            lines.append(_leading(line, cells))
            line = " " * hang + line[len(lines[-1]) :]
    return [*lines, line]


def packed(items: Iterable[str], cells: int) -> list[str]:
    """Items side by side, made safe, on as many lines as keep each of them whole."""
    lines: list[str] = []
    for item in map(shown, items):
        if lines and width(joined := shown(" · ").join([lines[-1], item])) <= cells:
            lines[-1] = joined
        else:
            lines += wrap(item, cells, 2)
    return lines


def count(number: int, one: str, many: str = "") -> str:
    """Such as `1 entry` or `2,000 entries`."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def utc(at: str) -> str:
    """An entry's time, to the second."""
    return f"{at[:19].replace('T', ' ')} UTC"


def echo(line: str = "", *, err: bool = False) -> None:
    """Print a line that has been through `shown` already, and may be styled."""
    click.echo(line, file=sys.stderr if err else sys.stdout)


def say(text: str = "", *, indent: int = 0, hang: int = 0, err: bool = False, **style: Any) -> None:
    """Print any text safely, wrapped to the terminal. `style` is as for `click.style`."""
    for line in wrap(shown(text), columns() - indent, hang):
        echo(" " * indent + (click.style(line, **style) if style else line), err=err)


def heading(text: str) -> None:
    say(text, bold=True)


def table(header: Sequence[str], rows: Iterable[Sequence[object]], *, right: Collection[int] = ()) -> None:
    """Print any values safely in columns, those numbered in `right` aligned right. None is blank.

    If it is too wide for the terminal, its widest columns are wrapped.
    """
    cells = [[shown("" if cell is None else str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    room = columns() - 2 * (len(widths) - 1)
    while sum(widths) > room and max(widths) > 8:
        widths[widths.index(max(widths))] -= 1
    for number, row in enumerate(cells):
        for line in _table_lines(row, widths, right):
            echo(line if number else click.style(line, bold=True))


def _table_lines(row: Sequence[str], widths: Sequence[int], right: Collection[int]) -> Iterator[str]:
    wrapped = [wrap(cell, cells) for cell, cells in zip(row, widths, strict=True)]
    for depth in range(max(map(len, wrapped))):
        parts = ["".join(lines[depth : depth + 1]) for lines in wrapped]
        yield "  ".join(pad(part, widths[n], right=n in right) for n, part in enumerate(parts)).rstrip()


def print_json(value: object) -> None:
    """Always UTF-8, and on one line."""
    text = msgspec.json.encode(value).decode()
    click.echo(_UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text).encode())


def print_csv(text: str) -> None:
    """UTF-8 whatever the terminal is. Spreadsheets on Windows know that only by its mark."""
    click.echo(text.encode("utf-8-sig"), nl=False)


def give_up_on_stdout() -> None:
    """Once writing to it has failed, or the last flush would fail too."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def hint_for(refusal: Refusal) -> str:
    """The library's hints suit any caller, so here they gain the verb that helps."""
    how = "" if "`roundlog " in refusal.hint else _HOW.get(refusal.code, "")
    return f"{refusal.hint} {how}".rstrip()


def print_refusal(refusal: Refusal) -> None:
    for line in refusal.message.split("\n"):
        say(line, hang=2, err=True, fg="red")
    say(f"{hint_for(refusal)} [{refusal.code}]", err=True)
