"""What a GM prepares: the bestiary, house rules and homebrew, and fights kept for later or put away."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from roundlog import Status, campaign, importers, limits, odds
from roundlog.campaign import Act, Bestiary, Plans
from roundlog.server.calls import Call
from roundlog.server.operations import JSON, EntryNumber, Label, Operations, decoded
from roundlog.server.routes.campaigning import CHANGE, SHEETS, name_in

routes = Operations()

Search = Annotated[str, Meta(max_length=limits.NAME_LENGTH)]

_FIGHT_FILE = {JSON: (dict[str, Any],), "application/toml": (str,)}
_FIELDS = {JSON: (dict[str, Any],)}


class Creatures(Struct, frozen=True):
    """One page of a search of the bestiary."""

    creatures: list[dict[str, Any]]
    """Their sheets."""
    total: int
    """How many were found in all."""
    systems: list[str]
    """The rule systems that the bestiary has creatures for."""
    filters: campaign.Filters
    """The values that `type` and `challenge` could take."""


class CreatureCopy(Struct, frozen=True, forbid_unknown_fields=True):
    of: Label
    """The creature to copy."""
    name: Label
    """What the copy is called."""
    changes: dict[str, Any] = {}
    """The fields in which it differs."""


class HouseRules(Struct, frozen=True, forbid_unknown_fields=True):
    options: dict[str, Any]
    """As under a fight file's `options`. In a request, null puts one back to its default."""


class Homebrew(Struct, frozen=True, forbid_unknown_fields=True):
    homebrew: dict[str, dict[str, dict[str, Any] | None]]
    """By kind, such as `spells`, and then by name. In a request, null drops one."""


class Effects(Struct, frozen=True, forbid_unknown_fields=True):
    """The effects that every fight of a campaign knows."""

    effects: dict[str, dict[str, Any] | None]
    """Each as under a fight file's `effects`, by name. In a request, null drops one."""


class PlanList(Struct, frozen=True):
    plans: list[campaign.Plan]
    """The fights that are kept for later."""


class FightLabel(Struct, frozen=True, forbid_unknown_fields=True):
    title: Label | None = None
    """The fight's new title."""
    put_away: bool | None = None
    """Whether to leave it out of lists."""


@routes.add("GET", "/v1/bestiary", who="gm")
def search_bestiary(
    call: Call,
    search: Search = "",
    rules: Label | None = None,
    type: Search = "",
    challenge: Search = "",
    offset: Annotated[int, Meta(ge=0, le=1_000_000)] = 0,
    limit: Annotated[int, Meta(ge=1, le=5000)] = 100,
) -> Creatures:
    """The creatures whose names have all of some words, the closest first. `challenge` may be `2-5`."""
    bestiary = _bestiary(call)
    found = bestiary.creatures(search, rules=rules, type=type, challenge=challenge)
    return Creatures(found[offset:][:limit], len(found), bestiary.systems(), bestiary.filters(rules=rules))


@routes.add("POST", "/v1/bestiary", status=201, takes=SHEETS, takes_sheets=True, **CHANGE)
def add_creatures(call: Call, rules: Label, name: Label = "The file", replace: bool = False) -> Act:
    """Keep the sheets in a file or spreadsheet called `name`, or under `fighters`.

    Without `replace`, it is refused if the bestiary has another creature of any of their names.
    """
    return _bestiary(call).add(call.body, rules=rules, name=name, replace=replace, id=call.idempotency_key)


@routes.add("POST", "/v1/bestiary/srd", status=201, **CHANGE)
def fetch_srd_monsters(call: Call, replace: bool = False) -> Act:
    """Have the server download the fifth-edition SRD's monsters, and keep them. Offline, it is refused."""
    return _bestiary(call).fetch_srd(replace=replace, id=call.idempotency_key)


@routes.add("POST", "/v1/bestiary/copies", status=201, takes={JSON: (CreatureCopy,)}, **CHANGE)
def copy_creature(call: Call, rules: Label | None = None) -> Act:
    """Make a variant of a creature."""
    new = decoded(call.body, CreatureCopy)
    return _bestiary(call).copy(new.of, new.name, new.changes, rules=rules, id=call.idempotency_key)


@routes.add("GET", "/v1/bestiary/{name:path}", who="gm")
def get_creature(call: Call, rules: Label | None = None) -> campaign.Creature:
    """A creature's sheet, and the kept fights that need it."""
    return _bestiary(call).creature(name_in(call), rules=rules)


@routes.add("PATCH", "/v1/bestiary/{name:path}", takes=_FIELDS, **CHANGE)
def edit_creature(call: Call, rules: Label | None = None, whole: bool = False) -> Act:
    """Change the fields that are sent. Null clears one. With `whole`, the body is the whole new sheet."""
    changes = decoded(call.body, dict[str, Any])
    return _bestiary(call).edit(name_in(call), changes, whole=whole, rules=rules, id=call.idempotency_key)


