"""Keeping from the tactics what their fighter cannot know, since anyone can see what they choose."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from msgspec.structs import replace

from roundlog.core.kit import Choice, Fighter, Option, Targets
from roundlog.core.kit.scene import Scene
from roundlog.projections.combat import Combatant
from roundlog.projections.sight import Health, health

_SIXTHS_LEFT: dict[Health, int] = {"steady": 5, "wounded": 3, "badly wounded": 1, "down": 0}


@contextmanager
def as_known_to(chooser: str, scene: Scene) -> Iterator[None]:
    """Meanwhile each secret fighter seems to have the chooser's own sheet, and to be as hurt as they look."""
    real = scene.combat
    me = real.fighters[chooser]
    guessed = {
        id: _guessed(other, me)
        for id, other in real.fighters.items()
        if other.secret and not (me.secret and other.side == me.side)
    }
    scene.swap(replace(real, fighters=real.fighters | guessed))
    try:
        yield
    finally:
        scene.swap(real)


def _guessed(other: Combatant, me: Combatant) -> Combatant:
    hp = -(-me.max_hp * _SIXTHS_LEFT[health(other.hp, other.max_hp)] // 6)
    return replace(other, hp=hp, max_hp=me.max_hp, sheet=me.sheet, facts=me.facts)


def sparing_the_hidden(choice: Choice, chooser: str, options: Mapping[str, Option], scene: Scene) -> Choice:
    """A choice that would flush out a hidden fighter is turned on someone in plain sight."""
    fighters = scene.combat.fighters
    for name, given in choice.values.items():
        value = given
        if isinstance(value, tuple | list) and not fighters[chooser].hidden:
            if in_sight := [f for f in value if isinstance(f, str) or not fighters[f.id].hidden]:
                choice = Choice(choice.option, **choice.values | {name: in_sight})
                continue
            value = next(iter(value), "")
        if isinstance(value, Fighter) and fighters[value.id].hidden and not fighters[chooser].hidden:
            params = options[choice.option].params
            targets = params[name]
            assert isinstance(targets, Targets)
            seen = next((other for other in targets if not fighters[other.id].hidden), None)
            if seen is None:
                return next((Choice(idle) for idle in scene.rules.passing if idle in options), choice)
            required = {key: kept for key, kept in choice.values.items() if params[key].required}
            return Choice(choice.option, **required | {name: seen})
    return choice
