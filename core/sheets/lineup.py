"""From a fight file's data to the events that open a fight, and from sheets to fighters."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, NamedTuple

from msgspec import Meta

from roundlog.core.kit import Effect, Fields, Rules, between, described
from roundlog.core.kit.effects import faults_in
from roundlog.core.kit.facts import facts_of
from roundlog.core.kit.scene import Scene
from roundlog.core.language.names import keyword, numbered, slug
from roundlog.core.sheets import validation
from roundlog.core.sheets.faults import Place
from roundlog.core.sheets.shapes import shape_of
from roundlog.events import limits
from roundlog.events import vocabulary as ev
from roundlog.events.commands import DiceMode
from roundlog.events.refusal import Refusal, quoted
from roundlog.projections.combat import Combat, Combatant, fold

AnyRules = type[Rules[Any, Any]]


class Header(Fields, frozen=True):
    """The top-level fields that every fight file may have, beside `options` and `fighters`."""

    rules: Annotated[str, described("The rule system.")]
    title: Annotated[str | None, described("The fight's name, from which its id is made.")] = None
    campaign: Annotated[str, described("The group of fights that it belongs to.")] = "main"
    dice: Annotated[DiceMode, described("Who rolls: the engine, or people at the table.")] = "engine"
    script: Annotated[str, Meta(max_length=limits.FILE_BYTES), described("Command lines to play.")] = ""

    @property
    def campaign_id(self) -> str:
        return slug(self.campaign) or "main"


class TableRules(Fields, frozen=True):
    """Top-level fields for any rule system. One of its own by the same name wins."""

    shared_initiative: Annotated[
        bool | None, described("A house rule: numbered copies share one initiative roll.")
    ] = None
    effects: Annotated[dict[str, Effect], described("What conditions of these names do.")] = {}


class Common(Fields, frozen=True):
    """The fields that every sheet has, whatever the rule system."""

    name: Annotated[str, described("Unique in the fight.", "Mara")]
    side: Annotated[str, described("Fighters of other sides are foes.", "crew")]
    hp: Annotated[int, between(1), described("Hit points when unhurt.", 10)]
    count: Annotated[int | None, described("How many numbered copies join.")] = None
    dice: Annotated[DiceMode | None, described("Overrides the fight's own.")] = None
    hidden: Annotated[bool, described("Unknown to players until it acts or is revealed.")] = False
    secret: Annotated[bool, described("Players see a health band and no numbers.")] = False
    auto: Annotated[bool, described("The tactics answer for it.")] = False

    def faults(self) -> Iterable[tuple[str, str]]:
        if slug(self.name) in ("", "gm"):
            yield "name", f'{quoted(self.name)} cannot be used. A name needs a letter, and "gm" is reserved.'
        if not slug(self.side):
            yield "side", f"{quoted(self.side)} cannot be used. A side needs a letter or a digit."
        if self.count is not None and self.count < 1:
            yield "count", f"{self.count} is not allowed. It must be a whole number, 1 or more."


class _Tables(Fields, frozen=True):
    options: Any = None
    fighters: Any = ()


class Lineup(NamedTuple):
    """A checked fight file."""

    opened: ev.FightOpened
    fighters: tuple[ev.FighterJoined, ...]
    script: str
    campaign_name: str | None = None  # as the file wrote it, if it was looked up in a log


def rules_named_in(written: Mapping[Any, Any]) -> str:
    for key, value in written.items():
        if isinstance(key, str) and keyword(key) == "rules" and isinstance(value, str):
            return value
    raise Refusal(
        "bad_fight_file",
        "The fight file does not name its rule system.",
        'Put `rules = "nemisis"`, or another installed rule system, on its first line.',
    )


def read_lineup(
    rules: AnyRules,
    written: Mapping[Any, Any],
    faults: validation.Faults | None = None,
    *,
    title: str = "",
    party: Sequence[ev.FighterJoined] = (),
    beside: type[Fields] = Fields,
) -> Lineup:
    """Check a fight file's data. `title` stands in if it has none, and the `party` joins first.

    The caller has already taken out the fields of `beside`, and found any `faults` in them.
    """
    faults = faults or validation.Faults()
    own, rest = validation.partition(dict(written), Header)
    tables, rest = validation.partition(rest, _Tables)
    header = validation.read(Header, own, "", faults)
    systems, rest = validation.partition(rest, rules.setup_type)
    anyones, unknown = validation.partition(rest, TableRules)
    table = validation.read(TableRules, anyones, "", faults) or TableRules()
    others = Header, TableRules, _Tables, beside
    setup = _read_beside(rules.setup_type, systems | unknown, Place(), faults, others)
    parts = validation.read(_Tables, tables, "", faults) or _Tables()
    options = validation.read(rules.options_type, parts.options or {}, "options", faults)
    dice = header.dice if header else "engine"
    fighters = (*party, *recruit(rules, parts.fighters, dice, party, faults))
    if not faults.found and len({fighter.side for fighter in fighters if fighter.status == "up"}) < 2:
        faults.add("fighters", "a fight needs two sides with someone up. Add a fighter of another `side`.")
    faults.refuse()
    assert header is not None and setup is not None and options is not None
    opened = ev.FightOpened(
        title=header.title or title or _untitled(rules.name),
        campaign=header.campaign_id,
        rules=rules.name,
        version=rules.version,
        dice=dice,
        options=validation.plain(options),
        setup=validation.plain(setup),
        gauges={name: fact.gauge for name, fact in facts_of(rules.fighter_type).items() if fact.gauge},
        round_seconds=rules.round_seconds,
        effects=validation.plain(table)["effects"],
        keep_place=rules.keep_place,
        shared_initiative=rules.shared_initiative
        if table.shared_initiative is None
        else table.shared_initiative,
    )
    if table.effects:  # the rolls that they can change depend on who is fighting
        in_play = Scene(rules, fold(Combat(), (opened, *fighters))).rules
        for name, effect in table.effects.items():
            for fault in faults_in(effect, in_play):
                faults.add(Place().field("effects").field(name), fault)
        faults.refuse()
    return Lineup(opened, fighters, header.script)


def recruit(
    rules: AnyRules,
    sheets: object,
    dice: DiceMode,
    present: Sequence[ev.FighterJoined | Combatant],
    faults: validation.Faults,
    *,
    renumber: bool = False,
) -> list[ev.FighterJoined]:
    """The fighters on some sheets. With `renumber`, one whose name is taken joins as another copy."""
    if not isinstance(sheets, list | tuple) or not all(isinstance(sheet, dict) for sheet in sheets):
        faults.add("fighters", "it must be a list of sheets, each under its own [[fighters]].")
        return []
    # By id, which is not derived again: a character keeps theirs through a change of name.
    taken = {fighter.id if isinstance(fighter, Combatant) else fighter.fighter for fighter in present}
    room = limits.FIGHTERS - len(taken)
    taken |= {slug(fighter.name) for fighter in present}
    sides = {slug(fighter.side): fighter.side for fighter in present}
    joined: list[ev.FighterJoined] = []
    for index, written in enumerate(sheets):
        path = ("fighters", index)
        common, sheet = read_sheet(rules, written, Place(f"fighter {index + 1}", path), faults)
        if common is None:
            continue
        if len(joined) + (common.count or 1) > room:
            raise limits.over_limit("The number of fighters", limits.FIGHTERS)
        for name in _names(common, taken, renumber=renumber):
            if slug(name) in taken:
                fault = "another fighter has it. Rename one, or use `count` for copies."
                faults.add(Place(name, path).field("name"), fault)
            taken.add(slug(name))
            joined.append(
                ev.FighterJoined(
                    fighter=slug(name),
                    name=name,
                    side=sides.setdefault(slug(common.side), common.side),
                    hp=common.hp,
                    max_hp=common.hp,
                    sheet=validation.plain(sheet) if sheet is not None else {},
                    dice=common.dice or dice,
                    hidden=common.hidden,
                    secret=common.secret,
                    auto=common.auto,
                )
            )
    return joined


def read_sheet(
    rules: AnyRules, written: dict[Any, Any], unnamed: Place | str, faults: validation.Faults
) -> tuple[Common | None, Fields | None]:
    keys = {keyword(key): key for key in written if isinstance(key, str)}
    name = written.get(keys.get("name"))
    place = Place.of(unnamed)
    if isinstance(name, str) and name.strip():
        place = place._replace(words=quoted(name.strip())[1:-1])
    if alias := rules.hp_alias and keys.get(rules.hp_alias):
        if "hp" in keys:
            faults.add(place.field(rules.hp_alias), "it is another word for hp. Give one of them.")
        written = {
            "hp" if key == alias else key: value for key, value in written.items() if key != keys.get("hp")
        }
    own, rest = validation.partition(written, Common)
    common = validation.read(Common, own, place, faults)
    return common, _read_beside(rules.fighter_type.sheet_type, rest, place, faults, (Common,))


def _read_beside(
    kind: type[Fields],
    written: dict[Any, Any],
    place: Place,
    faults: validation.Faults,
    others: Sequence[type[Fields]],
) -> Fields | None:
    """Read a type whose keys share a table with those of others, which a slip may have been meant for."""
    own, unknown = validation.partition(written, kind)
    for key in unknown:
        faults.add(place, shape_of(*others, kind).unknown(key), key)
    return validation.read(kind, own, place, faults)


def _names(common: Common, taken: set[str], *, renumber: bool) -> list[str]:
    """Numbers go on from the highest in use, so that none is ever reused."""
    name, count = common.name, common.count or 1
    if renumber and slug(name) in taken:
        name = numbered(name)[0]
    stem = f"{slug(name)}-"
    used = [int(n) for id in taken if id.startswith(stem) and (n := id[len(stem) :]).isdecimal()]
    if renumber and slug(name) in taken:
        used.append(1)
    if count == 1 and not (used and (renumber or common.count)):
        return [name]
    return [f"{name} {max(used, default=0) + n}" for n in range(1, count + 1)]


def _untitled(rules: str) -> str:
    """A name with no vowel is spelled out, as in "An srd5 fight"."""
    return f"{'An' if re.match('[aeiou]|[fhlmnrsx][^aeiou]*$', rules) else 'A'} {rules} fight"
