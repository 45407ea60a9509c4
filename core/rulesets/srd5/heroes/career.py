"""What a hero's classes and species come to, looked up in the tables."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from roundlog.core.kit import slug
from roundlog.core.rulesets.srd5.heroes import gear, tables
from roundlog.core.rulesets.srd5.heroes.hero import Hero, guess
from roundlog.core.rulesets.srd5.heroes.names import OPTIONS, feature_name
from roundlog.core.rulesets.srd5.heroes.tables import Class, Lineage, Species, Subclass, up_to
from roundlog.core.rulesets.srd5.language.words import Edition

_TITLE_WORDS = frozenset({
    "path", "college", "domain", "circle", "way", "warrior", "oath", "school", "bloodline", "sorcery",
    "patron", "of", "the",
})  # fmt: skip


class Training(NamedTuple):
    """One class, and how far the hero has come in it."""

    name: str
    level: int
    table: Class
    subclass: Subclass


class Career:
    def __init__(self, hero: Hero, edition: Edition) -> None:
        self.hero, self.edition = hero, hero.edition or edition
        self.level = sum(hero.class_levels.values()) or hero.level
        self.proficiency = 2 + (self.level - 1) // 4

    @cached_property
    def classes(self) -> list[Training]:
        """A class that the tables lack has a d8 for a hit die, and gives nothing else."""
        found = []
        for name, level in self.hero.class_levels.items():
            table = tables.classes(self.edition).get(name, Class())
            subclasses = filter(None, (_subclass(table, written) for written in self.hero.subclass))
            found.append(Training(name, level, table, next(subclasses, Subclass({}))))
        return found

    @cached_property
    def species(self) -> tuple[str, Species, Lineage] | None:
        """Its words may come in any order, as in "Elf, Wood"."""
        words = set(slug(self.hero.species or "").split("-"))
        known = tables.species(self.edition) if self.hero.species else {}
        words |= {name for name, each in known.items() if words.intersection(each.also)}
        name = max((name for name in known if words.issuperset(name.split("-"))), key=len, default=None)
        if name is None:
            return None
        lineages = (each for word, each in known[name].lineages.items() if words & {word, *each.also})
        return name, known[name], next(lineages, Lineage())

    @cached_property
    def features(self) -> dict[str, int]:
        """Each with the level that scales it, which for a class's feature is the level in that class.

        A choice among `OPTIONS` gives way to the option that was picked.
        """
        found: dict[str, int] = {}
        for part in self.species[1:] if self.species else ():
            found |= dict.fromkeys(up_to(self.level, part.gains), self.level)
        for each in self.classes:
            for name in (*up_to(each.level, each.table.gains), *up_to(each.level, each.subclass.gains)):
                found[name] = max(found.get(name, 0), each.level)
        for name in map(feature_name, self.hero.features):
            found.setdefault(name, self._level_for(name))
        if any(gear.ARMOR[e.base].is_noisy and "mithral" not in e.qualities for e in self.worn.values()):
            found["noisy armor"] = self.level
        return {name: level for name, level in found.items() if not found.keys() & OPTIONS.get(name, ())}

    def _level_for(self, feature: str) -> int:
        """A feature that is written out still grows with the class that offers it, if the hero has that."""
        names = {feature, *(choice for choice, options in OPTIONS.items() if feature in options)}
        for each in self.classes:
            offered = (each.table.gains, *(subclass.gains for subclass in each.table.subclasses.values()))
            if any(names.intersection(up_to(tables.TOP_LEVEL, gains)) for gains in offered):
                return each.level
        return self.level

    @cached_property
    def spells(self) -> list[str]:
        """Those that are always prepared."""
        lists = [(each.level, part.spells) for each in self.classes for part in (each.table, each.subclass)]
        return [spell for level, spells in lists for spell in up_to(level, spells)]

    @cached_property
    def worn(self) -> dict[str, gear.Item]:
        """Its armour and its shield, by weight."""
        items = filter(None, map(gear.armor_named, self.hero.armor))
        return {gear.ARMOR[item.base].weight: item for item in items}

    def level_in(self, name: str) -> int:
        return self.hero.class_levels.get(name, 0)

    def unknown(self) -> Iterator[str]:
        """A sentence for each class, subclass or species that is only text."""
        known = tables.classes(self.edition)
        for name in self.hero.class_levels.keys() - known.keys():
            way = guess(name, known) or "Write its saves, hit dice, attacks and slots."
            yield f'The class "{name}" is not built in, so it is kept as text. {way}'
        for name in self.hero.subclass:
            if not any(_subclass(each.table, name) for each in self.classes):
                way = guess(name, [sub for each in self.classes for sub in each.table.subclasses])
                yield f'The subclass "{name}" is not built in, so it is kept as text. {way}'.rstrip()
        if self.hero.species and not self.species:
            way = guess(self.hero.species, tables.species(self.edition))
            yield f'The species "{self.hero.species}" is not built in, so it is kept as text. {way}'.rstrip()
        if self.species and self.species[0] == "dragonborn" and not self.species[2].resist:
            yield 'A dragonborn\'s breath and resistance come from their colour, as in "red dragonborn".'
        elif self.species and self._has_an_unknown_lineage(*self.species):
            yield (
                f'The lineage of "{self.hero.species}" is not built in, so it has only the traits of every '
                f"{self.species[0]}. Write any others under `features` and `resist`."
            )

    def _has_an_unknown_lineage(self, name: str, species: Species, lineage: Lineage) -> bool:
        is_known = any(lineage is each for each in species.lineages.values())
        return bool(species.lineages) and not is_known and slug(self.hero.species or "") != name


def _subclass(table: Class, written: str) -> Subclass | None:
    """By its name, with or without a title such as "Oath of"."""
    name = " ".join(word for word in slug(written.partition("(")[0]).split("-") if word not in _TITLE_WORDS)
    return next((each for key, each in table.subclasses.items() if name in (key, *each.also)), None)
