"""Rulings. Each replaces, inserts or removes one input of the past, and plays the rest again."""

from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from roundlog.core.dice import notation
from roundlog.core.language import lines
from roundlog.core.language.lexicon import Lexicon, find_fighter
from roundlog.core.referee import Play
from roundlog.core.referee.actions import action_now
from roundlog.core.referee.carry import Amendment, freeing_what_followed, inputs_among
from roundlog.core.referee.totals import Total, total_in
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import Refusal, impossible, quoted
from roundlog.projections.narration.rolls import as_written
from roundlog.projections.record import rolls_among
from roundlog.projections.sight import GM, Sight
from roundlog.replay.rulings.past import Past, Since, with_origin
from roundlog.replay.situation import Draft, Situation

_A_BONUS = "Give it a number, such as +2, or dice, such as +1d4."


class _Edit(NamedTuple):
    """The past as it should have been."""

    ruling: cmd.Ruling  # with its names resolved
    verdict: ev.Verdict
    was: ev.Input | None
    now: ev.Input | None
    later: list[ev.Input]
    answer: cmd.Answer | None = None


def rule(ruling: cmd.Ruling, now: Situation) -> Draft:
    past = Past(now, within_reach=not isinstance(ruling, cmd.Uphold))
    match ruling:
        case cmd.Uphold():
            roll, head = past.roll(ruling.roll)[1], now.record.head
            upheld = ev.Ruled(roll.roll, roll.fighter, "uphold", ruling.reason)
            return Draft(ruling, [upheld], now.combat, now.combat, onto=head, back=head)
        case cmd.Reroll() | cmd.Correct() | cmd.Bonus():
            since = past.since(past.roll(ruling.roll)[0])
            return _play_again(since, _other_roll(ruling, since), now)
        case cmd.Insert():
            place = past.where(ruling.where)
            if ruling.roll and isinstance(place.event, ev.Rolled):
                place = past.action(place, place.event)[0]
            since = past.since(place)
            return _play_again(since, _inserted(ruling, since, now), now)
        case cmd.Erase():
            since = past.since(past.entry(ruling.entry))
            return _play_again(since, _erased(ruling, since), now)
        case cmd.Amend():
            return _amend(ruling, past, now)


def _play_again(since: Since, edit: _Edit, now: Situation) -> Draft:
    onto, rolls, later = since.entry.onto or 0, now.record.rolls, edit.later
    amendment = Amendment(edit.now, edit.answer) if isinstance(edit.now, ev.Decided | ev.Intervened) else None
    play = now.referee.carry_over(edit.ruling, since.start, later, now.dice, rolls, amendment)
    ruling, played = edit.ruling, _as_played(edit, play)
    if isinstance(ruling, cmd.Amend) and isinstance(played, ev.Decided):
        ruling = replace(ruling, instead=cmd.Answer(played.fighter, played.option, played.values))
    voided = rolls_among(since.inputs) - rolls_among([*play.events, *play.combat.carry])
    ruled = ev.Ruled(
        roll=getattr(ruling, "roll", 0),
        fighter=getattr(edit.was, "fighter", ""),
        verdict=edit.verdict,
        reason=ruling.reason,
        voided=tuple(sorted(voided)),
        entry=getattr(ruling, "entry", 0),
        was=edit.was,
        now=played,
    )
    return Draft(ruling, [ruled, *play.events], since.before, play.combat, onto=onto, back=now.record.head)


def _as_played(edit: _Edit, play: Play) -> ev.Input | None:
    """What took the old input's place. A roll that still waits for real dice has no number."""
    wanted, inputs = edit.now, inputs_among(play.events)
    if isinstance(wanted, ev.Rolled):
        rolls = (each for each in inputs if isinstance(each, ev.Rolled))
        made = (r for r in rolls if (r.roll == wanted.roll if wanted.roll else _replaces(r, wanted)))
        return next(made, replace(wanted, total=None))
    if not isinstance(wanted, ev.Decided):
        return wanted
    for each in inputs:
        if isinstance(each, ev.Decided) and each.first is wanted.first:
            return each
    raise impossible("The rules no longer ask for that choice.", "Go back to it with undo.")


def _replaces(roll: ev.Rolled, stand_in: ev.Rolled) -> bool:
    return not roll.carried and roll.replaces == stand_in.replaces


