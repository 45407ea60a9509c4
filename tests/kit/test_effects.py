"""Effects with ids, in a rule system of a few spells. Ana, Bo and the orc act in that order."""

import pytest

from roundlog import Seat, audit, kit
from roundlog.campaign import Party
from roundlog.events import ConditionAdded
from roundlog.loading import systems

from support import asked, fighter, play, refused, sheet, worked


class Mage(kit.Fighter[kit.Fields]):
    pass


class Slump(kit.Roll, frozen=True):
    purpose = "slump"

    fighter: Mage

    def throw(self):
        return kit.Throw("1d6")

    def rolled(self, result):
        return self.fighter.wound(result.total)


class Swing(kit.Roll, frozen=True):
    purpose = "attack"

    fighter: Mage

    def throw(self):
        return kit.Throw("1d20")

    def rolled(self, result):
        return None


class Turn(kit.Decision, frozen=True):
    purpose = "turn"

    fighter: Mage

    def options(self):
        me = self.fighter

        def focus(**terms):
            return me.add_effect("concentrating", **terms)

        def wolf(at):
            me.summon("Wolf", 5, kit.Fields(), during=focus())

        def grow(at):
            at.add_effect("large", rounds=2, data=5)
            at.set_hp(at.hp + 5, max_hp=at.max_hp + 5)

        spells = {
            "hold": lambda at: at.add_effect("held", source=me, gives=["paralysed"], parent=focus()),
            "bless": lambda at: at.add_effect("blessed", source=me, parent=focus()),
            "ward": lambda at: at.add_effect("warded", source=me, parent=focus(until=kit.Until(me, 1000))),
            "poison": lambda at: at.add_effect("poisoned", source=me, turns=2, hurt=1),
            "daze": lambda at: at.add_effect("dazed", source=me, until=kit.Until(me, end=True)),
            "haste": lambda at: at.add_effect("hasted", source=me, until=kit.Until(at, 2)),
            "sleep": lambda at: at.add_effect("asleep"),
            "wolf": wolf,
            "grow": grow,
        }
        yield kit.Option("pass", lambda: None)
        yield kit.Option("swing", lambda: Swing(me))
        for name, cast in spells.items():
            yield kit.Option(name, lambda at, cast=cast: cast(at) and None, at=me.anyone())
        yield kit.Option("bolt", lambda: me.become("fled"))


class Spells(kit.Rules[Mage, kit.Fields]):
    name = "spells"
    steps = (Turn, Swing, Slump)
    round_seconds = 6
    known_effects = {
        "paralysed": kit.Effect(skip=True),
        "blessed": kit.Effect(rolls={"attack": "+1d4"}),
        "asleep": kit.Effect(skip=True, ends_on_damage=True),
    }

    def initiative(self):
        return None

    def next_turn(self):
        return Turn(up) if (up := self.next_up()) else None

    def condition_ended(self, condition):
        if lent := condition.data(int):
            condition.bearer.set_hp(max_hp=condition.bearer.max_hp - lent)
        return Slump(condition.bearer) if condition.name == "hasted" else None

    def rest(self, fighter, rest):
        return None


PARTY = [sheet("Ana", "party"), sheet("Bo", "party")]
FILE = {"rules": "spells", "dice": "table", "party": True, "fighters": [sheet("Orc", "foes")]}


@pytest.fixture
def party(log):
    with systems.lent(Spells):
        Party(log).add(PARTY, rules="spells")
        yield Party(log)
        assert audit.verify(log).ok


@pytest.fixture
def fight(log, party):
    return log.start(FILE)


def conditions(fight, id):
    return [each.name for each in fighter(fight, id).conditions]


def test_each_of_two_holds_ends_by_itself(fight):
    play(fight, "Ana: hold Orc; Bo: hold Orc")
    assert conditions(fight, "orc") == ["held", "paralysed"]
    told = worked(fight, "gm: clear Bo concentrating")
    assert conditions(fight, "orc") == ["held", "paralysed"]
    assert "still paralysed" in " ".join(told) and "no longer paralysed" not in " ".join(told)
    play(fight, "gm: clear Ana concentrating")
    assert conditions(fight, "orc") == []


def test_clearing_a_condition_ends_every_effect_that_gives_it(fight):
    play(fight, "Ana: hold Orc; Bo: hold Orc; gm: clear Orc paralysed")
    assert conditions(fight, "orc") == []


def test_two_blessings_give_one_die_while_either_lasts(fight):
    play(fight, "Ana: bless Orc; Bo: bless Orc; Orc: swing")
    assert asked(fight) == {"orc": [20, 4]}
    play(fight, "gm: clear Bo concentrating")
    assert asked(fight) == {"orc": [20, 4]}
    play(fight, "gm: clear Ana concentrating")
    assert asked(fight) == {"orc": [20]}


def test_the_gm_can_clear_a_modifier_and_leave_its_effect(fight):
    play(fight, "Ana: bless Bo; gm: clear Bo attack; Bo: swing")
    assert (asked(fight), conditions(fight, "bo")) == ({"bo": [20]}, ["blessed"])


