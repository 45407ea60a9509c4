"""Players share one telling of the story only where their own would be the same."""

import random
import tomllib
from contextlib import suppress

import pytest

from roundlog import Changes, Refusal, Seat
from roundlog.rules import example


@pytest.mark.parametrize("rules", ["nemisis", "stepdice", "degrees", "chimera"])
def test_each_seat_gets_the_story_and_the_links_that_it_would_get_alone(log, rules):
    written, chance = tomllib.loads(example(rules)), random.Random(1)
    written.pop("script", None)
    for sheet, veil in zip(
        written["fighters"], [{}, {"secret": True}, {"hidden": True}, *[{}] * 9], strict=False
    ):
        sheet.pop("stamina", None)
        sheet.update(veil, hp=1000, auto=False)
    fight = log.start(written, seed=1)
    seats = [Seat(each.name, "player", frozenset({each.id})) for each in fight.status().fighters]
    seats += [Seat("Eve", "spectator"), Seat("Gil", "gm")]
    followers = [Changes(fight, seat) for seat in seats]
    for step in range(30):
        entry = fight.send("undo" if step % 11 == 10 else fight.suggest())
        if step == 20:
            with suppress(Refusal):
                fight.send(f'dispute r{chance.randint(1, 4)} "cocked"', seat=seats[0])
        updates = Changes.next_of_each(followers, entry - 1)
        for seat, update in zip(seats, updates, strict=True):
            assert fight.story(viewer=seat) == fight.story(viewer=seat, at=update.entry)
            own = [event for each in fight.entries(entry - 1, viewer=seat) for event in each.events]
            assert all(event in own for link in update.links for event in link.events)
