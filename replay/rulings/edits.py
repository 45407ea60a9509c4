"""What each ruling does to the past: it replaces, inserts or removes one input."""

from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from roundlog.core.dice import notation
from roundlog.core.language import lines
from roundlog.core.language.grammar import GM_VERBS
from roundlog.core.language.lexicon import Lexicon, find_fighter
from roundlog.core.language.names import find_keyword
from roundlog.core.referee.actions import action_now
from roundlog.core.referee.carry import freeing_what_followed
from roundlog.core.referee.totals import Total, total_in
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import Refusal, impossible, quoted
from roundlog.projections.narration.rolls import as_written
from roundlog.projections.sight import GM, Sight
from roundlog.replay.rulings.deeds import insert_choice
from roundlog.replay.rulings.later import Since, with_origin
from roundlog.replay.situation import Situation

_A_BONUS = "Give it a number, such as +2, or dice, such as +1d4."


class Edit(NamedTuple):
    """The past as it should have been."""

    ruling: cmd.Ruling  # with its names resolved
    verdict: ev.Verdict
    was: ev.Input | None
    now: ev.Input | None
    later: list[ev.Input]
    answer: cmd.Answer | None = None


def other_roll(ruling: cmd.Reroll | cmd.Correct | cmd.Bonus, since: Since) -> Edit:
    was = since.wrong
    assert isinstance(was, ev.Rolled)
    roll = replace(was, roll=0, faces=(), source="gm", draw=None, replaces=was.roll, summed=None)
    roll = replace(roll, dice=as_written(was.dice, was), kept=(), typed=(), further=(), dropped=())
    roll = replace(roll, hidden=False, final=None, natural=None, unlikely=False)
    if isinstance(ruling, cmd.Reroll):
        if not was.dice:
            raise impossible("No dice were rolled for that: the table gave a number.", "Use `gm: correct`.")
        return Edit(ruling, "reroll", was, roll, since.putting(roll))
    if isinstance(ruling, cmd.Correct):
        said = cmd.Roll(was.fighter, ruling.faces, final=ruling.final, natural=ruling.natural)
        if total := total_in(said, by_habit=was.final is not None):
            roll = _as_total(roll, was, total)
            return Edit(ruling, "correct", was, roll, since.putting(roll))
        roll = replace(roll, final=None if was.is_total else was.final, natural=was.natural)
        expression = notation.parse(was.notation)
        expression.total(faces := expression.checked(ruling.faces))  # refused if they call for more
        thrown = expression.read(faces).dice
        roll = replace(roll, dice=thrown, faces=faces, further=tuple(range(len(roll.dice), len(thrown))))
        return Edit(ruling, "correct", was, roll, since.putting(roll))
    bonus = ev.Modifier(ruling.name or "GM", was.purpose)
    if isinstance(ruling.plus, str):
        if was.summed is not None:
            raise impossible(f"r{was.roll} was given by its sum.", "Roll the bonus, and add it as a number.")
        signed, dice = _bonus_dice(ruling.plus)
        bonus, ruling = replace(bonus, dice=signed), replace(ruling, plus=signed)
        own = () if was.is_total else was.dice
        roll = replace(roll, dice=own + dice, faces=was.faces, kept=tuple(range(len(own))))
        roll = replace(roll, further=was.further, final=was.final, natural=was.natural)
    elif ruling.plus:
        bonus, roll = replace(bonus, plus=ruling.plus), was
    else:
        raise impossible("That bonus changes nothing.", _A_BONUS)
    roll = replace(roll, granted=(*was.granted, bonus))
    return Edit(ruling, "bonus", was, roll, since.putting(roll))


def _as_total(stand_in: ev.Rolled, was: ev.Rolled, total: Total) -> ev.Rolled:
    """Dice that a ruling added to an earlier total stay as they fell."""
    if total.natural is not None and not (1 <= total.natural <= 20 and (20 in was.dice or was.final)):
        raise Refusal(
            "impossible_face", f"That roll has no natural {total.natural}.", "Give its total alone."
        )
    roll = replace(stand_in, final=total.final, natural=total.natural)
    if roll.is_total:
        return roll
    if was.final is None:
        raise impossible("A ruling has added dice to that roll.", "Give each die's face.")
    return replace(
        roll, dice=was.dice, faces=was.faces, kept=tuple(range(len(was.dice))), further=was.further
    )


