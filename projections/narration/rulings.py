"""Rulings in plain words, and what a dispute asks for."""

import re
from collections.abc import Callable, Mapping

from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.fields import Value
from roundlog.projections.narration.words import tell_word

_VERBS = {"reroll": "orders a reroll of", "correct": "corrects", "erase": "erases"}
_NAMES = ("spell", "power", "action", "skill", "weapon", "text")  # they follow the verb
_TARGETS = ("foe", "foes", "ally", "allies", "fighter", "target", "targets")
_TERM = re.compile(r'(?<!\S)(\w+)=(?:"([^"]*)"|(\S*))')
_SPOKEN = re.compile(r'"?([^:"=]+)"?: (.+)')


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
            asking = f"asks for {_inserted(wants.word, name)} before {about}"
    reason = dispute.reason or (wants.reason if wants else "")
    return f"{by} {asking}" + (f': "{reason}"' if reason else "")


def _said(said: cmd.Answer | cmd.Word | str, name: Callable[[str], str]) -> str:
    """A wish is kept as it was sent, so its `key=value` terms are put into words here."""
    if isinstance(said, cmd.Answer):
        return _with_terms([said.option, *said.words], said.values, name)
    if not isinstance(said, str):
        return in_words(said, "the GM", name)
    terms = {key: quoted or bare for key, quoted, bare in _TERM.findall(said)}
    return _with_terms([name(word.strip('"')) for word in _TERM.sub("", said).split()], terms, name)


def _with_terms(words: list[str], terms: Mapping[str, Value], name: Callable[[str], str]) -> str:
    """Such as `attack Imp with sword (stance: aggressive)`."""
    whom, using, asides = list[str](), list[str](), list[str]()
    for key, value in terms.items():
        parts = [value] if isinstance(value, int) else value.split(",") if isinstance(value, str) else value
        told = ", ".join([name(str(part).strip()) for part in parts])
        if told.lower() in ("true", "false"):
            asides += [key] * (told.lower() == "true")
        elif key in _NAMES:
            words = [*words, told]
        elif key in _TARGETS:
            whom.append(told)
        elif key == "with":
            using = [key, told]
        else:
            asides.append(f"{key} {told}" if told.isdigit() else f"{key}: {told}")
    return " ".join([*words, *whom, *using]) + (f" ({', '.join(asides)})" if asides else "")


def _inserted(said: cmd.Answer | cmd.Word | str, name: Callable[[str], str]) -> str:
    """Such as `Ana to use second wind`."""
    if isinstance(said, cmd.Answer):
        return f"{name(said.fighter)} to {_said(said, name)}"
    if isinstance(said, str) and (spoken := _SPOKEN.fullmatch(said)) and not said.startswith("note "):
        return f"{name(spoken[1])} to {_said(spoken[2], name)}"
    return f'"{_said(said, name)}"'


def in_words(word: cmd.Word, by: str, name: Callable[[str], str]) -> str:
    """For a word that is not in play, or is set beside one, where no event tells a condition's terms."""
    told = [tell_word(word, by, name)]
    if isinstance(word, cmd.Condition):
        terms = {key: getattr(word, key) for key in ("rounds", "turns", "hurt", "heal")}
        told += [f"{key} {value}" for key, value in terms.items() if value]
        told += [f"until {name(word.until)}'s turn"] if word.until else []
        told += ["loses turns"] if word.skip else []
    return ", ".join(told)
