"""Requests and rulings in the table's words, with no roll or entry numbers."""

from collections.abc import Callable

from roundlog.events import commands as cmd
from roundlog.events import purposes
from roundlog.events import vocabulary as ev
from roundlog.projections.narration.lines import sender
from roundlog.projections.narration.rolls import as_written
from roundlog.projections.narration.rulings import in_words
from roundlog.projections.sight import GM
from roundlog.projections.story.blows import HIT_OR_MISS, Gist
from roundlog.projections.story.model import Blow

Name = Callable[[str], str]

_NOUNS = {"reroll": "reroll of", "correct": "correction of", "amend": "change to", "bonus": "bonus to"}
_WISHES = {
    cmd.Reroll: "reroll",
    cmd.Correct: "correct",
    cmd.Bonus: "bonus",
    cmd.Amend: "amend",
    cmd.Insert: "insert",
}
_WORDS_AS_NOUNS = {
    "hurt": "damage", "heal": "healing", "temp": "temporary HP", "condition": "condition",
    "modifier": "modifier", "free_roll": "roll", "edit": "edit", "note": "note", "join": "newcomers",
    "copy": "newcomers", "next": "skip", "end": "ending",
}  # fmt: skip
_OPTIONS_AS_NOUNS = {
    "take": "answer", "allow": "answer", "keep": "answer", "use": "move", "act": "deed", "cast": "spell",
    "heal": "healing", "end": "end of turn",
}  # fmt: skip


def changes_play(ruled: ev.Ruled) -> bool:
    """As against saying no, or taking another ruling back."""
    return ruled.verdict in (*_NOUNS, "insert", "erase")


def called(ruled: ev.Ruled, name: Name) -> str:
    """What to call a ruling, such as `Ana's +2`."""
    was, now = ruled.was, ruled.now
    if bonus := _granted(ruled):
        return f"{name(ruled.fighter)}'s {_amount(bonus)}"
    if ruled.verdict == "insert" and now:
        return f"the insertion of {input_called(now, name)}"
    if ruled.verdict == "erase" and was:
        return f"the erasing of {input_called(was, name)}"
    subject = (
        input_called(was, name) if was else f"{name(ruled.fighter)}'s roll" if ruled.fighter else "the past"
    )
    if ruled.verdict in _NOUNS:
        return f"the {_NOUNS[ruled.verdict]} {subject}"
    return f"the {'taking back of a ruling' if ruled.verdict == 'lift' else 'answer'} on {subject}"


def what_it_does(ruled: ev.Ruled, name: Name) -> str:
    """Such as `+2 for high ground`, or `Ana's attack shows 17, not 7`."""
    was, now, why = ruled.was, ruled.now, f' ("{ruled.reason}")' if ruled.reason else ""
    roll = input_called(was, name) if was else f"{name(ruled.fighter)}'s roll"
    if bonus := _granted(ruled):
        to = "" if bonus.purpose == purposes.ATTACK else f" to {roll}"
        return _amount(bonus) + to + ("" if bonus.name == "GM" else f" for {bonus.name}") + why
    match ruled.verdict:
        case "bonus":
            return f"a bonus to {roll}{why}"
        case "reroll":
            return f"{roll} is rolled again{_faces(was, now, ', and shows')}{why}"
        case "correct":
            return f"{roll}{_faces(was, now, ' shows') or ' is corrected'}{why}"
        case "insert" if now:
            return f"“{_deed(now, name)}” is added{why}"
        case "erase" if was:
            return f"“{_deed(was, name)}” is erased{why}"
    return f"{_deed(now, name)} instead{why}" if now else f"something else was done{why}"


def what_it_was(old: Gist | None, new: Gist | None) -> str:
    """Nothing if the blow has come out the same."""
    if old is None or new is None or old.phrase.outcome == new.phrase.outcome:
        return ""
    if {old.kind, new.kind} == HIT_OR_MISS.keys() and old.struck == new.struck:
        return f"It was {HIT_OR_MISS[old.kind]}."
    if (old.phrase.deed, old.harm) == (new.phrase.deed, new.harm) and old.kind in HIT_OR_MISS:
        return ""
    return f"It was: {old.phrase.outcome}."


def roll_in(blow: Blow, roll: int, name: Name) -> str:
    """Such as `Captain 1's attack against Brenna in round 2`."""
    die = next((each for each in blow.dice if each.roll == roll), None)
    label = die.label if die else blow.title
    is_aimed = die and die.fighter == blow.actor and len(blow.targets) == 1
    against = f" against {name(blow.targets[0])}" if is_aimed and blow.kind in HIT_OR_MISS else ""
    return f"{label}{against} in {f'round {blow.round}' if blow.round else 'the surprise round'}"


def answer(dispute: ev.Disputed, ruled: ev.Ruled, by: str, reason: str) -> str:
    """A plain yes or no. A ruling of another kind than was asked for is neither."""
    if not changes_play(ruled):
        return f"{by} says no" + (f': "{reason}"' if reason else "")
    wants, bonus = dispute.wants, _granted(ruled)
    as_asked = wants is not None and _WISHES[type(wants)] == ruled.verdict
    if isinstance(wants, cmd.Bonus) and bonus:
        as_asked = str(wants.plus).lstrip("+") == _amount(bonus).lstrip("+")
    if isinstance(wants, cmd.Correct) and isinstance(now := ruled.now, ev.Rolled) and as_asked:
        shown = as_written(now.faces, now) if now.final is None else (now.final,)
        as_asked = (wants.faces or (wants.final,)) == shown
    return f"{by} says yes" if as_asked else f"{by} puts it right{' in another way' if wants else ''}"


def _granted(ruled: ev.Ruled) -> ev.Modifier | None:
    now = ruled.now
    return (
        now.granted[-1] if ruled.verdict == "bonus" and isinstance(now, ev.Rolled) and now.granted else None
    )


def _amount(bonus: ev.Modifier) -> str:
    return bonus.dice or f"{bonus.plus:+}"


def _faces(was: ev.Input | None, now: ev.Input | None, shows: str) -> str:
    if not (isinstance(was, ev.Rolled) and isinstance(now, ev.Rolled)):
        return ""
    if was.faces and now.faces:
        old, new = (" ".join(map(str, as_written(each.faces, each))) for each in (was, now))
        return f"{shows} {new}" + (f", not {old}" if old != new else " again")
    return "" if None in (was.total, now.total) else f"{shows} {now.total}, not {was.total}"


def ruler(by: str) -> str:
    """Whoever ruled, in the middle of a sentence."""
    return "the GM" if sender(by) == sender(GM.name) else by


def input_called(played: ev.Input, name: Name) -> str:
    if isinstance(played, ev.Intervened):
        word = played.command
        verb = word.word if isinstance(word, cmd.Special) else cmd.tag_of(word)
        return f"the GM's {_WORDS_AS_NOUNS.get(verb, f'“{verb}”')}"
    if isinstance(played, ev.Rolled):
        return f"{name(played.fighter)}'s {'secret roll' if played.secret else played.purpose}"
    family, named = purposes.family_of(played.option)
    is_named = named and family in (purposes.CAST, purposes.USE, purposes.ADD)
    option = named if is_named else _OPTIONS_AS_NOUNS.get(played.option, played.option)
    return f"{name(played.fighter)}'s {'declaration' if played.sealed else option}"


def _deed(played: ev.Input, name: Name) -> str:
    if isinstance(played, ev.Intervened):
        return in_words(played.command, "the GM", name)
    return f"{name(played.fighter)} {played.text if isinstance(played, ev.Decided) else 'rolls'}"
