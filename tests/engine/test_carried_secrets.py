"""Play that is told again, or told late, is seen as it was seen at the time."""

import msgspec
import pytest

from roundlog import Seat, events

from support import fight_file, play, refused, sheet

ANA = Seat("ana", "player", frozenset({"ana"}))
PAST = """Ana: roll 5; Orc: roll 2; Ana: attack Orc; Ana: roll 7
gm: hurt Spy 2 reason="by the duke"; gm: condition Spy cursed; gm: clear Spy cursed"""


def told(fight):
    return msgspec.json.encode(list(fight.entries(viewer=ANA))).decode()


@pytest.fixture
def fight(log):
    spy = sheet("Spy", "orcs", hidden=True)
    return log.start(fight_file("chimera", sheet("Ana", "party"), sheet("Orc", "orcs"), spy))


@pytest.mark.parametrize("ruling", ["", "; gm: insert r3 hurt Orc 1"])
def test_a_dispute_cannot_find_out_which_unseen_rolls_were_a_revealed_fighters(fight, ruling):
    play(
        fight, f"{PAST}; gm: roll Spy d20; Spy: roll 9; gm: reveal Spy; gm: roll Spy d20; Spy: roll 4{ruling}"
    )
    rolls = [e for entry in fight.entries(live=True) for e in entry.events if isinstance(e, events.Rolled)]
    *_, unseen, seen = (roll.roll for roll in rolls if roll.fighter == "spy")
    with refused("no_such_roll"):
        fight.do(f"dispute r{unseen}", seat=ANA)
    assert [each.roll for each in fight.do(f"dispute r{seen}", seat=ANA).status.disputes] == [seen]


def test_a_ruling_does_not_tell_what_befell_a_fighter_who_has_since_been_revealed(fight):
    play(fight, f'{PAST}; gm: reveal Spy; gm: hurt Spy 1 reason="in the open"; gm: correct r3 6')
    assert "duke" not in told(fight) and "cursed" not in told(fight)
    assert "in the open" in repr(list(fight.entries(viewer=ANA))[-1].events)


@pytest.mark.parametrize(
    "ruling",
    [
        "gm: insert r3 reveal Spy",
        'gm: amend 6 hurt Spy 3 reason="by the duke"',
        'gm: erase 6 reason="not the duke"',
        'gm: insert 6 condition Spy cursed reason="by the duke"',
    ],
)
def test_an_amendment_is_kept_from_those_who_could_not_see_the_original(fight, ruling):
    play(fight, f"{PAST}; gm: reveal Spy; {ruling}")
    assert "duke" not in told(fight)
    assert "cursed" not in repr([entry.lines for entry in fight.entries(viewer=ANA)])
    assert "duke" in repr(list(fight.entries())[-1].events)


@pytest.mark.parametrize("dice", ["table", "engine"])
def test_a_player_is_told_which_effect_hurts_though_its_source_is_secret(log, dice):
    fighters = sheet("Ana", "a", 40, speed=1), sheet("Asp", "b", secret=True, speed=9)
    fight = log.start(fight_file("nemisis", *fighters, dice=dice))
    fight.do("gm: condition Ana poisoned turns=1 hurt=1d4 from=Asp")
    while fight.status().fighters[0].hp == 40:
        prompt = fight.status().prompts[0]
        fight.do(f"{prompt.fighter}: {'roll 3' if prompt.dice else 'pass'}")
    [told], [seen] = ([b.text for b in fight.blows(viewer=who) if b.kind == "harm"] for who in (None, "Ana"))
    assert seen == told and "HP (poisoned): 40 →" in seen