def _other_roll(ruling: cmd.Reroll | cmd.Correct | cmd.Bonus, since: Since) -> _Edit:
    was = since.wrong
    assert isinstance(was, ev.Rolled)
    roll = replace(was, roll=0, faces=(), source="gm", draw=None, replaces=was.roll, summed=None)
    roll = replace(roll, dice=as_written(was.dice, was), kept=(), typed=(), further=(), dropped=())
    roll = replace(roll, hidden=False, final=None, natural=None, unlikely=False)
    if isinstance(ruling, cmd.Reroll):
        if not was.dice:
            raise impossible("No dice were rolled for that: the table gave a number.", "Use `gm: correct`.")
        return _Edit(ruling, "reroll", was, roll, since.putting(roll))
    if isinstance(ruling, cmd.Correct):
        said = cmd.Roll(was.fighter, ruling.faces, final=ruling.final, natural=ruling.natural)
        if total := total_in(said, by_habit=was.final is not None):
            roll = _as_total(roll, was, total)
            return _Edit(ruling, "correct", was, roll, since.putting(roll))
        roll = replace(roll, final=None if was.is_total else was.final, natural=was.natural)
        expression = notation.parse(was.notation)
        expression.total(faces := expression.checked(ruling.faces))  # refused if they call for more
        thrown = expression.read(faces).dice
        roll = replace(roll, dice=thrown, faces=faces, further=tuple(range(len(roll.dice), len(thrown))))
        return _Edit(ruling, "correct", was, roll, since.putting(roll))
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
    return _Edit(ruling, "bonus", was, roll, since.putting(roll))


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


def _inserted(ruling: cmd.Insert, since: Since, now: Situation) -> _Edit:
    seq, word = now.record.seq + 1, _word(ruling.word, since, now)
    said = ev.Intervened(word, now.by, seq, action_now(since.then), since.wrong.purpose, carried=True)
    given = with_origin(said, seq, since.then, since.then)
    return _Edit(replace(ruling, word=word), "insert", None, given, since.putting(given, since.wrong))


def _erased(ruling: cmd.Erase, since: Since) -> _Edit:
    if not isinstance(since.wrong, ev.Intervened):
        hint = "Change a choice with `gm: amend`, and a roll with `gm: correct`."
        raise impossible(f"Entry {ruling.entry} is not the GM's word, so it cannot be erased.", hint)
    return _Edit(ruling, "erase", since.wrong, None, since.putting())


def _amend(ruling: cmd.Amend, past: Past, now: Situation) -> Draft:
    """Of the choices behind a roll, such as a blow and its defence, it is the one that offered the option."""
    refusals = []
    for choice in past.choices(past.where(ruling.where)):
        since = past.since(choice)
        try:
            return _play_again(since, _other_choice(ruling, since, now), now)
        except Refusal as refusal:
            if refusal.code != "illegal_option":
                raise
            refusals.append(refusal)
    if refusals:
        raise refusals[0]
    raise impossible("Nobody chose anything for that roll.", "Change its faces with `gm: correct`.")


def _other_choice(ruling: cmd.Amend, since: Since, now: Situation) -> _Edit:
    was, instead = since.wrong, ruling.instead
    if isinstance(was, ev.Intervened):
        word = replace(was, command=_word(instead, since, now), by=now.by, carried=True)
        later = freeing_what_followed(word, since.putting(word))
        return _Edit(replace(ruling, instead=word.command), "amend", was, word, later)
    assert isinstance(was, ev.Decided)
    answer = lines.parse(f'"{was.fighter}": {instead}') if isinstance(instead, str) else instead
    whose = f"That was {since.then.fighters[was.fighter].name}'s choice."
    if not isinstance(answer, cmd.Answer):
        raise impossible(whose, "Give another option. A roll takes `gm: correct`, and a word `gm: insert`.")
    if answer.fighter != was.fighter and find_fighter(answer.fighter, Sight(GM, since.then)) != was.fighter:
        raise Refusal("illegal_option", whose, "An amendment is what the same fighter chose instead.")
    choice = replace(was)
    return _Edit(ruling, "amend", was, choice, freeing_what_followed(choice, since.putting(choice)), answer)
