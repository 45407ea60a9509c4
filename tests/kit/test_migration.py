"""A rule system's second version takes up a fight that its first left in the middle of an attack."""

import pytest

import roundlog
from roundlog import audit, kit
from roundlog.loading import systems

from support import asked, fighter, play, sheet


class Archer(kit.Fighter[kit.Fields]):
    shot: kit.Fact[int] = kit.Fact(0)


class Loose(kit.Roll, frozen=True):
    purpose = "attack"

    fighter: kit.Fighter
    foe: kit.Fighter

    def throw(self):
        return kit.Throw("1d6")

    def rolled(self, result):
        return self.foe.wound(result.total, by=self.fighter)


class Lower(kit.Step, frozen=True):
    def play(self, rules):
        return None


class Aim(kit.Decision, frozen=True):
    purpose = "turn"

    fighter: kit.Fighter

    def options(self):
        yield kit.Option("shoot", self.shoot, foe=self.fighter.foes())

    def shoot(self, foe):
        self.fighter.shot += 1
        return Loose(self.fighter, foe), Lower()


class First(kit.Rules[Archer, kit.Fields]):
    name = "archery"
    steps = (Aim, Loose, Lower)

    def initiative(self):
        return None

    def next_turn(self):
        return self.steps[0](up) if (up := self.next_up()) else None


class Bowman(kit.Fighter[kit.Fields]):
    arrows: kit.Fact[int] = kit.Fact(10, gauge="arrows")


class Release(Loose, frozen=True):
    pass


class Draw(Aim, frozen=True):
    def shoot(self, foe):
        self.fighter.arrows -= 1
        return Release(self.fighter, foe)


class Second(First):
    """Its steps have other names, and it counts the arrows that are left."""

    version, also_plays, steps, fighter_type = 2, (1,), (Draw, Release), Bowman

    def migrate(self, version, steps):
        shooting = {step["fighter"] for step in steps if step["step"] == "Loose"}
        for each in self.fighters:
            each.arrows = 10 - (each.take_fact("shot") or 0) + (each.id in shooting)
        return Draw(self.whose_turn)


@pytest.fixture
def fight(path):
    file = {"rules": "archery", "dice": "table", "fighters": [sheet("Ana", "a", 30), sheet("Bo", "b", 30)]}
    with systems.lent(First), roundlog.open(path) as log:
        play(log.start(file), "Ana: shoot Bo; Ana: roll 2; Bo: shoot Ana; Bo: roll 3; Ana: shoot Bo")
    with systems.lent(Second), roundlog.open(path) as log:
        yield log.fight()
        [checked] = audit.verify(log).fights
    assert (checked.faults, checked.replayed) == ((), True)


def hp(fight):
    return [each.hp for each in fight.status().fighters]


def test_the_open_action_is_asked_again_and_looking_writes_nothing(fight):
    assert asked(fight)["ana"][0] == "shoot"
    assert (fight.status().entry, fight.at(6).prompts[0].dice) == (6, (6,))


def test_the_prompt_that_is_shown_can_be_answered_by_its_id(fight):
    [prompt] = fight.status().prompts
    fight.do("Ana: shoot Bo", prompt=prompt.id)
    play(fight, "Ana: roll 4")
    assert (hp(fight), fight.status().round) == ([27, 24], 2)


def test_undo_goes_back_through_the_migration_and_play_goes_on_from_there(fight):
    play(fight, "gm: note hello; undo; undo; undo")
    assert asked(fight)["bo"][0] == "shoot"
    play(fight, "Bo: shoot Ana; Bo: roll 6")
    assert hp(fight) == [24, 28]


@pytest.mark.parametrize("first", ["", "gm: note migrated"])
def test_an_old_roll_can_be_ruled_on_and_later_play_is_kept(fight, first):
    play(fight, f"{first}; gm: correct r1 5")
    assert (hp(fight), asked(fight)) == ([27, 25], {"ana": [6]})


def test_a_fact_is_converted_once(fight):
    play(fight, "Ana: shoot Bo; Ana: roll 1; Bo: shoot Ana")
    assert [fighter(fight, id).gauges for id in ("ana", "bo")] == [{"arrows": 8}] * 2
