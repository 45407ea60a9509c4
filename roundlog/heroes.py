"""Fifth-edition heroes: what a short form offers, and what its few answers come to."""

from collections.abc import Mapping
from typing import Any, get_args

from msgspec import Struct

from roundlog import Refusal, StatBlock
from roundlog.core.language.names import key_in
from roundlog.core.rulesets.srd5 import Srd5, packs
from roundlog.core.rulesets.srd5.heroes import gear, levelling, names, suggesting, tables
from roundlog.core.rulesets.srd5.heroes.career import Career
from roundlog.core.rulesets.srd5.heroes.suggesting import Suggested
from roundlog.core.rulesets.srd5.language.words import MASTERIES, Edition
from roundlog.core.rulesets.srd5.sheet import HouseRules, Setup, Sheet
from roundlog.core.sheets import lineup, validation
from roundlog.rules import stat_block
from roundlog.rules.starters import toml_line

__all__ = ["Draft", "Options", "Suggested", "draft", "options"]

_POOLS = ("focus", "sorcery points")


class Options(Struct, frozen=True):
    """The names that are built in. A class, subclass, species, feature or spell may be any other text too."""

    classes: dict[str, tuple[str, ...]]
    """Each class, with its subclasses."""
    species: tuple[str, ...]
    """Each species, and each of its lineages."""
    weapons: tuple[str, ...]
    """The weapon table."""
    armor: tuple[str, ...]
    """The armour table, from the lightest."""
    features: tuple[str, ...]
    """Those that are a player's to choose, such as fighting styles and feats."""
    spells: dict[str, int]
    """Each spell, with its level."""


class Draft(Struct, frozen=True):
    """A hero who has been checked and worked out."""

    sheet: dict[str, Any]
    """As it was given, with the suggested `hp` and `ac` where those were left out."""
    hp: Suggested
    """Full HP by the book, with the average at each level after the first."""
    ac: Suggested
    """Armour Class by the book, from `armor` and the features."""
    block: StatBlock
    """All that it comes to, as the rulebook would print it."""
    to_choose: tuple[str, ...]
    """What its levels leave to the player, each with the field that it goes in."""
    warnings: tuple[str, ...]
    """What is not built in, and so is kept as text."""

    def toml(self) -> str:
        """As a party file or a fight file would have it."""
        return "\n".join(["[[fighters]]", *(toml_line(key, value) for key, value in self.sheet.items()), ""])


def options(edition: Edition = 2014) -> Options:
    """What a form can offer, in the rules of that year."""
    if edition not in get_args(Edition):
        raise Refusal("bad_command", f"There is no edition {edition!r}.", "Give 2014 or 2024.")
    classes, species = tables.classes(edition), tables.species(edition)
    lineages = [f"{word} {name}" for name, each in species.items() for word in each.lineages]
    entries = [packs.written("features", key, edition) for key in packs.keys("features", edition)]
    features = {*names.WORKED_OUT, *(entry["name"] for entry in entries if entry)}
    spells = filter(None, [packs.written("spells", key, edition) for key in packs.keys("spells", edition)])
    features -= {*tables.given_features(2014), *tables.given_features(2024), *MASTERIES, *_POOLS}
    of_2024 = {"divine strike", *names.OPTIONS["giant ancestry"]}
    features |= of_2024 if edition == 2024 else {"evasion", "uncanny dodge"}  # given, or chosen
    return Options(
        classes={name: tuple(each.subclasses) for name, each in classes.items()},
        species=tuple(sorted([*species, *lineages])),
        weapons=tuple(sorted(tables.weapons(edition))),
        armor=tuple(gear.ARMOR),
        features=tuple(sorted(features)),
        spells=dict(sorted((spell["name"], spell["level"]) for spell in spells)),
    )


def draft(sheet: Mapping[str, Any]) -> Draft:
    """Check a hero's sheet, which may lack `hp` and `ac`, and work it out. Nothing is kept.

    It goes by the rules of 2014 unless the sheet has an `edition`.
    """
    written = _beneath(dict(sheet), side="party", hero=True)
    hero = _read(_beneath(written, hp=1, ac=10))
    career = Career(hero, 2014)
    hp, ac = suggesting.hit_points(career), suggesting.armor_class(career)
    written = _beneath(written, hp=hp.value, ac=ac.value)
    chosen = [
        levelling.choices(career, each._replace(level=n))
        for each in career.classes
        for n in range(1, each.level + 1)
    ]
    chosen += [levelling.species_choices(career, n) for n in range(1, career.level + 1)]
    to_choose = tuple(dict.fromkeys(choice for level in chosen for choice in level))
    return Draft(
        written,
        hp,
        ac,
        stat_block(Srd5.name, written),
        to_choose,
        tuple(Srd5.warnings(hero, HouseRules(edition=career.edition), Setup())),
    )


def _beneath(written: dict[str, Any], **defaults: object) -> dict[str, Any]:
    return written | {key: value for key, value in defaults.items() if key_in(written, key) not in written}


def _read(written: dict[str, Any]) -> Sheet:
    _, hero = lineup.read_sheet(Srd5, written, "the hero", faults := validation.Faults())
    faults.refuse()
    assert isinstance(hero, Sheet)
    return hero
