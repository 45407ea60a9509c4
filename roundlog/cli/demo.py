"""The whole product on one bundled fight. Everything that it shows is really done, through the library."""

import tomllib
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import NamedTuple

import click

from roundlog import Fight, Line, Log, Preview, Refusal, Status, audit, commands, limits, rules
from roundlog.campaign import rolls
from roundlog.cli import asking, board
from roundlog.cli.auditing import print_verification
from roundlog.cli.options import json_option
from roundlog.cli.output import columns, echo, print_json, say, shown, table, wrap
from roundlog.cli.starting import started

_SEEDS = {"nemisis": 1, "stepdice": 2, "degrees": 6, "chimera": 6}  # each gives a short fight
_MOST_LINES_IN_FULL, _MOST_ROUNDS = 12, 7


class _Chapter(NamedTuple):
    title: str
    text: str


class _Typed(NamedTuple):
    line: str
    told: tuple[Line, ...] = ()


class _Rounds(NamedTuple):
    statuses: list[Status]


_Beat = _Chapter | _Typed | Line | Status | Preview | _Rounds | audit.Verification


@click.command()
@click.argument("name", metavar="[RULES]", default="nemisis")
@click.option("--seed", type=int, help="Play it with other dice.")
@click.option(
    "--log", "where", metavar="PATH_OR_URL", help="Keep the fight in this log.  [default: keep nothing]"
)
@json_option
def demo(name: str, seed: int | None, where: str | None, as_json: bool) -> None:
    """Watch a fight be refereed, put right, undone and verified.

    RULES is srd5, nemisis, stepdice, degrees, chimera or any other that is installed.
    """
    written = tomllib.loads(rules.example(name))
    if not next(each.has_tactics for each in rules.systems() if each.name == written["rules"]):
        message = f"In {written['rules']} the table settles each blow, so it cannot play a fight by itself."
        raise Refusal("no_tactics", message, f"Play one: save `roundlog rules {name} --example` as a file.")
    seed = _SEEDS.get(written["rules"], 1) if seed is None else seed
    with started(where or ":memory:", lambda log: log.start(written, seed=seed)) as (log, fight):
        for beat in _story(log, fight):
            if not as_json:
                _show(beat)
        assert isinstance(beat, audit.Verification)
        if as_json:
            entries = list(fight.entries())
            print_json(
                {"fight": fight.id, "status": fight.status(), "entries": entries, "verification": beat}
            )
        else:
            _show_what_next(written["rules"], kept=where is not None)
    if not beat.ok:
        raise SystemExit(1)


def _story(log: Log, fight: Fight) -> Iterator[_Beat]:
    yield _Chapter("Referee", "Each line after > is one command, and one entry in the log.")
    yield from (line for entry in fight.entries() for line in entry.lines if line.kind != "record")
    yield from _first_blood(fight)
    yield fight.status()

    if slip := _other_target(fight):
        yield _Chapter("Put it right", '"I meant the other one." The dice, and all play since, are kept.')
        yield _send(fight, slip)
        while (status := fight.status()).carrying:
            yield _send(fight, asking.line_of(fight.suggest(), status))

    if correction := _doubtful_roll(fight):
        roll, faces = f"r{correction.roll}", " ".join(map(str, correction.faces))
        yield _Chapter("Dispute", "A player asks for a ruling. The GM sees what it would change, and agrees.")
        yield _send(fight, f'dispute {roll} "I misread it" wants="correct {faces}"', by="Ann")
        yield _Typed(f"preview gm: accept {roll}")
        yield fight.preview(f"gm: accept {roll}")
        yield _send(fight, f"gm: accept {roll}")

    yield _Chapter("Play on", "The tactics finish the fight. This is its recap.")
    if fight.play_out(limits.AUTO_ROUNDS).prompts:
        fight.do('gm: end reason="a stalemate"')
    yield from fight.recap().lines

    yield _Chapter("Undo and redo", "Nothing is deleted, and redo brings back the same dice.")
    for word in ("undo", "redo"):
        yield _send(fight, word)
        yield fight.status()

    yield _Chapter("Replay", "Any moment can be rebuilt from the log. This is everyone's HP as it went.")
    firsts = {entry.round: entry.seq for entry in reversed(list(fight.entries(live=True)))}
    stride = len(firsts) // _MOST_ROUNDS + 1
    moments = [*sorted(firsts.values())[::stride], fight.status().entry]
    yield _Rounds([fight.at(entry) for entry in moments])

    yield _Chapter("Verify", "The GM reveals the dice secret, and anyone can check the whole fight.")
    yield _send(fight, "gm: close")
    yield _Typed("roundlog verify")
    yield audit.verify(log, fight=fight.id)


