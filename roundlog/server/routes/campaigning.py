"""A campaign's party between its fights, and the heroes that players propose for it."""

import codecs
from typing import Annotated, Any, assert_never, get_args

from msgspec import Meta, Struct

from roundlog import Refusal, campaign, language, limits
from roundlog.campaign import Act, Party, Proposals
from roundlog.rules import describe
from roundlog.server.calls import Call, Download
from roundlog.server.operations import FILE, JSON, EntryNumber, Label, Operations, decoded
from roundlog.server.problems import bad_request

routes = Operations()

_MOST_DICE = 1_000

Names = Annotated[tuple[Label, ...], Meta(max_length=limits.FIGHTERS)]
Faces = Annotated[tuple[int, ...], Meta(max_length=_MOST_DICE)] | None

CHANGE: dict[str, Any] = {"who": "gm", "work": "write"}
SHEETS = {JSON: (dict[str, Any],), FILE: (bytes,)}


class _Change(
    Struct, frozen=True, forbid_unknown_fields=True, tag=lambda name: name.removeprefix("Party").lower()
):
    pass


class PartyRest(_Change, frozen=True):
    """Rest the party."""

    names: Names = ()
    """Those who rest. By default, all the living do."""
    short: bool = False
    """Whether it is a short rest."""
    dice: Annotated[int, Meta(ge=0, le=_MOST_DICE)] = 0
    """How many hit dice each may spend."""
    faces: Faces = None
    """The faces of real dice. Without them, the engine rolls."""


class PartyWord(_Change, frozen=True):
    """Give characters one of the GM's words."""

    line: str | dict[str, Any]
    """The word, as a line such as `heal Ana 5` or as a typed command."""
    faces: Faces = None
    """The faces of real dice. Without them, the engine rolls."""


class PartyRename(_Change, frozen=True):
    """Give a character another name."""

    name: Label
    """Their present name."""
    to: Label
    """Their new name."""


class PartyRetire(_Change, frozen=True):
    """Keep characters out of fights and rests."""

    names: Names
    """The characters' names."""
    retired: bool = True
    """False brings them back."""


class PartyRecall(_Change, frozen=True):
    """Free them from an unfinished fight, as they stand there."""

    names: Names = ()
    """The characters' names."""


class PartyAdopt(_Change, frozen=True):
    """Enrol fighters as a fight left them: by name, by side, or else its winners."""

    fight: Label
    """The fight's id."""
    names: Names = ()
    """The fighters to enrol."""
    side: Label | None = None
    """The side to enrol."""


class PartySettle(_Change, frozen=True):
    """Apply what amended fights would change, or let it be."""

    apply: bool
    """Whether to apply it. False ignores it."""
    names: Names = ()
    """The characters to settle. By default, all are."""
    fight: Label | None = None
    """The one fight to settle. By default, all are."""


class PartyUndo(_Change, frozen=True):
    """Take back the latest change to the party, the bestiary or the plans."""

    entry: EntryNumber | None = None
    """The party's `undo.entry`. If that is no longer the latest change, nothing is taken back.

    An undo straight after another must give it.
    """


class PartyRedo(_Change, frozen=True):
    """Bring back what undo took."""

    entry: EntryNumber | None = None
    """The party's `redo.entry`. If that is no longer next, nothing is brought back.

    A redo straight after another must give it.
    """


Change = (
    PartyRest
    | PartyWord
    | PartyRename
    | PartyRetire
    | PartyRecall
    | PartyAdopt
    | PartySettle
    | PartyUndo
    | PartyRedo
)


class PartyList(Struct, frozen=True):
    """The party, and what this seat can do to it."""

    characters: list[campaign.Character]
    """In the order that they joined."""
    can_undo: str | None
    """The lines of `undo`, joined."""
    short_rests: bool
    """Whether the party's rule system has them."""
    words: list[language.Word]
    """The GM's words that the rule system adds."""
    undo: Act | None = None
    """For a GM, the change that undo would take back."""
    redo: Act | None = None
    """For a GM, the change that redo would bring back."""


class Differences(Struct, frozen=True):
    differences: list[campaign.Difference]
    """What each amended fight would change for each character."""


class Acts(Struct, frozen=True):
    acts: list[Act]
    """The changes to the campaign, oldest first."""


class ProposalList(Struct, frozen=True):
    proposals: list[campaign.Proposal]
    """Oldest first. A player sees only their own."""