def _bonus_dice(typed: str) -> tuple[str, tuple[int, ...]]:
    sign, expression = "-" if typed.startswith("-") else "+", notation.parse(typed.lstrip("+-"))
    if expression.may_divide_by_zero or not expression.dice:
        raise Refusal("bad_dice", f"{quoted(typed)} cannot be added to a roll.", _A_BONUS)
    return sign + expression.text, expression.dice


def _word(said: cmd.Answer | cmd.Word | str, since: Since, now: Situation) -> cmd.Word:
    own_words, scene = partial(now.referee.own_words, since.then), now.referee.procedure.scene
    lexicon = Lexicon(Sight(GM, since.then), own_words, lambda: scene.effects)
    word = lines.parse(f"gm: {said}", lambda: lexicon) if isinstance(said, str) else said
    if not isinstance(word, cmd.Word):
        raise impossible("Only the GM's word, such as `hurt` or `condition`, can go there.", "Give one.")
    return now.referee.resolve(word, since.then)


def inserted_action(ruling: cmd.Insert, answer: cmd.Answer, since: Since, now: Situation) -> Edit:
    choice, later = insert_choice(answer, since, now)
    return Edit(ruling, "insert", None, choice, later, answer)


def inserted_word(ruling: cmd.Insert, since: Since, now: Situation) -> Edit:
    seq, word = now.record.seq + 1, _word(ruling.word, since, now)
    said = ev.Intervened(word, now.by, seq, action_now(since.then), since.wrong.purpose, carried=True)
    given = with_origin(said, seq, since.then, since.then)
    return Edit(replace(ruling, word=word), "insert", None, given, since.putting(given, since.wrong))


def answer_in(said: cmd.Answer | cmd.Word | str, since: Since, now: Situation) -> cmd.Answer | None:
    """`Ana: use second wind` is a fighter's, and `note beware: a trap` is the GM's."""
    if not isinstance(said, str):
        return said if isinstance(said, cmd.Answer) else None
    speaker, colon, _ = said.partition(":")
    is_a_word = find_keyword(speaker.split(" ")[0], [*GM_VERBS, *now.referee.own_words(since.then)])
    if not colon or (is_a_word and not Lexicon(Sight(GM, since.then)).exactly(speaker)):
        return None
    if not isinstance(answer := lines.parse(said), cmd.Answer):
        raise impossible(
            "Only an action, a reaction or the GM's word can go there.", "Its dice are asked for next."
        )
    return answer


def erased(ruling: cmd.Erase, since: Since) -> Edit:
    if not isinstance(since.wrong, ev.Intervened):
        hint = "Change a choice with `gm: amend`, and a roll with `gm: correct`."
        raise impossible(
            f"Entry {ruling.entry} is neither the GM's word nor a ruling, so it cannot be erased.", hint
        )
    return Edit(ruling, "erase", since.wrong, None, since.putting())


def other_choice(ruling: cmd.Amend, since: Since, now: Situation) -> Edit:
    was, instead = since.wrong, ruling.instead
    if isinstance(was, ev.Intervened):
        word = replace(was, command=_word(instead, since, now), by=now.by, carried=True)
        later = freeing_what_followed(word, since.putting(word))
        return Edit(replace(ruling, instead=word.command), "amend", was, word, later)
    assert isinstance(was, ev.Decided)
    answer = lines.parse(f'"{was.fighter}": {instead}') if isinstance(instead, str) else instead
    whose = f"That was {since.then.fighters[was.fighter].name}'s choice."
    if not isinstance(answer, cmd.Answer):
        raise impossible(whose, "Give another option. A roll takes `gm: correct`, and a word `gm: insert`.")
    if answer.fighter != was.fighter and find_fighter(answer.fighter, Sight(GM, since.then)) != was.fighter:
        raise Refusal("illegal_option", whose, "An amendment is what the same fighter chose instead.")
    choice = replace(was)
    return Edit(ruling, "amend", was, choice, freeing_what_followed(choice, since.putting(choice)), answer)
