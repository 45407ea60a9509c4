"""Rounds in which nobody can act would otherwise follow one another for ever."""

from collections.abc import Iterator
from typing import Any

from roundlog.core.kit import Decision, Fighter, Option
from roundlog.core.kit.scene import Scene
from roundlog.core.kit.steps import Context

IDLE_ROUNDS = 3  # that go by before the table is asked


class Lull(Decision, frozen=True):
    """It gives the GM the chance to free someone, or to end the fight."""

    purpose = "lull"

    fighter: Fighter[Any]

    def context(self) -> Context:
        return Context("as nobody has been able to act", "the GM can clear a condition or end the fight")

    def options(self) -> Iterator[Option]:
        yield Option("pass", lambda: None, "lets time pass")


def lull_in(scene: Scene) -> Lull:
    """It is put to someone whom the table plays and can see, if there is one."""
    up = [each for each in scene.combat.fighters.values() if each.status == "up"]
    return Lull(scene.fighter(min(up, key=lambda each: (each.hidden, each.auto)).id))
