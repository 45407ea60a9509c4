"""From what was sent, a line or otherwise, to a checked command."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from roundlog.core.language import lines
from roundlog.core.language.lexicon import Lexicon
from roundlog.core.language.names import did_you_mean
from roundlog.events import commands as cmd
from roundlog.events.refusal import Refusal
from roundlog.library.writer import Writer
from roundlog.loading import systems
from roundlog.projections.sight import Seat, Sight
from roundlog.replay.campaign.view import CampaignView

Sent = str | cmd.Command | Mapping[str, Any]


def typed_form(
    sent: Sent,
    prompt: str | None,
    folder: Path | None,
    writer: Writer,
    read: Callable[[str], cmd.Sendable],
    *,
    by_gm: bool = True,
) -> cmd.Sendable:
    """A checked command. A file that it names is read from `folder`, if there is one.

    Only the GM can name a creature of the bestiary, or learn from a refusal what it holds.
    """
    command = read(sent) if isinstance(sent, str) else cmd.checked(sent)
    if prompt is not None:
        if not isinstance(command, cmd.Answer | cmd.Roll):
            raise Refusal(
                "bad_command", "Only an answer or a roll can name a prompt.", "Use `expect` instead."
            )
        command = cmd.checked(replace(command, prompt=prompt))
    if not by_gm:
        return command
    if isinstance(command, cmd.Insert):
        return replace(command, word=_in_the_past(command.word, folder, writer))
    if isinstance(command, cmd.Amend):
        return replace(command, instead=_in_the_past(command.instead, folder, writer))
    return _with_its_file(command, folder, writer) if isinstance(command, cmd.Join) else command


def _in_the_past(said: object, folder: Path | None, writer: Writer) -> Any:
    word = _with_its_file(said, folder, writer)
    if isinstance(word, cmd.Join) and word.characters:
        raise Refusal(
            "not_possible", "A character cannot join in the past.", "Bring them in with `gm: join`."
        )
    return word


def _with_its_file(said: object, folder: Path | None, writer: Writer) -> Any:
    word = lines.parse(f"gm: {said}") if isinstance(said, str) and said.lower().startswith("join ") else said
    if not (isinstance(word, cmd.Join) and (word.file or word.characters)):
        return said
    from roundlog.loading import joins  # the file readers slow every start-up

    with writer.lock:
        combat = writer.catch_up().combat
    opened = combat.opened
    rules, roster = systems.load(opened.rules), CampaignView(writer.store, writer.row.campaign, systems.load)
    if character := joins.from_the_roster(word, folder, opened, roster):
        return cmd.checked(character)
    try:
        if creature := joins.from_the_bestiary(word, folder, rules, roster, combat.fighters.values()):
            return cmd.checked(creature)
        return said if folder is None else cmd.checked(joins.with_sheets(word, folder, rules))
    except Refusal as refusal:
        near = did_you_mean(f"{word.file} {word.name}".strip(), [each.name for each in roster.held.party])
        if near and refusal.code in ("no_such_creature", "no_such_file"):
            raise Refusal(refusal.code, refusal.message, near + refusal.hint) from None
        raise


def parse(line: str, writer: Writer, seat: Seat) -> cmd.Sendable:
    """With the names that this seat knows, which only the GM's words need."""
    with writer.lock:
        return lines.parse(line, partial(_lexicon, writer, seat))


def as_requested(sent: Sent, typed: cmd.Sendable) -> object:
    """What a retry must match. Its line may read differently once the first try has changed who is there."""
    if isinstance(typed, cmd.Join) and typed.characters:
        return replace(typed, characters=tuple({"fighter": each["fighter"]} for each in typed.characters))
    if not isinstance(sent, str) or not isinstance(typed, cmd.Spoken) or isinstance(typed, cmd.Join):
        return typed
    with suppress(Refusal):
        return lines.parse(sent)
    return sent


def _lexicon(writer: Writer, seat: Seat) -> Lexicon:
    combat = writer.catch_up().combat
    return Lexicon(
        Sight(seat, combat),
        lambda: writer.referee().own_words(combat) if seat.role == "gm" else (),
        lambda: writer.referee().procedure.scene.effects if seat.role == "gm" else (),
    )
