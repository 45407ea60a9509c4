"""What a casting keeps up from its start: a zone, a deed to repeat, or just concentration."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from roundlog.core.kit import Step
from roundlog.core.rulesets.srd5 import effects
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.language.shorthand import is_played, verbs_of, zone_of
from roundlog.core.rulesets.srd5.parts import Creatures, Steps
from roundlog.core.rulesets.srd5.standing import terms_of
from roundlog.core.rulesets.srd5.use import Use

if TYPE_CHECKING:
    from roundlog.core.rulesets.srd5.rules import Srd5


def keep_up(use: Use, targets: Creatures) -> None:
    """Begin what lingers. It replaces an earlier casting, but a zone with no concentration takes that in."""
    me, action = use.me, use.action
    within = []
    if not action.concentration and (earlier := me.condition(effects.holder_name(action))):
        within = [each.bearer for each in earlier.children if effects.is_a_place(each)]
        earlier.end()
    if action.personal or (me in targets and not is_played(action)):
        use = use.with_words("personal")
    if (holder := effects.holder(use, is_beginning=True)) and (zone := zone_of(action)):
        saves_now = "save" in verbs_of(action) and any(each.per == "turn" for each in zone.actions)
        for member in dict.fromkeys((*within, *targets, *[me] * zone.helps)):
            if effects.put_on(member, zone, use, parent=holder) and saves_now and member in targets:
                effects.note_entry(member, zone, has_saved=True)


def concentrate_throughout(use: Use) -> Steps:
    """For a spell whose damage may come back on its caster before it takes hold. The steps follow it."""
    if not (held := effects.holder(use, is_beginning=True)):
        return ()
    held.set_data(replace(terms_of(held), lingers=True))
    return (LetLapse(use.me, held.id),)


class LetLapse(Step, frozen=True):
    """The casting is over, so concentration now lasts only while the spell holds someone."""

    user: Creature
    effect: str

    def play(self, rules: "Srd5") -> None:
        if held := rules.effect(self.effect):
            held.set_data(replace(terms_of(held), lingers=False))
            effects.let_lapse(held)
