"""Each of the GM's words has all its parts."""

from random import Random
from typing import get_args

import pytest
from msgspec.structs import replace

from roundlog import commands, language
from roundlog.core.rulesets.chimera.rules import Chimera
from roundlog.core.words.speaking import HANDLERS
from roundlog.events import commands as cmd
from roundlog.library.internals import timeline_of
from roundlog.testing.random_words import RandomGm

from support import fight_file, sheet


@pytest.mark.parametrize("word", get_args(cmd.Word))
def test_no_word_lacks_a_part(word):
    assert word in HANDLERS
    assert getattr(commands, word.__name__) is word
    assert word._topic and word.__doc__
    assert hasattr(word, "_told") or "_tell" in vars(word)
    assert word is cmd.Special or cmd.tag_of(word) in {each.type for each in language.words()}


def test_the_random_gm_who_tests_rule_systems_says_every_word(log):
    file = fight_file("chimera", sheet("Ana", "a"), sheet("Bo", "a"), sheet("Orc", "b"))
    fight = log.start(file)
    fight.do("gm: condition Ana shy")
    combat = timeline_of(fight).at(2).combat
    combat.fighters["bo"] = replace(combat.fighters["bo"], status="coma")
    gm = RandomGm(Chimera, file, combat, Random(1))
    said = [gm.word() for _ in range(1000)]
    assert {type(fight.parse(each) if isinstance(each, str) else each) for each in said} == set(
        get_args(cmd.Word)
    )


def test_every_word_that_is_defined_can_be_sent():
    defined = {kind for kind in vars(cmd).values() if isinstance(kind, type) and issubclass(kind, cmd.Spoken)}
    assert {kind for kind in defined if kind.__struct_config__.tag} == set(get_args(cmd.Word))
