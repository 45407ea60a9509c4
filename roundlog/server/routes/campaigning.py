"""A campaign between its fights: the party, the bestiary, and fights kept for later or put away."""

import codecs
from typing import Annotated, Any, assert_never, get_args

from msgspec import Meta, Struct

from roundlog import Refusal, Status, campaign, importers, language, limits, odds
from roundlog.campaign import Act, Bestiary, Party, Plans
from roundlog.rules import describe
from roundlog.server.calls import Call, Download
from roundlog.server.operations import FILE, JSON, EntryNumber, Label, Operations, decoded
from roundlog.server.problems import bad_request

routes = Operations()

_MOST_DICE = 1_000

Names = Annotated[tuple[Label, ...], Meta(max_length=limits.FIGHTERS)]
Faces = Annotated[tuple[int, ...], Meta(max_length=_MOST_DICE)] | None

_CHANGE: dict[str, Any] = {"who": "gm", "work": "write"}
_SHEETS = {JSON: (dict[str, Any],), FILE: (bytes,)}
_FIGHT_FILE = {JSON: (dict[str, Any],), "application/toml": (str,)}


class _Change(
    Struct, frozen=True, forbid_unknown_fields=True, tag=lambda name: name.removeprefix("Party").lower()
):
    pass


class PartyRest(_Change, frozen=True):
    """With no `names`, all the living. `dice` is how many each may spend, and `faces` are real dice."""

    names: Names = ()
    short: bool = False
    dice: Annotated[int, Meta(ge=0, le=_MOST_DICE)] = 0
    faces: Faces = None


class PartyWord(_Change, frozen=True):
    """One of the GM's words, as a line such as `heal Ana 5` or as a typed command."""

    line: str | dict[str, Any]
    faces: Faces = None


class PartyRename(_Change, frozen=True):
    name: Label
    to: Label


class PartyRetire(_Change, frozen=True):
    names: Names
    retired: bool = True


class PartyRecall(_Change, frozen=True):
    """Free them from an unfinished fight, as they stand there."""

    names: Names = ()


class PartyAdopt(_Change, frozen=True):
    """Enrol fighters as a fight left them: by name, by side, or else its winners."""

    fight: Label
    names: Names = ()
    side: Label | None = None


class PartySettle(_Change, frozen=True):
    """Apply what amended fights would change, or let it be."""

    apply: bool
    names: Names = ()
    fight: Label | None = None


class PartyUndo(_Change, frozen=True):
    """Take back the latest change to the party, the bestiary or the plans."""


Change = (
    PartyRest | PartyWord | PartyRename | PartyRetire | PartyRecall | PartyAdopt | PartySettle | PartyUndo
)


class PartyList(Struct, frozen=True):
    """`can_undo` tells a GM what undo would take back, and `words` which ones the rule system adds."""

    characters: list[campaign.Character]
    can_undo: str | None
    short_rests: bool
    words: list[language.Word]


class Differences(Struct, frozen=True):
    differences: list[campaign.Difference]


class Acts(Struct, frozen=True):
    acts: list[Act]


class Creatures(Struct, frozen=True):
    """`total` counts all that were found, and `systems` are those that the bestiary has creatures for."""

    creatures: list[dict[str, Any]]
    total: int
    systems: list[str]


class Effects(Struct, frozen=True, forbid_unknown_fields=True):
    """Each as under a fight file's `effects`. In a request, null drops one."""

    effects: dict[str, dict[str, Any] | None]


class PlanList(Struct, frozen=True):
    plans: list[campaign.Plan]


class FightLabel(Struct, frozen=True, forbid_unknown_fields=True):
    title: Label | None = None
    put_away: bool | None = None


@routes.add("GET", "/v1/party")
def get_party(call: Call, retired: bool = False) -> PartyList:
    """The campaign's characters as they now stand."""
    party = _party(call)
    latest = party.undoable()
    characters = party.characters(retired=retired)
    played = {each.rules for each in characters if not each.retired}
    return PartyList(
        characters,
        can_undo="; ".join(latest.lines) if latest else None,
        short_rests=any(map(_has_short_rests, played)),
        words=party.words() if call.seat.role == "gm" else [],
    )


def _has_short_rests(name: str) -> bool:
    try:
        return describe(name).short_rests
    except Refusal:  # the party can be looked at without its rule system
        return False


@routes.add("POST", "/v1/party", status=201, takes=_SHEETS, takes_sheets=True, **_CHANGE)
def add_characters(call: Call, rules: Label | None = None, name: Label = "The file") -> Act:
    """Enrol the sheets in a file or spreadsheet called `name`, or under `fighters`. `rules` is required."""
    return _party(call).add(call.body, rules=_given(rules), name=name, id=call.idempotency_key)


