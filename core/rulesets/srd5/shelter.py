"""A ward that is a place, such as a globe of invulnerability, keeps the zones of spells out of itself."""

from msgspec.structs import replace

from roundlog.core.kit import happenings as told
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.effects import Active, is_a_place
from roundlog.core.rulesets.srd5.parts import ZONE
from roundlog.core.rulesets.srd5.standing import SHUT_OUT, Terms, terms_of


def review(changed: Active) -> None:
    """As an effect begins or ends. A caster who steps into the ward matters as much as a target who does."""
    if ZONE not in (terms := terms_of(changed)).words:
        return
    for me in changed.bearer.rules.fighters if _is_a_ward(terms) else (changed.bearer,):
        for each in me.effects:
            if "spell" in (own := terms_of(each)).words and is_a_place(each) and not _is_a_ward(own):
                _shut_out(each, _ward_against(me, each))


def _is_a_ward(terms: Terms) -> bool:
    return any(change.on == "action" for change in terms.effect.changes)


def _ward_against(me: Creature, zone: Active) -> str:
    terms = terms_of(zone)
    level = {"spell_level": terms.figures.get("spell_level", 0), "cast_level": terms.figures.get("slot", 0)}
    for ward in me.standing.changes.get("action", ()):
        if ZONE in ward.use.words and ward.use.with_figures(**level).holds(
            ward.test, zone.source, terms.words
        ):
            return ward.name
    return ""


def _shut_out(zone: Active, ward: str) -> None:
    terms = terms_of(zone)
    if bool(ward) != (SHUT_OUT in terms.words):
        words = [word for word in terms.words if word != SHUT_OUT] + [SHUT_OUT] * bool(ward)
        zone.set_data(replace(terms, words=tuple(words)))
        if ward:
            zone.bearer.record(told.PassedOver(zone.cause, ward))
