"""A fight as chat messages: plain text, in pieces that fit, with everyone's words made harmless.

Discord and Slack escape differently, so nothing is escaped. Each character that could start a mention, a
link or markup becomes its look-alike, which names still match when someone copies them into a command.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from roundlog.core.language.names import JOINERS
from roundlog.events.refusal import Refusal
from roundlog.library.results import LogEntry, Outcome, Preview
from roundlog.projections.narration.lines import condensed, round_name
from roundlog.projections.status import FighterStatus, Offer, Parameter, Prompt, Status
from roundlog.projections.story.recap import Recap

__all__ = ["LIMIT", "harmless", "narration", "pieces", "prompts", "recap", "refusal", "status"]

LIMIT = 2_000  # UTF-16 code units, which are never fewer than characters

_ACTIVE = re.compile(
    r"""
    [@\#<>*_~`|\\]          # mentions, channels, emphasis, code, spoilers, quotes and escapes
    | :(?=\S)               # https://, mailto: and :emoji:
    | (?<=\S)\.(?=\w)       # example.com, which Slack links even without a scheme
    | (?<=\])\(             # [a masked](link)
    | &(?=\w+;)             # &lt;
    | ^[-+/!]               # a list, or a command to some other bot
    """,
    re.VERBOSE,
)
_NUMBERED = re.compile(r"^(\d+)\.(?= )")
_DOT = "\u2024"
_FULL_WIDTH = 0xFEE0


def narration(told: Outcome | Preview | LogEntry | Iterable[LogEntry], *, limit: int = LIMIT) -> list[str]:
    """What happened. It is in the view that `told` was made for, so a GM's outcome holds secrets."""
    if isinstance(told, Preview):
        return pieces(told.text, limit=limit)
    if isinstance(told, Outcome):
        return pieces(told.narration, limit=limit)
    entries = [told] if isinstance(told, LogEntry) else told
    lines = (line for entry in entries for line in entry.lines)
    return pieces((line.text for line in condensed(lines)), limit=limit)


def recap(recap: Recap, *, limit: int = LIMIT) -> list[str]:
    """A whole fight. It is one message, unless `limit` is lowered."""
    return pieces((line.text for line in recap.lines), limit=limit)


def status(status: Status, *, limit: int = LIMIT) -> list[str]:
    """Each side's fighters, the open disputes, and who is asked what."""
    return pieces([*_table(status), *_asking(status)], limit=limit)


def prompts(status: Status, *, limit: int = LIMIT) -> list[str]:
    """Only what this viewer is asked, and how to answer. It is empty if they are asked nothing."""
    return pieces(_questions(status), limit=limit)


def refusal(refusal: Refusal, *, limit: int = LIMIT) -> list[str]:
    """Why not, and what to do instead. It may quote what was sent."""
    return pieces((text.replace("`", '"') for text in (refusal.message, refusal.hint)), limit=limit)


def pieces(lines: Iterable[str] | str, *, limit: int = LIMIT) -> list[str]:
    """Any lines, made harmless and packed into messages. A line is broken only if it would not fit alone."""
    if limit < 2:
        raise ValueError("A limit under 2 cannot hold every character.")
    messages: list[list[str]] = []
    room = 0
    for line in lines.splitlines() if isinstance(lines, str) else lines:
        # Disarm each part after breaking, since what is harmless in mid-line may be markup at the start.
        for part in map(harmless, _broken(_one_line(line), limit)):
            if _length(part) > room:
                messages.append([])
                room = limit
            messages[-1].append(part)
            room -= _length(part) + 1
    return ["\n".join(message) for message in messages]


def harmless(text: str) -> str:
    """One line that looks much the same, and can ping nobody, link nowhere and format nothing."""
    return _NUMBERED.sub(rf"\1{_DOT}", _ACTIVE.sub(_look_alike, _one_line(text)))


def _look_alike(found: re.Match[str]) -> str:
    return _DOT if found[0] == "." else chr(ord(found[0]) + _FULL_WIDTH)


def _one_line(text: str) -> str:
    """So that a note cannot forge a line of narration, or reverse the text after it."""
    if not text.isprintable():
        text = "".join(c for c in text if c.isspace() or c in JOINERS or _is_visible(c))
    return " ".join(text.split())


def _is_visible(character: str) -> bool:
    return unicodedata.category(character) not in ("Cc", "Cf", "Cs")


def _length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _broken(line: str, limit: int) -> Iterator[str]:
    while line:
        part = line[:limit].encode("utf-16-le")[: 2 * limit].decode("utf-16-le", "ignore")
        if line[len(part) : len(part) + 1].strip() and " " in part:
            part = part.rpartition(" ")[0]
        yield part
        line = line[len(part) :].lstrip()


def _table(status: Status) -> Iterator[str]:
    yield f"{status.title}: {round_name(status.round).lower()}, entry {status.entry}"
    for side in dict.fromkeys(fighter.side for fighter in status.fighters):
        yield f"Side {side}:"
        yield from (_fighter(fighter) for fighter in status.fighters if fighter.side == side)
    yield from (f"Remember: {reminder.text}" for reminder in status.reminders)
    yield from map(status.request, status.disputes)


def _fighter(fighter: FighterStatus) -> str:
    hp = fighter.vitality if fighter.hp is None else f"{fighter.vitality} HP"
    resources = [each.text for each in fighter.resources] if fighter.standing in ("", "dying") else []
    return f"• {fighter.name}: {', '.join([hp, *fighter.notes, *resources])}"


def _asking(status: Status) -> Iterator[str]:
    if status.phase == "ended":
        yield f"The fight is over: {status.winner} won." if status.winner else "The fight is over."
        return
    names, asked = _names(status), {prompt.fighter for prompt in status.prompts}
    others = [names[id] for id in status.waiting if id not in asked]
    if others or not asked:
        yield f"Waiting for {', '.join(others) or 'the GM'}."
    yield from _questions(status)


def _questions(status: Status) -> Iterator[str]:
    names = _names(status)
    yield from (_question(names[prompt.fighter], prompt) for prompt in status.prompts)
    for prompt in status.out_of_turn:
        yield f"{names[prompt.fighter]} may, out of turn: {', '.join(map(_offer, prompt.options))}"


def _question(name: str, prompt: Prompt) -> str:
    if prompt.kind == "roll":
        return f"{name}: {prompt.question} Answer: roll {'FACE' if len(prompt.dice) == 1 else 'FACES'}"
    if (
        prompt.purpose != "turn"
        and not any(offer.params for offer in prompt.options)
        and len(prompt.options) < 7
    ):
        return f"{name}: {prompt.question}"
    return f"{name}: {prompt.question} Answer: {', '.join(map(_offer, prompt.options))}"


def _offer(offer: Offer) -> str:
    return " ".join([offer.name, *map(_parameter, offer.params)])


def _parameter(parameter: Parameter) -> str:
    if parameter.kind == "choice":
        shown = "/".join(parameter.values)
    else:
        shown = parameter.name if parameter.kind == "flag" else parameter.name.upper()
        shown += "…" if parameter.kind == "fighters" else ""
    return shown if parameter.required else f"[{shown}]"


def _names(status: Status) -> dict[str, str]:
    return {fighter.id: fighter.name for fighter in status.fighters}
