"""The one way that fighters are named, in any command.

Only those whom the sender knows of are matched or named, so an error gives nothing away.
"""

import re
from collections.abc import Callable, Collection, Iterable
from functools import cached_property

from roundlog.core.language.names import did_you_mean, listed, slug
from roundlog.events import limits
from roundlog.events.refusal import Refusal, quoted
from roundlog.projections.combat import Combat
from roundlog.projections.sight import GM, Sight

_RANGE = re.compile(r"(.*\D)(\d{1,6})\s*(?:[-–—]|\sto\s)\s*(\d{1,6})", re.DOTALL)
_COPY = re.compile(r"(.*?\D)-?(\d+)")


class Lexicon:
    """Who is in a fight, as one seat knows them, and the words and effects that its rules define."""

    def __init__(
        self,
        sight: Sight | None = None,
        own_words: Callable[[], Collection[str]] = tuple,
        effects: Callable[[], Collection[str]] = tuple,
    ) -> None:
        self.sight = sight or Sight(GM, Combat())
        self.own_words = own_words
        self.effects = effects

    @cached_property
    def ids(self) -> list[str]:
        return list(filter(self.sight.knows, self.sight.combat.fighters))

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Ids by how they may be typed. An id stands, though a character is renamed or Unicode grows."""
        fighters = self.sight.combat.fighters
        return {slug(fighters[id].name): id for id in self.ids} | {id: id for id in self.ids}

    def exactly(self, typed: str) -> str | None:
        """The fighter whose whole id or name this is."""
        return next(filter(self.sight.knows, (typed, slug(typed))), None) or self.spellings.get(slug(typed))

    @cached_property
    def sides(self) -> dict[str, str]:
        fighters = self.sight.combat.fighters
        return {slug(fighters[id].side): fighters[id].side for id in self.ids}

    @cached_property
    def longest(self) -> int:
        """The most words that naming someone can take, with room for a range or a comma."""
        return 3 + max((name.count("-") for name in (*self.spellings, *self.sides)), default=0)

    def fitting(self, typed: str) -> list[str]:
        """The fighter of that name, or else all whose names start so. `g2` will do for Goblin 2."""
        if found := self.exactly(typed):
            return [found]
        wanted = slug(typed)
        start = f"{wanted}-" if wanted[-1:].isdecimal() else wanted  # Goblin 1 is not short for Goblin 12
        starting = [*{id: None for each, id in self.spellings.items() if wanted and each.startswith(start)}]
        if starting or not (copy := _COPY.fullmatch(wanted)):
            return starting
        stem = copy[1].rstrip("-")
        if any(stem in (id, id.rstrip("0123456789")[:-1]) for id in self.ids):
            return [id for id in [f"{stem}-{copy[2]}"] if self.sight.knows(id)]
        return [id for id in self.ids if id.startswith(stem) and id.endswith(f"-{copy[2]}")]

    def is_whole(self, typed: str) -> bool:
        """Whether it is all of a fighter's or a side's name, or a range of copies."""
        if self.exactly(typed) or slug(typed) in self.sides:
            return True
        copies = _RANGE.fullmatch(typed)
        return bool(copies and self.fitting(f"{copies[1]} {copies[2]}"))

    def fighter(self, typed: str, likely: Callable[[str], bool] | None = None) -> str:
        """The id of the only fighter who fits, or the only one of those who are `likely`."""
        fighters, fitting = self.sight.combat.fighters, self.fitting(typed) or self._containing(typed)
        fitting = [id for id in fitting if likely and likely(id)] or fitting
        if len(fitting) == 1:
            return fitting[0]
        if fitting:
            names = listed(fighters[id].name for id in fitting)
            raise Refusal("ambiguous_name", f"{quoted(typed)} could be {names}.", "Give more of the name.")
        everyone = [fighters[id].name for id in self.ids]
        hint = f"{did_you_mean(typed, everyone)}The fighters are {listed(everyone, 'and')}."
        raise Refusal("unknown_fighter", f"Nobody here is called {quoted(typed)}.", hint)

    def group(self, names: Iterable[str], likely: Callable[[str], bool] | None = None) -> tuple[str, ...]:
        """Ids and sides' names. Of a range, only those who are `likely`, if any is."""
        found: list[str] = []
        for name in names:
            parts = [name] if self.exactly(name) or slug(name) in self.sides else name.split(",")
            for part in [part.strip() for part in parts if part.strip()] or [name]:
                found += self._one_of_a_group(continued(part, self._name(found)), likely)
        return tuple(found)

    def members(self, group: Iterable[str]) -> list[str]:
        """The ids of a group, with each side's fighters in place of its name."""
        fighters = self.sight.combat.fighters
        each = (
            [name] if name in fighters else [id for id in self.ids if fighters[id].side == name]
            for name in group
        )
        return list(dict.fromkeys(id for ids in each for id in ids))

    def _one_of_a_group(self, typed: str, likely: Callable[[str], bool] | None) -> list[str]:
        if not self.exactly(typed):
            if side := self.sides.get(slug(typed)):
                return [side]
            if copies := _RANGE.fullmatch(typed):
                first, last = sorted(map(int, copies.group(2, 3)))
                if last - first >= limits.FIGHTERS:
                    raise limits.over_limit("That range", limits.FIGHTERS, "fighters")
                ids = [self.fighter(f"{copies[1].strip()} {number}") for number in range(first, last + 1)]
                return list(filter(likely, ids)) or ids
        return [self.fighter(typed)]

    def _containing(self, typed: str) -> list[str]:
        """`dragon` will do for a Young Red Dragon. It is a last resort, and no guide to where a name ends."""
        words = f"-{slug(typed)}-"
        if not any(map(str.isalpha, words)):
            return []
        return [*{id: None for each, id in self.spellings.items() if words in f"{each}-"}]

    def _name(self, found: list[str]) -> str:
        last = self.sight.combat.fighters.get(found[-1]) if found else None
        return last.name if last else ""


def continued(name: str, before: str) -> str:
    """In `Goblin 1, 3`, the 3 is Goblin 3."""
    numbers = re.fullmatch(r"\d+(\s*([-–—]|to)\s*\d+)?", name)
    copies = numbers and (_RANGE.fullmatch(before) or _COPY.fullmatch(before))
    return f"{copies[1].strip()} {name}" if copies else name


def find_fighter(typed: str, sight: Sight, likely: Callable[[str], bool] | None = None) -> str:
    return typed if sight.knows(typed) else Lexicon(sight).fighter(typed, likely)