@routes.add("DELETE", "/v1/bestiary/{name:path}", **CHANGE)
def remove_creature(call: Call, rules: Label | None = None) -> Act:
    """Drop a creature. The act warns of each kept fight that needs it."""
    return _bestiary(call).remove(name_in(call), rules=rules, id=call.idempotency_key)


@routes.add("GET", "/v1/effects", who="gm")
def list_effects(call: Call) -> Effects:
    """The effects that every fight of the campaign knows."""
    return Effects(dict(_bestiary(call).effects()))


@routes.add("PATCH", "/v1/effects", takes={JSON: (Effects,)}, **CHANGE)
def define_effects(call: Call) -> Act:
    """Define effects, or drop them."""
    return _bestiary(call).define(decoded(call.body, Effects).effects, id=call.idempotency_key)


@routes.add("GET", "/v1/house-rules")
def get_house_rules(call: Call, rules: Label) -> HouseRules:
    """The options that every fight of a rule system starts with."""
    return HouseRules(call.rulebook.options(rules))


@routes.add("PATCH", "/v1/house-rules", takes={JSON: (HouseRules,)}, **CHANGE)
def set_house_rules(call: Call, rules: Label) -> Act:
    """Set options for later fights, such as `edition`."""
    options = decoded(call.body, HouseRules).options
    return call.rulebook.set_options(options, rules=rules, id=call.idempotency_key)


@routes.add("GET", "/v1/homebrew", who="gm")
def get_homebrew(call: Call, rules: Label) -> Homebrew:
    """The GM's own spells and features."""
    return Homebrew({kind: dict(own) for kind, own in call.rulebook.homebrew(rules).items()})


@routes.add("PATCH", "/v1/homebrew", takes={JSON: (Homebrew,), "application/toml": (str,)}, **CHANGE)
def define_homebrew(call: Call, rules: Label) -> Act:
    """Keep spells and features, or drop them. TOML has them under `[spells.NAME]`."""
    written = importers.read_fight(call.body)
    homebrew = written["homebrew"] if isinstance(written.get("homebrew"), dict) else written
    return call.rulebook.define(homebrew, rules=rules, id=call.idempotency_key)


@routes.add("GET", "/v1/plans", who="gm")
def list_plans(call: Call) -> PlanList:
    """The fights that are prepared and not yet started."""
    return PlanList(_plans(call).prepared())


@routes.add("POST", "/v1/plans", status=201, takes=_FIGHT_FILE, **CHANGE)
def add_plan(call: Call) -> Act:
    """Check a fight file, and keep it for later under a new name, such as `fight-3`."""
    return _plans(call).keep(None, importers.read_fight(call.body), id=call.idempotency_key)


@routes.add("PUT", "/v1/plans/{name}", takes=_FIGHT_FILE, **CHANGE)
def keep_plan(call: Call) -> Act:
    """Check a fight file, and keep it for later."""
    return _plans(call).keep(name_in(call), importers.read_fight(call.body), id=call.idempotency_key)


@routes.add("DELETE", "/v1/plans/{name}", **CHANGE)
def drop_plan(call: Call) -> Act:
    """Drop a prepared fight."""
    return _plans(call).drop(name_in(call), id=call.idempotency_key)


@routes.add("POST", "/v1/plans/{name}/start", who="gm", work="write", status=201)
def start_plan(call: Call, seed: EntryNumber | None = None) -> Status:
    """Start a prepared fight. Sent again, it gives the same fight."""
    return _plans(call).start(name_in(call), seed=seed).status(viewer=call.seat)


@routes.add("PATCH", "/v1/fights/{id}", takes={JSON: (FightLabel,)}, **CHANGE)
def label_fight(call: Call) -> Act:
    """Rename a fight, or put it away or bring it back. No entry is deleted."""
    fight, label = call.fight, decoded(call.body, FightLabel)
    return _plans(call).label(fight.id, title=label.title, put_away=label.put_away, id=call.idempotency_key)


@routes.add("POST", "/v1/campaign/chance", who="gm", work="report", takes=_FIGHT_FILE)
async def work_out_chance(call: Call, fights: Annotated[int, Meta(ge=1, le=1000)] = 200) -> odds.Simulation:
    """Each side's chance in a proposed fight, and who may die. Nothing is written, and no script played."""

    def work() -> odds.Simulation:
        file = _plans(call).in_campaign(importers.read_fight(call.body))
        return odds.chance(file, fights, log=call.log)

    return await call.reports.simulate(call.campaign, work)


def _bestiary(call: Call) -> Bestiary:
    return Bestiary(call.log, call.campaign, seat=call.seat)


def _plans(call: Call) -> Plans:
    return Plans(call.log, call.campaign, seat=call.seat)