class Declining(Struct, frozen=True, forbid_unknown_fields=True):
    reason: str = ""
    """What the player is told."""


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
        undo=latest,
        redo=party.redoable(),
    )


def _has_short_rests(name: str) -> bool:
    try:
        return describe(name).short_rests
    except Refusal:  # the party can be looked at without its rule system
        return False


@routes.add("POST", "/v1/party", status=201, takes=SHEETS, takes_sheets=True, **CHANGE)
def add_characters(call: Call, rules: Label, name: Label = "The file", update: bool = False) -> Act:
    """Enrol the sheets in a file or spreadsheet called `name`, or under `fighters`.

    With `update`, a character who is already on the roster takes the new sheet.
    """
    return _party(call).add(call.body, rules=rules, name=name, update=update, id=call.idempotency_key)


@routes.add("POST", "/v1/party/preview", takes=SHEETS, takes_sheets=True, work="report")
def preview_characters(call: Call, rules: Label, name: Label = "The file") -> campaign.PartyPreview:
    """What would be read from a file of characters, and whom it would update. Nothing is written."""
    return _party(call).preview(call.body, rules=rules, name=name)


@routes.add("POST", "/v1/party/changes", takes={JSON: get_args(Change)}, **CHANGE)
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
            return party.undo(change.entry, once=True, id=id)
        case PartyRedo():
            return party.redo(change.entry, once=True, id=id)
        case _:
            assert_never(change)


@routes.add("GET", "/v1/party/differences", who="gm", work="report")
def list_differences(call: Call) -> Differences:
    """Where a fight has been amended since a character moved on from it."""
    return Differences(_party(call).differences())


@routes.add("GET", "/v1/party/{name}/history", work="report")
def get_history(call: Call) -> campaign.History:
    """A character's fights, wounds, best blows and luck."""
    return _party(call).history(name_in(call))


@routes.add("GET", "/v1/party.csv", media_type="text/csv")
def download_party(call: Call) -> Download:
    """The sheets that this seat may see, as a table."""
    return Download(f"{call.campaign}-party.csv", iter([codecs.BOM_UTF8 + _party(call).table().encode()]))


@routes.add("GET", "/v1/campaign/acts", work="report")
def list_acts(call: Call, after: EntryNumber = 0, latest: EntryNumber | None = None) -> Acts:
    """What has been done between fights, oldest first: all of it, that `after` an entry, or the `latest` few.

    An act that this seat may not hear has no lines.
    """
    return Acts(campaign.acts(call.log, call.campaign, call.seat, after=after, latest=latest))


@routes.add("GET", "/v1/proposals")
def list_proposals(call: Call) -> ProposalList:
    """The heroes that players have sent, and the GM has yet to answer."""
    return ProposalList(_proposals(call).waiting())


@routes.add("POST", "/v1/proposals", status=201, takes=SHEETS, takes_sheets=True, work="write")
def propose_hero(call: Call, rules: Label | None = None, name: Label = "The file") -> Act:
    """A player sends one hero: a file called `name`, or a sheet under `fighters`."""
    return _proposals(call).propose(call.body, rules=rules, name=name, id=call.idempotency_key)


@routes.add("POST", "/v1/proposals/{name}/accept", **CHANGE)
def accept_proposal(call: Call) -> Act:
    """Enrol the hero of the proposal with this id, and give them to the player's seat."""
    return _proposals(call).accept(_proposal(call), id=call.idempotency_key)


@routes.add("POST", "/v1/proposals/{name}/decline", takes={JSON: (Declining,)}, work="write")
def decline_proposal(call: Call) -> Act:
    """The GM turns down the proposal with this id, or its player withdraws it."""
    reason = decoded(call.body or b"{}", Declining).reason
    return _proposals(call).decline(_proposal(call), reason, id=call.idempotency_key)


def _proposals(call: Call) -> Proposals:
    return Proposals(call.log, call.campaign, seat=call.seat)


def _proposal(call: Call) -> int:
    if not (id := name_in(call)).isdecimal():
        raise bad_request("A proposal's id is a number", "GET /v1/proposals lists them.")
    return int(id)


def _party(call: Call) -> Party:
    return Party(call.log, call.campaign, seat=call.seat)


def name_in(call: Call) -> str:
    return str(call.request.path_params["name"][: 2 * limits.NAME_LENGTH])
