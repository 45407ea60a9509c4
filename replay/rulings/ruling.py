"""Making a ruling: change one input of the past, play the rest again, and record what came of it."""

from msgspec.structs import replace

from roundlog.core.referee.carry import Amendment, inputs_among
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import Refusal, impossible
from roundlog.replay.rulings import edits, requests
from roundlog.replay.rulings.edits import Edit
from roundlog.replay.rulings.later import Since, since, with_spare_dice
from roundlog.replay.rulings.lifting import lift
from roundlog.replay.rulings.past import EventAt, Past
from roundlog.replay.situation import Draft, Situation


def rule(ruling: cmd.Ruling, now: Situation) -> Draft:
    match ruling:
        case cmd.Erase() if ruling.entry in now.record.docket.rulings:
            return lift(ruling, now)
        case cmd.Erase():
            word = _since(Past(now).entry(ruling.entry), now)
            return _play_again(word, edits.erased(ruling, word), now, ())
        case cmd.Uphold():
            roll, settles = Past(now).roll(ruling.roll)[1], requests.settled_by(ruling, now)
            return _let_stand(
                ruling, ev.Ruled(roll.roll, roll.fighter, "uphold", ruling.reason, settles=settles), now
            )
        case cmd.Refuse():
            asked = requests.meant_by(ruling, now)
            refused = ev.Ruled(asked.roll, asked.fighter, "refuse", ruling.reason, settles=(asked.id,))
            return _let_stand(cmd.Refuse(asked.roll, request=asked.id, reason=ruling.reason), refused, now)
        case cmd.Accept():
            asked = requests.meant_by(ruling, now)
            draft = _change(requests.wish_of(asked, ruling.reason), now, (asked.id,))
            return draft._replace(command=cmd.Accept(asked.roll, request=asked.id, reason=ruling.reason))
        case _:
            return _change(ruling, now, requests.settled_by(ruling, now))


def _let_stand(ruling: cmd.Ruling, ruled: ev.Ruled, now: Situation) -> Draft:
    return Draft(ruling, [ruled], now.combat, now.combat, onto=now.record.head, back=now.record.head)


def _change(ruling: cmd.Wish, now: Situation, settles: tuple[int, ...]) -> Draft:
    past = Past(now)
    if isinstance(ruling, cmd.Amend):
        return _amend(ruling, past, now, settles)
    if isinstance(ruling, cmd.Insert):
        place = past.where(ruling.where)
        if ruling.roll and isinstance(place.event, ev.Rolled):
            place = past.action(place, place.event)[0]
        wrong = _since(place, now)
        if answer := edits.answer_in(ruling.word, wrong, now):
            wrong = _since(
                place, now, past.choice_before(place)
            )  # it may belong before the end of their turn
            return _play_again(wrong, edits.inserted_action(ruling, answer, wrong, now), now, settles)
        return _play_again(wrong, edits.inserted_word(ruling, wrong, now), now, settles)
    wrong = _since(past.roll(ruling.roll)[0], now)
    return _play_again(wrong, edits.other_roll(ruling, wrong), now, settles)


def _amend(ruling: cmd.Amend, past: Past, now: Situation, settles: tuple[int, ...]) -> Draft:
    """Of the choices behind a roll, such as a blow and its defence, it is the one that offered the option."""
    refusals = []
    for choice in past.choices(past.where(ruling.where)):
        wrong = _since(choice, now)
        try:
            return _play_again(wrong, edits.other_choice(ruling, wrong, now), now, settles)
        except Refusal as refusal:
            if refusal.code != "illegal_option":
                raise
            refusals.append(refusal)
    if refusals:
        raise refusals[0]
    raise impossible("Nobody chose anything for that roll.", "Change its faces with `gm: correct`.")


def _since(place: EventAt, now: Situation, earlier: EventAt | None = None) -> Since:
    return with_spare_dice(since(place, now, from_entry=earlier.entry.seq if earlier else None), now)


def _play_again(wrong: Since, edit: Edit, now: Situation, settles: tuple[int, ...]) -> Draft:
    amendment = Amendment(edit.now, edit.answer) if isinstance(edit.now, ev.Decided | ev.Intervened) else None
    draft = wrong.later.replayed(edit.ruling, edit.later, now, amendment)
    ruling, played = edit.ruling, _as_played(edit.now, inputs_among(draft.events))
    if isinstance(played, ev.Decided):
        chosen = cmd.Answer(played.fighter, played.option, played.values)
        ruling = replace(ruling, instead=chosen) if edit.was else replace(ruling, word=chosen)
    ruled = ev.Ruled(
        roll=getattr(ruling, "roll", 0),
        fighter=getattr(edit.was or played, "fighter", ""),
        verdict=edit.verdict,
        reason=ruling.reason,
        voided=wrong.later.voided_by(draft),
        entry=getattr(ruling, "entry", 0),
        was=edit.was,
        now=played,
        settles=settles,
    )
    if not (ruled.roll or ruled.entry) and wrong.wrong.first:  # it named a blow
        ruled = replace(ruled, entry=wrong.wrong.first.entry)
    return draft._replace(command=ruling, events=[ruled, *draft.events])


def _as_played(wanted: ev.Input | None, inputs: list[ev.Input]) -> ev.Input | None:
    """What took the old input's place. A roll that still waits for real dice has no number."""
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
