"""Which seats a fight is waiting for."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import msgspec

from roundlog.events.entry import identity
from roundlog.events.refusal import past_damage
from roundlog.events.stores import seats
from roundlog.events.stores.contract import Store
from roundlog.projections.combat import Combat
from roundlog.projections.open_prompts import open_prompts
from roundlog.projections.sight import Seat, Sight
from roundlog.replay.timeline import Timeline

_FIGHTS_RECONSIDERED = 10  # a campaign's latest, so that a seat costs no more as its fights mount up


def awaited(combat: Combat, held: Sequence[Seat]) -> dict[Seat, list[int]]:
    """Each seat that is waited for, with its prompts. GMs have those of fighters whom no player plays."""
    prompts = open_prompts(combat)
    asked = {prompt.fighter for prompt in prompts}
    theirs = {each: set(filter(Sight(each, combat).plays, asked)) for each in held if each.role == "player"}
    unplayed = asked.difference(*theirs.values())
    return {
        each: [prompt.prompt for prompt in prompts if prompt.fighter in fighters]
        for each in held
        if (fighters := unplayed if each.role == "gm" else theirs.get(each))
    }


@contextmanager
def reseating(store: Store, campaign: str) -> Iterator[None]:
    """Change seats in one transaction. A fight that then waits for someone else has moved, for the host."""
    with store.writing(None):
        before = _held(store, campaign)
        yield
        after, moved = _held(store, campaign), []
        for fight in store.fights(campaign)[-_FIGHTS_RECONSIDERED:]:
            with past_damage():
                combat = Timeline(store, fight.id).at(store.last(fight.id)[0]).combat
                if {each.name for each in awaited(combat, before)} != {
                    each.name for each in awaited(combat, after)
                }:
                    moved.append(fight)
        for fight in moved:
            store.note_move(fight)


def _held(store: Store, campaign: str) -> list[Seat]:
    return [
        Seat(
            identity(row.name, row.person),
            "gm" if row.role == "gm" else "player",
            frozenset(msgspec.json.decode(row.plays)),
        )
        for row in seats.in_campaign(store, campaign)
        if row.revoked is None
    ]