@routes.add("POST", "/v1/party/changes", takes={JSON: get_args(Change)}, **_CHANGE)
def change_party(call: Call) -> Act:
    """Rest, heal, edit, level, rename, retire or recall characters, or undo that."""
    party, id = _party(call), call.idempotency_key
    change: Change = decoded(call.body, Change)  # type: ignore[arg-type]
    match change:
        case PartyRest():
            return party.rest(change.names, short=change.short, dice=change.dice, faces=change.faces, id=id)
        case PartyWord():
            return party.do(change.line, faces=change.faces, id=id)
        case PartyRename():
            return party.rename(change.name, change.to, id=id)
        case PartyRetire():
            return party.retire(change.names, retired=change.retired, id=id)
        case PartyRecall():
            return party.recall(change.names, id=id)
        case PartyAdopt():
            return party.adopt(call.fight_called(change.fight).id, change.names, side=change.side, id=id)
        case PartySettle():
            fight = change.fight and call.fight_called(change.fight).id
            return party.settle(change.names, apply=change.apply, fight=fight, id=id)
        case PartyUndo():
            return party.undo(id=id)
        case _:
            assert_never(change)


@routes.add("GET", "/v1/party/differences", who="gm", work="report")
def list_differences(call: Call) -> Differences:
    """Where a fight has been amended since a character moved on from it."""
    return Differences(_party(call).differences())


@routes.add("GET", "/v1/party/{name}/history", work="report")
def get_history(call: Call) -> campaign.History:
    """A character's fights, wounds, best blows and luck."""
    return _party(call).history(_name(call))


@routes.add("GET", "/v1/party.csv", media_type="text/csv")
def download_party(call: Call) -> Download:
    """The sheets that this seat may see, as a table."""
    return Download(f"{call.campaign}-party.csv", iter([codecs.BOM_UTF8 + _party(call).table().encode()]))


@routes.add("GET", "/v1/campaign/acts", work="report")
def list_acts(call: Call) -> Acts:
    """All that has been done between fights, oldest first. One that this seat may not hear has no lines."""
    return Acts(campaign.acts(call.log, call.campaign, call.seat))


@routes.add("GET", "/v1/bestiary", who="gm")
def search_bestiary(
    call: Call,
    search: Annotated[str, Meta(max_length=limits.NAME_LENGTH)] = "",
    rules: Label | None = None,
    limit: Annotated[int, Meta(ge=1, le=5000)] = 100,
) -> Creatures:
    """The creatures whose names have all of some words, the closest first."""
    bestiary = _bestiary(call)
    found = bestiary.creatures(search, rules=rules)
    return Creatures(found[:limit], len(found), bestiary.systems())


@routes.add("POST", "/v1/bestiary", status=201, takes=_SHEETS, takes_sheets=True, **_CHANGE)
def add_creatures(call: Call, rules: Label | None = None, name: Label = "The file") -> Act:
    """Keep the sheets in a file or spreadsheet called `name`, or under `fighters`. `rules` is required."""
    return _bestiary(call).add(call.body, rules=_given(rules), name=name, id=call.idempotency_key)


@routes.add("DELETE", "/v1/bestiary/{name:path}", **_CHANGE)
def remove_creature(call: Call, rules: Label | None = None) -> Act:
    """Drop a creature."""
    return _bestiary(call).remove(_name(call), rules=rules, id=call.idempotency_key)


@routes.add("GET", "/v1/effects", who="gm")
def list_effects(call: Call) -> Effects:
    """The effects that every fight of the campaign knows."""
    return Effects(dict(_bestiary(call).effects()))


@routes.add("PATCH", "/v1/effects", takes={JSON: (Effects,)}, **_CHANGE)
def define_effects(call: Call) -> Act:
    """Define effects, or drop them."""
    return _bestiary(call).define(decoded(call.body, Effects).effects, id=call.idempotency_key)


@routes.add("GET", "/v1/plans", who="gm")
def list_plans(call: Call) -> PlanList:
    """The fights that are prepared and not yet started."""
    return PlanList(_plans(call).prepared())


@routes.add("PUT", "/v1/plans/{name}", takes=_FIGHT_FILE, **_CHANGE)
def keep_plan(call: Call) -> Act:
    """Check a fight file, and keep it for later."""
    return _plans(call).keep(_name(call), importers.read_fight(call.body), id=call.idempotency_key)


@routes.add("DELETE", "/v1/plans/{name}", **_CHANGE)
def drop_plan(call: Call) -> Act:
    """Drop a prepared fight."""
    return _plans(call).drop(_name(call), id=call.idempotency_key)


@routes.add("POST", "/v1/plans/{name}/start", who="gm", work="write", status=201)
def start_plan(call: Call, seed: EntryNumber | None = None) -> Status:
    """Start a prepared fight. Sent again, it gives the same fight."""
    return _plans(call).start(_name(call), seed=seed).status(viewer=call.seat)


@routes.add("PATCH", "/v1/fights/{id}", takes={JSON: (FightLabel,)}, **_CHANGE)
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


def _party(call: Call) -> Party:
    return Party(call.log, call.campaign, seat=call.seat)


def _bestiary(call: Call) -> Bestiary:
    return Bestiary(call.log, call.campaign, seat=call.seat)


def _plans(call: Call) -> Plans:
    return Plans(call.log, call.campaign, seat=call.seat)


def _name(call: Call) -> str:
    return str(call.request.path_params["name"][: 2 * limits.NAME_LENGTH])


def _given(rules: str | None) -> str:
    if rules is None:
        raise bad_request("The rule system is not named", "Add ?rules=NAME. GET /v1/rules lists them.")
    return rules
