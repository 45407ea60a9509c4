"""Letting go of a grapple or a spell, which takes no time, and first aid."""

from collections.abc import Iterator

from roundlog.core.kit import MenuItem, Next, Option, Step
from roundlog.core.rulesets.srd5 import holds
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.language import Action, Part
from roundlog.core.rulesets.srd5.parts import Steps, do
from roundlog.core.rulesets.srd5.standing import CONCENTRATING
from roundlog.core.rulesets.srd5.use import Use

_FIRST_AID, _FIRST_AID_DC = Action(name="first aid"), 10
_RELEASE = MenuItem("Release a grapple", "Other", rank="rare")
_STOP = MenuItem("Stop concentrating", "Other", rank="rare")


def letting_go(me: Creature, *afterwards: Step) -> Iterator[Option]:
    def release(target: Creature) -> Next:
        for grapple in holds.grapples_by(me):
            if grapple.bearer is target:
                grapple.end()
        return afterwards

    def stop() -> Next:
        me.remove_condition(CONCENTRATING)
        return afterwards

    if grappled := [each.bearer for each in holds.grapples_by(me)]:
        held = me.anyone().where(lambda other: other in grappled)
        yield Option("release", release, "lets go of {target}", target=held).shown(lambda: _RELEASE)
    if me.concentration:
        yield Option("stop concentrating", stop, "stops concentrating").shown(lambda: _STOP)


def needs_first_aid(them: Creature) -> bool:
    """The dying do, and so do those who were knocked out with HP left, as in 2024."""
    return them.status == "coma" or (them.status == "stable" and them.hp > 0)


def first_aid(me: Creature, patient: Creature) -> Steps:
    cure = Part(hp=patient.hp, to="source") if patient.hp else Part(become="stable", to="source")
    attempt = Part(check=("medicine",), dc=_FIRST_AID_DC, success=(cure,))
    return do(Use(me, _FIRST_AID, source=patient), (attempt,), (me,))
