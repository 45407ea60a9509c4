"""Features by the names that a table types and hears, and the order in which they may come."""

import pytest
from importers.test_monsters import JAB, against

from roundlog import Refusal

from .arena import arena

in_both = pytest.mark.parametrize("rules", [{}, {"options": {"edition": 2024}}], ids=["2014", "2024"])
BERSERKER = {"class": "barbarian", "level": 3, "subclass": "berserker"}
STARE = (
    "Stare. When a creature that can see the orc's eyes starts its turn within 30 ft. of the orc, the orc "
    "can force it to make a DC 13 Constitution saving throw if the orc isn't incapacitated and can see the "
    "creature. If the saving throw fails by 5 or more, the creature is instantly petrified. Otherwise, a "
    "creature that fails the save is restrained.\n"
)


def told(fight, line):
    return " ".join(fight.fight.do(line).narration)


@in_both
@pytest.mark.parametrize(("condition", "aura"), [("frightened", "courage"), ("charmed", "devotion")])
def test_an_ally_is_shielded_by_the_aura_that_does_it(condition, aura, rules):
    fight = arena({"class": "paladin", "level": 10, "subclass": "devotion"}, **rules)
    fight.play(f"Ana: zone aura of protection Bo; gm: save Bo wis 20 condition={condition}")
    assert f"cannot be {condition} (aura of {aura})" in told(fight, "Bo: roll 2")


@pytest.mark.parametrize(("face", "state"), [(8, "petrified, -restrained"), (9, "restrained, -petrified")])
def test_a_gaze_petrifies_at_once_or_else_restrains(face, state):
    fight = arena(orc={"features": ["swift petrifying gaze"]})
    fight.play(f'gm: condition Bo "swift petrifying gaze"; until Bo; {face}').has(bo=state)
    fight = against(f"{STARE}Actions\n{JAB}.")
    fight.play(f"Orc: zone stare Bo; until Bo; {face}").has(bo=state)


def test_it_is_too_late_to_be_reckless_after_a_frenzied_attack():
    fight = arena(BERSERKER).play("Ana: use frenzy; Ana: attack Orc; 1; Ana: end; until Ana")
    fight.play("Ana: use frenzied attack Orc; 1")
    with pytest.raises(Refusal, match="has not attacked in this turn"):
        fight.play("Ana: use reckless attack")


@in_both
def test_an_opportunity_attack_leaves_the_next_turn_free_to_be_reckless(rules):
    fight = arena(BERSERKER, **rules).play("Ana: attack Orc; 1; Ana: end; Ana: react attack Orc; 1")
    fight.play("until Ana; Ana: use reckless attack").has(ana="attacking recklessly")


def test_a_contest_is_told_by_what_its_winner_wanted():
    fight = arena().play("Ana: grapple Orc; 15")
    assert "Orc loses the contest to stay free" in told(fight, "Orc: roll 2")
    fight.play("until Orc; Orc: escape; 2")
    assert "Ana wins the contest to keep hold" in told(fight, "Ana: roll 15")


def test_a_breath_weapon_needs_its_kind_only_if_there_are_two():
    arena({"features": ["breath weapon (fire)"]}).play("Ana: use breath weapon Orc").asks(orc="1d20")
    fight = arena({"features": ["breath weapon (fire)", "breath weapon (cold)"]})
    with pytest.raises(Refusal):
        fight.play("Ana: use breath weapon Orc")


@pytest.mark.parametrize("secret", [False, True])
def test_lifedrinker_is_named_with_its_hit_unless_the_sheet_is_secret(secret):
    fight = arena({"features": ["lifedrinker"], "abilities": {"cha": 16}, "secret": secret})
    fight.play("Ana: attack Orc; 15")
    assert ("with lifedrinker" in told(fight, "Ana: roll 4")) != secret
