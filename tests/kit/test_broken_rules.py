"""The checks catch the slips that authors of rule systems make, and faults in the engine."""

import itertools
from typing import Annotated

import pytest

import roundlog
from roundlog import kit
from roundlog.core.referee import carry, procedure
from roundlog.loading import systems
from roundlog.replay import snapshots
from roundlog.testing import check_corrections, check_rules

from support import ROOT, bundled


class Sheet(kit.Fields, frozen=True):
    damage: Annotated[kit.DiceText, kit.described("The dice of a blow.")] = "1d6"


class Boxer(kit.Fighter[Sheet]):
    pass


class Turn(kit.Decision, frozen=True):
    phase, purpose = "attack", "turn"
    fighter: Boxer

    def options(self):
        return self.fighter.rules.choices(self.fighter)


class Blow(kit.Roll, frozen=True):
    phase, purpose = "damage", "damage"
    fighter: Boxer
    foe: Boxer

    def throw(self):
        return kit.Throw(self.fighter.sheet.damage).plus(self.fighter.rules.bonus(self.fighter), "rage")

    def rolled(self, result):
        return self.foe.wound(result.total, by=self.fighter)


class Boxing(kit.Rules[Boxer, kit.Fields]):
    name = "boxing"
    steps = (Turn, Blow)

    def initiative(self):
        return None

    def next_turn(self):
        return Turn(fighter) if (fighter := self.next_up()) else None

    def choices(self, me):
        yield kit.Option("hit", lambda foe: self.hit(me, foe), foe=me.foes())
        yield kit.Option("pass", lambda: None)

    def hit(self, me, foe):
        return Blow(me, foe)

    def bonus(self, me):
        return 0


class KeepsStateOutsideFacts(Boxing):
    blows = 0

    def hit(self, me, foe):
        self.blows += 1
        return Blow(me, foe)

    def bonus(self, me):
        return self.blows


class UsesItsOwnChance(Boxing):
    luck = itertools.count()

    def bonus(self, me):
        return next(self.luck) % 3


class OffersWhatItCannotDo(Boxing):
    def choices(self, me):
        yield from super().choices(me)
        yield kit.Option("rest", lambda breaths: me.heal(6 // breaths), breaths=kit.Number(0, 3))


class ForgetsAStep(Boxing):
    steps = (Turn,)


class GivesTheFallenATurn(Boxing):
    def next_turn(self):
        return Turn(self.fighters[0]) if self.next_up() else None


class HasAnIllegalTactic(Boxing):
    def tactic(self, decision, options):
        return kit.Choice("hit", foe=decision.fighter)


class ForgetsThatTheGmCanHurt(Boxing):
    def wounded(self, fighter, damage, by):
        by.remark("draws blood")
        return super().wounded(fighter, damage, by)


class Winded(kit.happenings.Happening, frozen=True, tag="winded"):
    pass


class RecordsItsOwnHappening(Boxing):
    def hit(self, me, foe):
        me.record(Winded())


RING = {
    "rules": "boxing",
    "fighters": [{"name": name, "side": name, "hp": 12} for name in ("Ana", "Bo", "Cy")],
}


def test_a_sound_class_passes_without_being_installed_or_given_a_fight():
    assert check_rules(Boxing, runs=2, moves=10).options["hit"]
    assert "boxing" not in systems.installed()


@pytest.mark.parametrize(
    ("broken", "saying"),
    [
        (KeepsStateOutsideFacts, "keep state in facts"),
        (UsesItsOwnChance, "use no chance but rolls"),
        (OffersWhatItCannotDo, "ZeroDivisionError"),
        (ForgetsAStep, "Blow is not among its `steps`"),
        (RecordsItsOwnHappening, "Winded is not in `AnyHappening`"),
        (GivesTheFallenATurn, "only a fighter who is up gets a turn"),
        (HasAnIllegalTactic, "a tactic gave an illegal answer"),
        (ForgetsThatTheGmCanHurt, "no attribute 'remark'"),
    ],
)
def test_a_broken_rule_system_is_caught(broken, saying):
    with pytest.raises(AssertionError, match=saying):
        check_rules(broken, RING, runs=50, shrink=False)


def test_a_fault_comes_with_python_that_shows_it_again():
    with pytest.raises(AssertionError) as caught:
        check_rules(ForgetsAStep, RING, moves=2)
    [note] = [note for note in caught.value.__notes__ if note.startswith("To see it again:")]
    with systems.lent(ForgetsAStep), pytest.raises(roundlog.Refusal, match="Blow is not among"):
        exec(note.partition("\n")[2], {"roundlog": roundlog})


def test_a_fight_for_another_system_is_not_taken_for_a_pass():
    with pytest.raises(ValueError, match="one is for chimera"):
        check_rules(Boxing, bundled("chimera"))


def test_a_snapshot_that_loses_something_is_caught(monkeypatch):
    nearest = snapshots.StoredSnapshots.nearest

    def forgetful(self, seq):
        moment = nearest(self, seq)
        moment.combat.round = 0
        return moment

    monkeypatch.setattr(snapshots.StoredSnapshots, "nearest", forgetful)
    with pytest.raises(AssertionError, match=r"fold|new process"):
        check_rules(Boxing, RING, shrink=False)


def test_a_ruling_that_matches_old_dice_by_position_is_caught(monkeypatch):
    def next_for(self, combat):
        for old, prompt in itertools.product(self.inputs, combat.prompts.values()):
            was_for = getattr(old, "fighter", "gm"), old.purpose, getattr(old, "dice", ())
            if was_for == (prompt.fighter, prompt.purpose, prompt.dice):
                return prompt, old
        return None

    monkeypatch.setattr(carry.Carry, "next_for", next_for)
    with pytest.raises(AssertionError, match=r"a ruling gives|a ruling asks again"):
        check_corrections("chimera")


def test_a_ruling_that_throws_later_play_away_is_caught(monkeypatch):
    monkeypatch.setattr(carry.Carry, "next_for", lambda self, combat: None)
    with pytest.raises(AssertionError, match="a correction"):
        check_corrections("chimera")


RIDERS = ROOT / "tests" / "kit" / "fights" / "riders.toml"
SWORD = {"name": "sword", "to_hit": 20, "damage": "1d6 slashing plus 1d6 fire"}
ARMED = {
    "attack": {"slots": [0, 0, 0, 9], "spells": ["scorching ray"], "spell_attack": 20, "count": 3},
    "part": {"actions": [SWORD, {"name": "zap", "cost": "hit", "damage": "2d6 cold"}]},
}


def test_dice_stay_with_their_rays_and_riders():
    assert check_corrections("srd5", RIDERS, runs=3, moves=30).dropped


@pytest.mark.parametrize(
    ("label", "unsaid", "seed"), [("attack", {"number": None}, 7), ("part", {"part": ""}, 10)]
)
def test_dice_that_change_hands_within_one_action_are_caught(monkeypatch, label, unsaid, seed):
    action_now = procedure.action_now
    monkeypatch.setattr(procedure, "action_now", lambda *given, **named: action_now(*given, **named | unsaid))
    sheets = [{"name": side, "side": side, "hp": 200, "ac": 5, **ARMED[label]} for side in ("Red", "Blue")]
    with pytest.raises(AssertionError, match=r"that a ruling |that a roll keeps"):
        check_corrections("srd5", {"rules": "srd5", "fighters": sheets}, runs=100, moves=20, seed=seed)
