"""Rulings in plain words, and what a dispute asks for."""

from collections.abc import Callable

from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.fields import Value
from roundlog.projections.narration.words import tell_word

_VERBS = {"reroll": "orders a reroll of", "correct": "corrects", "erase": "erases"}


def tell_ruling(ruled: ev.Ruled, by: str, name: Callable[[str], str]) -> str:
    """A viewer may be shown what was, and not what took its place."""
    was, now = ruled.was, ruled.now
    where = f"r{ruled.roll}" if ruled.roll else f"entry {ruled.entry}" if ruled.entry else "that blow"
    if ruled.verdict == "uphold":
        return f"{by} upholds {where}, so it stands"
    if ruled.verdict == "refuse":
        which = f"request {ruled.settles[0]}" if ruled.settles else "the request"
        return f"{by} says no to {which} about {where}"
    if ruled.verdict == "lift":
        return f"{by} takes back the ruling in entry {ruled.entry}"
    if ruled.verdict == "insert" and isinstance(now, ev.Decided):
        return f"{by} goes back to before {where}, where {name(now.fighter)} {now.text}"
    if ruled.verdict == "bonus":
        if not (isinstance(now, ev.Rolled) and now.granted):
            return f"{by} adds a bonus to {where}"
        bonus = now.granted[-1]
        named = "" if bonus.name == "GM" else f" ({bonus.name})"
        return f"{by} adds {bonus.dice or format(bonus.plus, '+')}{named} to {where}"
    if ruled.verdict == "insert" and isinstance(now, ev.Intervened):
        return tell_word(now.command, f"{by} goes back to before {where} and", name)
    text = f"{by} {_VERBS.get(ruled.verdict, 'amends')} {where}"
    if isinstance(now, ev.Decided):
        text += f", so that {name(now.fighter)} {now.text}"
    elif isinstance(now, ev.Intervened):
        text = in_words(now.command, f"{text}, and instead", name)
    if isinstance(was, ev.Decided):
        return f"{text} (was: {was.text})"
    return f"{text} ({in_words(was.command, 'was:', name)})" if isinstance(was, ev.Intervened) else text


def tell_request(dispute: ev.Disputed, by: str, about: str, name: Callable[[str], str]) -> str:
    """`about` names the roll, such as `Ana's attack in round 2`."""
    match wants := dispute.wants:
        case None:
            asking = f"disputes {about}"
        case cmd.Reroll():
            asking = f"asks for a reroll of {about}"
        case cmd.Correct(final=int()):
            asking = f"asks for {about} to be {wants.final}"
        case cmd.Correct():
            asking = f"asks for {about} to show {' '.join(map(str, wants.faces))}"
        case cmd.Bonus():
            plus = wants.plus if isinstance(wants.plus, str) else f"{wants.plus:+}"
            asking = f"asks for {plus}{wants.name and f' ({wants.name})'} on {about}"
        case cmd.Amend(instead=cmd.Answer() as move) if name(move.fighter) != name(dispute.fighter):
            asking = f'asks for "{_said(move, name)}" instead of the move that led to {about}'
        case cmd.Amend():
            asking = f'asks for "{_said(wants.instead, name)}" instead of {about}'
        case cmd.Insert():
            asking = f'asks for "{_said(wants.word, name)}" before {about}'
    reason = dispute.reason or (wants.reason if wants else "")
    return f"{by} {asking}" + (f': "{reason}"' if reason else "")


def _said(said: cmd.Answer | cmd.Word | str, name: Callable[[str], str]) -> str:
    if isinstance(said, cmd.Answer):
        values = [_value(key, value, name) for key, value in said.values.items() if value is not False]
        return " ".join([said.option, *said.words, *values])
    return said if isinstance(said, str) else in_words(said, "the GM", name)


def _value(key: str, value: Value, name: Callable[[str], str]) -> str:
    if isinstance(value, int):
        return key if value is True else f"{key}={value}"
    return name(value) if isinstance(value, str) else ", ".join(map(name, value))


def in_words(word: cmd.Word, by: str, name: Callable[[str], str]) -> str:
    """For a word that is not in play, or is set beside one, where no event tells a condition's terms."""
    told = [tell_word(word, by, name)]
    if isinstance(word, cmd.Condition):
        terms = {key: getattr(word, key) for key in ("rounds", "turns", "hurt", "heal")}
        told += [f"{key} {value}" for key, value in terms.items() if value]
        told += [f"until {name(word.until)}'s turn"] if word.until else []
        told += ["loses turns"] if word.skip else []
    return ", ".join(told)
