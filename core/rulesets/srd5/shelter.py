"""A ward that is a place, such as a globe of invulnerability, keeps the zones of spells out of itself."""

from msgspec.structs import replace

from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.effects import Active, is_a_place, is_a_ward, ward_against
from roundlog.core.rulesets.srd5.parts import ZONE
from roundlog.core.rulesets.srd5.standing import SHUT_OUT, terms_of


def review(changed: Active) -> None:
    """As an effect begins or ends. A caster who steps into the ward matters as much as a target who does."""
    if ZONE not in (terms := terms_of(changed)).words:
        return
    for me in changed.bearer.rules.fighters if is_a_ward(terms) else (changed.bearer,):
        for each in me.effects:
            if each.live and is_a_place(each):
                _shut_out(each, ward_against(me, terms_of(each), each.source))


def _shut_out(zone: Active, ward: str) -> None:
    terms = terms_of(zone)
    if bool(ward) == (SHUT_OUT in terms.words):
        return
    words = [word for word in terms.words if word != SHUT_OUT] + [SHUT_OUT] * bool(ward)
    terms, conditions = replace(terms, words=tuple(words)), terms.effect.conditions
    zone.set_data(terms)
    if conditions and bool(ward) != set(conditions).isdisjoint(zone.gives):
        # What an effect gives is fixed, so it is put on afresh.
        source, parent, gives = zone.source, zone.parent, [zone.name, *(() if ward else conditions)]
        zone.end()
        zone.bearer.add_effect(
            zone.name, source=source, cause=zone.cause, parent=parent, gives=gives, data=terms
        )
    if ward:
        zone.bearer.remark(f"has {zone.cause} held off" + f" by {ward}" * (not zone.bearer.secret))


def holds_off(me: Creature, spell: str) -> bool:
    """Whether they are in its zone, which a ward keeps from them."""
    return any(each.cause == spell and SHUT_OUT in terms_of(each).words for each in me.effects)