def test_two_poisons_hurt_as_one(fight):
    play(fight, "Ana: poison Orc; Bo: poison Orc")
    assert fighter(fight, "orc").hp == 9


def test_the_gms_condition_renews_only_the_gms_own(fight):
    play(fight, "gm: condition Bo poisoned; Ana: poison Bo; gm: condition Bo poisoned rounds=1")
    play(fight, "Bo: pass; Orc: pass")
    assert [(each.name, each.turns) for each in fighter(fight, "bo").conditions] == [("poisoned", 1)]


def test_a_short_poison_leaves_a_lasting_one_on_the_roster(fight, party):
    play(fight, "gm: condition Bo poisoned; Ana: poison Bo; gm: kill Orc")
    assert party.character("Bo").conditions == ("poisoned",)


def test_until_the_end_of_a_next_turn_never_counts_the_one_in_progress(fight):
    play(fight, "Ana: daze Orc; Bo: pass; Orc: pass")
    assert conditions(fight, "orc") == ["dazed"]
    play(fight, "Ana: delay; Bo: pass")
    assert conditions(fight, "orc") == ["dazed"]
    play(fight, "Ana: pass")
    assert conditions(fight, "orc") == []


def test_an_ending_can_call_for_a_roll_before_the_turn(fight):
    play(fight, "Ana: haste Bo; Bo: pass; Orc: pass; Ana: pass")
    assert asked(fight) == {"bo": [6]}
    play(fight, "Bo: roll 3; Bo: pass")
    assert fighter(fight, "bo").hp == 7


def test_and_so_can_the_gms_clearing_it(fight):
    play(fight, "Ana: haste Orc; gm: clear Orc hasted; Orc: roll 2")
    assert (fighter(fight, "orc").hp, list(asked(fight))) == (8, ["bo"])


def test_sleep_ends_on_damage_that_temporary_hp_take_too(fight):
    play(fight, "Ana: sleep Orc; gm: temp Orc 5; gm: heal Orc 1")
    assert conditions(fight, "orc") == ["asleep"]
    play(fight, "gm: hurt Orc 1")
    assert conditions(fight, "orc") == []


def test_a_fight_files_own_effect_can_end_on_damage(log, party):
    fight = log.start(FILE | {"effects": {"charmed": {"ends_on_damage": True}}})
    assert "Orc is no longer charmed" in play(fight, "gm: condition Orc charmed; gm: hurt Orc 1")[-1]


def test_a_summoned_fighter_is_played_by_its_summoner_and_leaves_with_its_effect(fight):
    play(fight, "Ana: wolf Ana; Bo: wolf Bo; Orc: pass; Ana: pass; Bo: pass; Orc: pass")
    with refused("forbidden"):
        fight.do("Wolf: pass", seat=Seat("Bo", "player", frozenset({"bo"})))
    fight.do("Wolf: pass", seat=Seat("Ana", "player", frozenset({"ana"})))
    play(fight, "gm: clear Bo concentrating")
    assert [fighter(fight, id).status for id in ("wolf", "wolf-2")] == ["up", "left"]


def test_hp_that_an_effect_lent_do_not_go_to_the_roster(fight, party):
    play(fight, "Ana: grow Bo; gm: kill Orc")
    assert (fighter(fight, "bo").hp, party.character("Bo").hp, party.character("Bo").max_hp) == (15, 10, 10)


def test_an_effect_of_an_hour_or_more_goes_into_the_next_fight_with_its_parent(log, fight, party):
    play(fight, "Ana: ward Bo; Bo: bless Ana; gm: kill Orc")
    assert [party.character(name).conditions for name in ("Ana", "Bo")] == [("concentrating",), ("warded",)]
    sequel = log.start(FILE)
    assert conditions(sequel, "bo") == ["warded"]
    play(sequel, "gm: clear Ana concentrating")
    assert conditions(sequel, "bo") == []


def test_a_short_rest_takes_an_hour_of_it(fight, party):
    play(fight, "Ana: ward Bo; gm: kill Orc")
    party.rest(short=True)
    assert party.character("Bo").conditions == ("warded",)
    party.rest(short=True)
    assert party.character("Bo").conditions == ()


def test_an_effect_keeps_its_id_when_a_ruling_plays_it_again(fight):
    def ids(entry):
        return [event.condition.id for event in entry.events if isinstance(event, ConditionAdded)]

    play(fight, "Ana: swing; Ana: roll 3; Bo: hold Orc; gm: correct r1 4")
    *_, cast, ruling = fight.entries()
    assert ids(cast) == ids(ruling) != []


def test_a_player_is_not_shown_an_effects_id(fight):
    play(fight, "Ana: poison Orc; Bo: pass; gm: clear Orc poisoned")
    assert "poisoned@" in repr(list(fight.entries()))
    assert "poisoned@" not in repr(list(fight.entries(viewer="Bo")))


def test_a_status_that_does_not_exist_is_the_rule_systems_fault(fight):
    with refused("broken_rules", "'fled' is not a status"):
        fight.do("Ana: bolt")
