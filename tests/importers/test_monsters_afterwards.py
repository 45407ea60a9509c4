"""When what a stat block leaves comes to an end: in a later turn, with a rest, or only with a cure."""

import pytest
from importers.test_monsters import HITS, JAB, against, imported, jab, refused
from rulesets.srd5.arena import Arena, arena

import roundlog
from roundlog import campaign

SAVE = ". The target must succeed on a DC 13 Constitution saving throw"
DRAIN = f"{SAVE} or its hit point maximum is reduced by an amount equal to the damage taken."
STONE = (
    ". Constitution Saving Throw: DC 11. First Failure: The target has the Restrained condition. The target "
    "repeats the save at the end of its next turn if it is still Restrained, ending the effect on itself on "
    "a success. Second Failure: The target has the Petrified condition instead of the Restrained condition."
)


@pytest.fixture
def party():
    with roundlog.open(":memory:") as log:
        party = campaign.Party(log)
        party.add([{"name": "Ana", "hp": 50, "ac": 10}], rules="srd5")
        yield log, party


def after(party, rider, rolls):
    """The party, once the orc has jabbed Ana for 4 and the fight is over."""
    log, party = party
    orc = imported(f"Actions\n{JAB}{rider}")
    assert not orc.warnings
    fighters = [orc.sheet | {"side": "foes", "secret": False}]
    fight = log.start({"rules": "srd5", "dice": "table", "party": True, "fighters": fighters})
    Arena(fight).play(f"Orc: roll 20; Ana: roll 1; {HITS}; {rolls}; gm: end")
    return party


def state(party):
    ana = party.character("Ana")
    return ana.hp, ana.max_hp, list(ana.conditions)


@pytest.mark.parametrize("ending", [" This reduction lasts until the target finishes a long rest.", ""])
def test_one_long_rest_ends_a_drain_and_fills_what_it_took(party, ending):
    party = after(party, DRAIN + ending, "1")
    party.rest(short=True)
    assert state(party) == (46, 46, ["drained"])
    party.rest()
    assert state(party) == (50, 50, [])


def test_no_rest_ends_a_drain_that_needs_magic(party):
    party = after(party, f"{DRAIN} The reduction lasts until removed by the greater restoration spell.", "1")
    party.rest()
    assert state(party) == (46, 46, ["drained"])
    party.do("clear Ana drained")
    assert state(party)[1:] == (50, [])


@pytest.mark.parametrize(
    ("rider", "rolls", "kept"),
    [
        (f"{SAVE} or be cursed with werewolf lycanthropy.", "1", ["cursed"]),
        (", and the target has the Poisoned condition.", "", ["poisoned"]),
        (STONE, "1; Orc: end; Ana: end; 1", ["petrified"]),
        (STONE, "1", []),
        (f"{SAVE} or be poisoned for 1 minute.", "1", []),
    ],
)
def test_what_only_a_cure_ends_outlasts_the_fight_and_a_rest(party, rider, rolls, kept):
    party = after(party, rider, rolls)
    party.rest()
    assert state(party)[2] == kept


def test_a_turn_that_is_under_way_is_not_the_next():
    fight = jab(STONE).play("until Ana; Orc: react attack Ana; 15; 4; 1; Ana: end").asks(orc="+end")
    fight.has(ana="restrained").play("until Ana; Ana: end; 1").has(ana="petrified, -restrained")


def test_a_turn_later_in_the_round_is_the_next():
    jab(STONE).play("Orc: attack Bo; 15; 4; 1; until Bo; Bo: end; 1").has(bo="petrified")


@pytest.mark.parametrize(("hp", "asked"), [(100, "1d20"), (4, None)])
def test_an_optional_second_attack_spares_the_fallen(hp, asked):
    block = (
        "Actions\nMultiattack. The orc makes one attack with its jab. If that attack hits, the orc can make "
        f"one peck attack against the same target.\n{JAB}.\n{JAB.replace('Jab', 'Peck')}."
    )
    fight = against(block, ana={"hp": hp}).play(HITS)
    fight.asks(orc=asked) if asked else fight.asks(bo="+end")


def test_a_silence_stops_only_a_spell_with_components():
    block = (
        "Actions\nSpellcasting. The orc casts one of the following spells, using Charisma as the "
        "spellcasting ability (spell save DC 13):\nAt Will: Hold Person\nWink. The orc casts Charm Person, "
        "requiring no spell components and using the same spellcasting ability as Spellcasting."
    )
    fight = against(block, bo={"spells": ["silence"]}).play("until Bo; Bo: cast silence Orc; until Orc")
    refused(fight, "Orc: cast hold person Ana", "cannot speak")
    fight.play("Orc: cast charm person Ana; 1 1").has(ana="charmed")


def test_a_subtle_spell_is_cast_within_a_silence():
    sorcerer = {"level": 3, "features": ["font of magic", "subtle spell"], "spells": ["magic missile"]}
    fight = arena(ana={"spells": ["silence"]}, orc=sorcerer).play("Ana: cast silence Orc; until Orc")
    fight.asks(orc="-cast magic missile").play("Orc: use subtle spell").asks(orc="+cast magic missile")


@pytest.mark.parametrize(
    ("curse", "after_short", "after_long"),
    [
        ("The cursed target gains no benefit from finishing a short or long rest.", 46, 46),
        ("While cursed, the target gains no benefit from finishing a Long Rest.", 49, 49),
        ("Until the curse ends, the target gains no benefit from finishing Short Rests.", 46, 50),
    ],
)
def test_a_curse_spoils_the_rests_that_it_names_until_it_is_lifted(party, curse, after_short, after_long):
    party = after(party, f", and the target is cursed. {curse}", "")
    party.rest(short=True, dice=1, faces=[3] if after_short > 46 else None)
    assert state(party)[0] == after_short
    is_spoilt = "Ana gains nothing from the rest (cursed)" in party.rest().lines
    assert (state(party)[0], is_spoilt) == (after_long, after_long < 50)
    party.do("clear Ana cursed")
    party.rest()
    assert state(party) == (50, 50, [])


def test_the_party_shows_every_condition_that_a_poison_brings(party):
    venom = f"{SAVE} or be poisoned for 1 hour. The target is paralyzed while poisoned in this way."
    assert state(after(party, venom, "1"))[2] == ["poisoned", "paralyzed"]


@pytest.mark.parametrize(
    "rot",
    [
        f"{SAVE} or be cursed with mummy rot. The cursed target can't regain hit points.",
        f"{SAVE} or contract a disease. Until the disease is cured, the target can't regain hit points "
        "except by magical means.",
    ],
)
def test_no_rest_heals_whoever_cannot_regain_hp(party, rot):
    party = after(party, rot, "1")
    party.rest(short=True, dice=1)
    party.rest()
    hp, _, [affliction] = state(party)
    assert hp == 46
    party.do(f"clear Ana {affliction}")
    party.rest(short=True, dice=1, faces=[3])  # her one hit die was not wasted
    assert state(party) == (49, 50, [])