def _send(fight: Fight, line: str, by: str | None = None) -> _Typed:
    entry = fight.do(line, by=by).status.entry
    return _Typed(line, next(fight.entries(entry - 1)).lines)


def _first_blood(fight: Fight) -> Iterator[_Typed]:
    """Play in full until someone has been hurt and play has gone on from there."""
    lines, hurt = 0, False
    while (status := fight.status()).prompts and status.round < _MOST_ROUNDS:
        sent = _send(fight, asking.line_of(fight.suggest(), status))
        yield sent
        lines += len(sent.told)
        if hurt and (lines > _MOST_LINES_IN_FULL or any(line.roll for line in sent.told)):
            return
        hurt = hurt or any(line.kind == "hit" for line in sent.told)


def _other_target(fight: Fight) -> str | None:
    """The amendment that turns a hit on one fighter into an attack on an ally of theirs."""
    fighters = {fighter.id: fighter for fighter in fight.status().fighters}
    for blow in (each for each in fight.blows() if each.kind == "hit" and each.where and each.targets):
        struck = fighters[blow.targets[0]]
        allies = [f for f in fighters.values() if f.side == struck.side and f is not struck]
        for choice, ally in product(fight.choices(blow.where or "")[:1], allies):
            values = {key: ally.id if was == struck.id else was for key, was in choice.chosen.values.items()}
            line = " ".join(
                [f"gm: amend {blow.where} {choice.chosen.option}", *map(_spelled, values.items())]
            )
            with suppress(Refusal):
                fight.preview(line)
                return line
    return None


def _spelled(value: tuple[str, object]) -> str:
    return f"{value[0]}={asking.in_quotes(str(value[1]))}"


def _doubtful_roll(fight: Fight) -> commands.Correct | None:
    """An attack roll if possible, whose correction changes someone's HP and raises no new question."""
    found, in_play = None, [record.roll for record in rolls(fight) if not record.void]
    for roll in sorted(in_play, key=lambda each: each.purpose != "attack"):
        for faces in ((1,) * len(roll.dice), roll.dice):
            with suppress(Refusal):  # such as a die that would explode, or a roll that waits to be carried
                preview = fight.preview(correction := commands.Correct(roll.roll, faces))
                found = correction
                if not preview.unsettled and any(change.what == "hp" for change in preview.changes):
                    return found
    return found


def _show(beat: _Beat) -> None:
    match beat:
        case _Chapter(title, text):
            echo()
            say(f"── {title} ".ljust(min(columns(), 80) - 1, "─"), bold=True, fg="blue")
            for line in wrap(shown(text), min(columns(), 80)):
                echo(line)
            echo()
        case _Typed(line, told):
            say(f"> {line}", hang=4, bold=True)
            board.print_lines(told)
        case Line():
            board.print_lines([beat])
        case Status():
            echo()
            board.print_board(beat)
        case Preview():
            board.print_preview(beat)
        case _Rounds(statuses):
            _show_rounds(statuses)
        case audit.Verification():
            print_verification(beat)


def _show_rounds(statuses: list[Status]) -> None:
    header = ["", *(f"Round {status.round}" for status in statuses[:-1]), "End"]
    hp = [{fighter.id: fighter.hp for fighter in status.fighters} for status in statuses]
    rows = [[fighter.name, *(then.get(fighter.id) for then in hp)] for fighter in statuses[-1].fighters]
    table(header, rows, right=range(1, len(header)))


def _show_what_next(name: str, *, kept: bool) -> None:
    _show(_Chapter("Your turn", "Take this fight as your own, change it, and run it at the table."))
    echo(shown(f"  roundlog rules {name} --example > fight.toml"))
    echo("  roundlog play fight.toml")
    echo()
    if kept:
        board.suggest("Step through this one", board.typed_as("replay"))
    other = next(each for each in _SEEDS if each != name)
    board.suggest("See another rule system", f"roundlog demo {other}")
