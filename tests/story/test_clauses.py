"""The grammar of a blow's line."""

from roundlog.events import vocabulary as ev
from roundlog.projections.narration.effects import ending
from roundlog.projections.story.clauses import Clause, joined


def test_an_aside_is_closed_before_the_next_deed():
    deeds = "loses the turn, being paralyzed", "fails a Wisdom save"
    line = joined([Clause("Orc", deed, deed) for deed in deeds]).text
    assert line == "Orc loses the turn, being paralyzed, and fails a Wisdom save"


def test_the_end_of_one_of_two_effects_is_told_of_its_bearer():
    ended = ev.ConditionRemoved("orc", "paralyzed", still=("paralyzed",))
    assert ending(ended, str.title) == "Orc loses one paralyzed effect, but is still paralyzed"
