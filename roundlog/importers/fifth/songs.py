"""Phrases for what is heard: a song that goes on, a roar that grows, a babble that confuses."""

from roundlog.importers.fifth.aims import Unread
from roundlog.importers.fifth.draft import THIS, Draft, Found, phrase
from roundlog.importers.fifth.hindrances import change

_STAGES = ("first", "second", "third")


@phrase(r"^ME sings a magical melody which lasts until ME's concentration ends on it$")
def _sings(draft: Draft, found: Found) -> None:
    draft.fields["concentration"] = True


@phrase(r"until the song ends")
def _until_it_ends(draft: Draft, found: Found) -> None:
    draft.amend(held=True)


@phrase(r"^the song ends if ME is incapacitated$")
def _while_it_can_sing(draft: Draft, found: Found) -> None:
    draft.amend(held=True)


@phrase(r"^ME must take a bonus action on its subsequent turns to continue singing$")
def _keeps_singing(draft: Draft, found: Found) -> None:
    """The counter loses one as each of its turns ends, and the bonus action puts that back."""
    goes_on = draft.trigger("turn start", {"count": 1}, name="keep singing", cost="bonus")
    song = {"name": "singing", "count": 2, "single": True}
    song["actions"] = [goes_on, draft.trigger("turn end", {"count": -1})]
    draft.parts.insert(0, {"apply": song, "to": "self"})
    draft.amend(actions=[draft.trigger("source turn end", THIS | {"if": "source not has singing"})])


@phrase(r"ignores the <words> of other <word>$")
def _hears_no_other(draft: Draft, found: Found) -> None:
    draft.amend(changes=[change("action", "none", f"named {draft.key}, attacker not source or self")])


@phrase(
    r"^if T is more than 5 feet (?:away )?from ME (?:T|the|it) (?:must move|moves) on its turn toward ME by "
    r"the most direct route(?: trying to get within 5 feet of ME)?$"
)
def _is_drawn(draft: Draft, found: Found) -> None:
    draft.amend(text="It moves straight toward the singer, and saves again before any harmful terrain.")


@phrase(
    r"^it doesn't avoid opportunity attacks (?:but|however) before moving into damaging terrain .+ and "
    r"whenever it takes damage from a source other than ME (?:a target can repeat|T repeats) the save$"
)
def _is_jolted(draft: Draft, found: Found) -> None:
    draft.amend(actions=[draft.trigger("damaged", draft.save_again(), **{"if": "attacker not source"})])


# An action that does something else each time.


@phrase(
    r"^(?:whenever it <word> the <word> has a different effect [^:]+: |- )?"
    rf"(?P<stage>{'|'.join(_STAGES)}) (?!failure)<word>:"
)
def _stage(draft: Draft, found: Found) -> None:
    if draft.fields.get("uses") != len(_STAGES) or draft.attack:
        raise Unread
    draft.has_stages, draft.here, draft.save, draft.effect = True, draft.parts, None, None
    stage = _STAGES.index(found["stage"])
    draft.suppose(f"used = {stage}" if stage else "used <= 0")


@phrase(r"must make a save$")
def _some_save(draft: Draft, found: Found) -> None:
    """Each stage says which."""
    if not draft.is_aimed or "uses" not in draft.fields:
        raise Unread


# A babble.


@phrase(r"^ME babbles incoherently while it isn't incapacitated$")
def _babbles(draft: Draft, found: Found) -> None:
    draft.aura = {"if": "source not incapacitated"}


@phrase(r"T rolls (?P<die>1d\d{1,2}) to determine what it does during the current turn:")
def _rolls_for_it(draft: Draft, found: Found) -> None:
    draft.enter(draft.add(roll=found["die"]), "then", stay=True)


@phrase(r"(?:^|(?<=: ))(?P<least>\d{1,2})-(?P<most>\d{1,2}):")
def _on_these_faces(draft: Draft, found: Found) -> None:
    if "'roll'" not in str(draft.parts):
        raise Unread
    draft.suppose(f"amount >= {found['least']}", f"amount <= {found['most']}")


@phrase(
    r"T does nothing$",
    r"T takes no action or bonus action and uses all its movement to move in a random direction$",
)
def _is_at_a_loss(draft: Draft, found: Found) -> None:
    if "random" in found[0]:
        draft.add(say="wanders off at random")
    draft.add(apply={"name": "at a loss", "cannot": ["take actions"], "until": "turn end"})


@phrase(r"T makes a melee attack against a randomly determined creature within its reach or does nothing .+$")
def _lashes_out(draft: Draft, found: Found) -> None:
    draft.add(say="must make one melee attack on someone at random")
    limits = {"cannot": ["cast", "multiattack"], "can": ["attack allies"]}
    draft.add(apply={"name": "lashing out", **limits, "until": "turn end"})
