"""Requests: a dispute of a roll, which may ask for a ruling, and the GM's answers to one."""

from msgspec.structs import replace

from roundlog.core.language.names import listed, slug
from roundlog.events import commands as cmd
from roundlog.events import limits
from roundlog.events import vocabulary as ev
from roundlog.events.entry import identity
from roundlog.events.refusal import Refusal, impossible
from roundlog.replay.rulings.past import Past
from roundlog.replay.situation import Draft, Situation


def dispute(command: cmd.Dispute, now: Situation) -> Draft:
    """What it wants is not tried out: whether the rules allow it could tell a player what is hidden."""
    roll, wants = Past(now).roll(command.roll)[1], command.wants
    if wants and wants.roll != roll.roll:
        hint = f"Have it name r{roll.roll}, or dispute the roll that it is about."
        raise Refusal("bad_command", "A dispute can only ask for a ruling on its own roll.", hint)
    own = _senders_own(roll.roll, now)
    if same := next((each for each in own if (each.wants, each.reason) == (wants, command.reason)), None):
        raise impossible(f"You have asked that already, as request {same.id}.", "Wait for the GM's answer.")
    if len(own) >= limits.OPEN_REQUESTS:
        message = f"You have {len(own)} requests open on r{roll.roll}, which is the limit."
        raise Refusal("over_limit", message, "Wait for the GM to answer one.")
    disputed = ev.Disputed(
        roll.roll, roll.fighter, now.by, command.reason, wants, now.record.seq + 1, now.person
    )
    return now.recorded(command, disputed)


def withdraw(command: cmd.Withdraw, now: Situation) -> Draft:
    own = [each for each in _senders_own(command.roll, now) if command.request in (None, each.id)]
    if not own:
        which = f" numbered {command.request}" if command.request else ""
        hint = "Only whoever made a request can withdraw it. The GM turns one down with `gm: refuse`."
        raise impossible(f"You have no open request{which} on r{command.roll}.", hint)
    asked, *others = own
    if others:
        hint = f"Say which: `withdraw r{command.roll} request={asked.id}`."
        raise Refusal(
            "ambiguous_name", f"You have several requests on r{command.roll}: {_listed(own)}.", hint
        )
    withdrawn = ev.RequestWithdrawn(asked.id, asked.roll, asked.fighter)
    return now.recorded(replace(command, request=asked.id), withdrawn)


def _senders_own(roll: int, now: Situation) -> list[ev.Disputed]:
    asker = identity(now.by, now.person)
    return [each for each in _open_on(roll, now) if identity(each.by, each.person) == asker]


def meant_by(answer: cmd.Accept | cmd.Refuse, now: Situation) -> ev.Disputed:
    """The one open request that an answer is to."""
    verb, on_the_roll = cmd.tag_of(answer), _open_on(answer.roll, now)
    meant = [
        each
        for each in on_the_roll
        if answer.request in (None, each.id) and slug(answer.sender) in ("", slug(each.by))
        if each.wants or verb == "refuse"
    ]
    if len(meant) == 1:
        return meant[0]
    if meant:
        message = f"r{answer.roll} has several requests: {_listed(meant)}."
        raise Refusal(
            "ambiguous_name", message, f"Say which: `gm: {verb} r{answer.roll} request={meant[0].id}`."
        )
    which = (f" numbered {answer.request}" if answer.request else "") + (
        answer.sender and f" by {answer.sender}"
    )
    hint = f"Those open are {_listed(on_the_roll)}. " if on_the_roll else ""
    if verb == "refuse":
        raise impossible(f"r{answer.roll} has no open request{which}.", hint.strip() or "Look at the status.")
    message = f"No open dispute of r{answer.roll}{which} asks for a ruling."
    raise impossible(message, f"{hint}Make the ruling yourself, or uphold the roll.")


def wish_of(request: ev.Disputed, reason: str) -> cmd.Wish:
    """What a request asks for, about the roll that now stands where its own did."""
    assert request.wants
    return _about(request.roll, request.wants, reason or request.wants.reason or request.reason)


def settled_by(ruling: cmd.Uphold | cmd.Wish, now: Situation) -> tuple[int, ...]:
    """Upholding a roll answers every request on it. Any other ruling leaves open those for something else."""

    def is_answered(request: ev.Disputed) -> bool:
        if isinstance(ruling, cmd.Uphold) or request.wants is None:
            return True
        return _about(request.roll, request.wants, "") == _about(request.roll, ruling, "")

    return tuple([each.id for each in _open_on(ruling.roll, now) if is_answered(each)])


def _open_on(roll: int, now: Situation) -> list[ev.Disputed]:
    """By the number that a roll had when it was disputed, or by any since."""
    asked = now.record.docket.open_requests()
    return [replace(request.dispute, roll=present) for request, present in asked if roll in request.rolls]


def _about(roll: int, wish: cmd.Wish, reason: str) -> cmd.Wish:
    if isinstance(wish, cmd.Amend | cmd.Insert):
        return replace(wish, where=f"r{roll}", reason=reason)
    return replace(wish, roll=roll, reason=reason)


def _listed(requests: list[ev.Disputed]) -> str:
    return listed([f"{each.id} by {each.by}" for each in requests], "and", 30)
