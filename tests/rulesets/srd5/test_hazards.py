"""Saves that the GM calls for against one source of damage."""

from .arena import arena


def test_everyone_takes_the_same_roll_of_damage():
    fight = arena().play('gm: save party dex 13 damage="3d8 fire" half; 8 5 4')
    fight.asks(ana="1d20", bo="1d20")
    fight.play("Ana: roll 2; Bo: roll 19").has(ana=83, bo=92)
    fight.play("gm: correct r5 8 8 4").has(ana=80, bo=90)


def test_each_kind_of_damage_is_rolled_once_and_resisted_by_itself():
    fight = arena(bo={"resist": ["acid"]})
    fight.play('gm: save party dex 13 damage="1d6 fire plus 1d8 acid" condition=prone; 3; 8; 2; 2')
    fight.has(ana="89, prone", bo="93, prone")
