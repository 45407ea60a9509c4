"""Phrases for what a creature does to help itself or its allies."""

from roundlog.importers.fifth.aims import Aim
from roundlog.importers.fifth.draft import THIS, Draft, Found, phrase, require
from roundlog.importers.fifth.hindrances import changes_to

_CONCENTRATING = r"\(as if concentrating on a spell\)"


@phrase(r"^as a bonus action")
def _as_a_bonus_action(draft: Draft, found: Found) -> None:
    draft.fields["cost"] = "bonus"


@phrase(
    r"^ME(?: and its light)? (?:turns|becomes?) invisible until it attacks(?P<casts> (?:or )?casts a spell)?"
    r"(?P<uses> or uses <words>)? or until its concentration (?:ends|is broken)(?P<hour> up to 1 hour)? "
    rf"{_CONCENTRATING}$"
)
def _invisibility(draft: Draft, found: Found) -> None:
    _fades(draft, found, "grapple", "shove")  # both are attacks, though they make no attack roll
    if found["hour"]:
        draft.amend(rounds=600)


def _fades(draft: Draft, found: Found, *ended_by: str) -> None:
    draft.fields["concentration"] = True
    effect = draft.on_itself(
        conditions=["invisible"], ends_on=["hit", "miss", *["cast"] * bool(found["casts"])]
    )
    if found["uses"]:
        ended_by += (found["uses"].removeprefix(" or uses ").removeprefix("its "),)
    if ended_by:
        test = {"if": f"named {' or '.join(ended_by)}"}
        effect["actions"] = [draft.trigger("uses", {"ends": ["this"]}, **test)]


@phrase(r"^ME and its light is invisible until ME's concentration ends on this effect which "
     r"ends early immediately "
        r"after ME makes an attack roll(?P<uses> or uses <words>)?(?P<casts>)$")  # fmt: skip
def _vanishes(draft: Draft, found: Found) -> None:
    _fades(draft, found)


@phrase(r"^for 1 minute ME increases in size along with anything it is wearing or carrying$")
def _enlarges(draft: Draft, found: Found) -> None:
    draft.on_itself(name="enlarged", rounds=10, size=1)


@phrase(
    r"^while enlarged ME is large doubles its damage dice on str-based weapon attacks \(included in the "
    r"attacks\) "
    r"and makes (?P<rolls>str checks and str saves) with advantage$"
)
def _while_enlarged(draft: Draft, found: Found) -> None:
    draft.amend(changes=changes_to(found["rolls"], "advantage"))


@phrase(
    r"^until the end of its next turn ME gains a \+(?P<by>\d) bonus to its ac has advantage on "
    r"(?P<rolls><ability> saves) "
    r"and can use its (?P<name><words>) attack as a bonus action$"
)
def _hastens(draft: Draft, found: Found) -> None:
    changes = [{"on": "defence", "by": int(found["by"])}, *changes_to(found["rolls"], "advantage")]
    draft.on_itself(until="end", changes=changes, actions=[draft.as_a_bonus_action(found["name"])])


@phrase(
    r"^for 1 minute ME can utter a special command or warning whenever a nonhostile creature that it can see "
    r"within <feet> of it makes an attack roll or a save$"
)
def _leads(draft: Draft, found: Found) -> None:
    draft.aim(Aim({"area": True}, ["ally"]))
    draft.lasting(rounds=10)


@phrase(r"^T can add a (?P<die>d\d{1,2}) to its roll provided it can hear and understand ME$")
def _and_they_add(draft: Draft, found: Found) -> None:
    test = "self not deafened, source watching"
    draft.amend(changes=[{"on": on, "by": f"+1{found['die']}", "if": test} for on in ("attack", "save")])


@phrase(r"^this effect ends if ME is incapacitated$")
def _while_it_is_able(draft: Draft, found: Found) -> None:
    draft.amend(held=True)


@phrase(r"^a creature can benefit from only one <words> die at a time$")
def _does_not_add_up(draft: Draft, found: Found) -> None:
    """No two effects of one name do."""
    draft.amend()


@phrase(r"^ME or one creature of its choice that can see or hear it")
def _itself_or_another(draft: Draft, found: Found) -> None:
    draft.aim(Aim({}, []))


@phrase(r"^ME releases its (?P<name><words>) to hover in an unoccupied space within <feet> of it$")
def _lets_a_weapon_fly(draft: Draft, found: Found) -> None:
    back = {"name": f"recall {found['name']}", "cost": "bonus", "targets": 0, "do": [THIS]}
    draft.on_itself(name="hovering weapon", actions=[draft.as_a_bonus_action(found["name"]), back])
    require(draft.fields, "self not has hovering weapon")
    draft.bars.append((found["name"], "self not has hovering weapon"))


@phrase(
    r"^if ME can see the <word> ME can mentally command it as a bonus action to fly up to <feet> and either "
    r"make one attack against a target or return to ME's hands$",
    r"^if the hovering <word> is targeted by any effect ME is considered to be holding it$",
    r"^the hovering <word> falls if ME dies$",
)
def _and_commands_it(draft: Draft, found: Found) -> None:
    draft.amend(name="hovering weapon")


@phrase(r"^ME can grant resistance to (?P<kind><kind>) damage to (?:anyone riding it|a rider while .+)$")
def _shields_its_rider(draft: Draft, found: Found) -> None:
    draft.fields |= {"cost": "free", "hint": "Use it on whoever mounts, and clear it when they get off."}
    draft.aim(Aim({}, ["not self"]))
    draft.lasting(resist=[found["kind"]], single=True)


@phrase(r"^ME takes the dash and disengage actions$")
def _darts_away(draft: Draft, found: Found) -> None:
    draft.add(say="dashes and disengages", to="self")
