"""Where a name on a sheet is looked up: among a fight's own entries, and then in the packs."""

from difflib import get_close_matches
from functools import cache

import msgspec
from msgspec.structs import replace

from roundlog.core.kit import slug
from roundlog.core.rulesets.srd5 import packs
from roundlog.core.rulesets.srd5.language import Action
from roundlog.core.rulesets.srd5.language.words import Edition
from roundlog.core.rulesets.srd5.sheet import Entry, Form, Setup, Sheet, Trait


class Book:
    def __init__(self, edition: Edition, setup: Setup) -> None:
        self.edition = edition
        self._spells, self._features = _named(setup.spells), _named(setup.features)

    @staticmethod
    def of(edition: Edition, setup: Setup | None = None) -> "Book":
        """Fights with no entries of their own share a book, and so whatever is worked out from it."""
        return Book(edition, setup) if setup and (setup.spells or setup.features) else _plain(edition)

    def spell(self, name: str) -> Action | None:
        return self._spells.get(key := slug(name)) or packs.action("spells", key, self.edition)

    def feature(self, name: str, edition: int | None = None) -> Action | None:
        """A hero who was made for one edition keeps its features in a fight of the other."""
        return self._first(name, "features", "traits", edition=edition)

    def trait(self, name: str, edition: int | None = None) -> Action | None:
        """A stat block may add to the name, as in `Legendary Resistance (3/Day)`."""
        return self._first(name.partition("(")[0], "traits", "features", edition=edition)

    def playing(self, trait: Trait) -> Action | None:
        return None if trait.built_in == "none" else self.trait(trait.built_in or trait.name, trait.edition)

    def is_left_to_the_gm(self, trait: Trait) -> bool:
        """Wholly or in part. An import says `built_in` of whatever else it has read, played or not."""
        return bool(trait.left) or (trait.built_in is None and not self.playing(trait))

    def move(self, name: str) -> Action:
        move = packs.action("moves", name, self.edition)
        assert move, name
        return move

    def forms(self) -> tuple[Form, ...]:
        return _forms(self.edition)

    def near_spell(self, name: str) -> str | None:
        """A spell that this name may be a slip for."""
        near = get_close_matches(slug(name), [*self._spells, *packs.keys("spells", self.edition)], 1, 0.8)
        return spell.name if near and (spell := self.spell(near[0])) else None

    def near_feature(self, name: str) -> str | None:
        known = [*self._features, *packs.keys("features", self.edition), *packs.keys("traits", self.edition)]
        near = get_close_matches(slug(name), known, 1, 0.8)
        return feature.name if near and (feature := self.feature(near[0])) else None

    def unknown_features(self, sheet: Sheet) -> list[str]:
        own = [action.key for action in sheet.actions]
        return [n for n in sheet.scaled_features if slug(n) not in own and not self.feature(n, sheet.edition)]

    def _first(self, name: str, *kinds: packs.Kind, edition: int | None = None) -> Action | None:
        found = (packs.action(kind, slug(name), edition or self.edition) for kind in kinds)
        return self._features.get(slug(name)) or next(filter(None, found), None)


def _named(entries: dict[str, Entry]) -> dict[str, Action]:
    return {slug(name): replace(each, name=each.name or name) for name, each in entries.items()}


@cache
def _plain(edition: Edition) -> Book:
    return Book(edition, Setup())


@cache
def _forms(edition: Edition) -> tuple[Form, ...]:
    entries = [packs.written("creatures", key, edition) for key in packs.keys("creatures", edition)]
    return msgspec.convert(entries, tuple[Form, ...])
