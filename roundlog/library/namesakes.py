"""Within a campaign, an id that someone plays means one person.

A seat plays whoever has its fighters' ids, and sees all of them. So a foe cannot join under such an id, and
a new character or seat cannot take one that a foe has had.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence

import msgspec

from roundlog.core.language.names import slug
from roundlog.events.entry import Row, entry_in
from roundlog.events.refusal import Refusal, past_damage, quoted
from roundlog.events.stores import seats
from roundlog.events.stores.contract import FightRow, Store
from roundlog.events.vocabulary import AnyEvent, FighterJoined
from roundlog.projections.campaign.state import Member
from roundlog.replay.campaign.timeline import held_by

FOES = "foes"  # the side of a creature that names none

_ENROL = "If it is the same person, put them on the roster, where a character is known for good."


def check_newcomers(store: Store, fight: FightRow, events: Iterable[AnyEvent], there: Container[str]) -> None:
    """Refuse a fighter who would be taken for someone's own. A ruling may join again those `there`."""
    newcomers = [
        each for each in events if type(each) is FighterJoined and not (each.origin or each.fighter in there)
    ]
    if not newcomers:
        return
    members: dict[str, Member] = {}
    with past_damage():
        members = held_by(store, fight.campaign).members
    players = _players(store, fight.campaign)
    for each in newcomers:
        if member := members.get(each.fighter):
            if not could_be(each, member.name, member.enrolled.side):
                message = f"{quoted(each.name)} would be taken for the party's {member.name}"
                hint = "Choose another name, or bring the character from the roster."
                raise Refusal("name_taken", f"{message}, and shown to their player.", hint)
        elif each.fighter in players:
            _check_played(
                each, players[each.fighter], next(_bearers(store, fight.campaign, each.fighter), None)
            )


class Impostors:
    """A fight's foes who have a hero's id, because nothing could refuse them as they joined.

    Formats 1 and 2 had no such check, and the log knows nothing of a `Seat` that a program makes itself.
    """

    def __init__(self, store: Store, fight: FightRow) -> None:
        self._store, self._fight = store, fight
        self._of_old = _old_impostors(store, fight)
        self._booked = frozenset[str]()  # ids that the log's own seats play, and so have been checked
        self._veiled: tuple[int, tuple[FighterJoined, ...]] = (0, ())  # up to which entry, and who

    def among(self, plays: frozenset[str]) -> frozenset[str]:
        if not plays <= self._booked:
            self._booked = frozenset(_players(self._store, self._fight.campaign))
        unchecked = plays - self._booked
        suspects = [each for each in self._veiled_now() if each.fighter in unchecked] if unchecked else []
        return self._of_old | _not_the_heroes(self._store, self._fight.campaign, suspects)

    def _veiled_now(self) -> tuple[FighterJoined, ...]:
        (read, veiled), (last, _) = self._veiled, self._store.last(self._fight.id)
        if last > read:
            veiled += tuple(filter(_is_veiled, _plain_fighters_in(self._store, self._fight, after=read)))
            self._veiled = last, veiled
        return veiled


def _old_impostors(store: Store, fight: FightRow) -> frozenset[str]:
    first = next(store.rows(fight.id, upto=1), None)
    if first is None or entry_in(first).format >= 3:
        return frozenset()
    suspects = [each for each in _plain_fighters_in(store, fight) if not _could_be_a_hero(each)]
    return _not_the_heroes(store, fight.campaign, suspects)


def _not_the_heroes(store: Store, campaign: str, suspects: Sequence[FighterJoined]) -> frozenset[str]:
    """Those whose id or name is that of one of the campaign's heroes, who is on another side."""
    if not suspects:
        return frozenset()
    sides = defaultdict[str, set[str]](set)
    for each in filter(_could_be_a_hero, plain_fighters(store, campaign)):
        sides[each.fighter].add(slug(each.side))
    with past_damage():
        for id, member in held_by(store, campaign).members.items():
            sides[id] = sides[slug(member.name)] = {slug(member.enrolled.side)}
    return frozenset(
        f.fighter for f in suspects if f.fighter in sides and slug(f.side) not in sides[f.fighter]
    )


def _could_be_a_hero(fighter: FighterJoined) -> bool:
    return not _is_veiled(fighter) and slug(fighter.side) != FOES


def _is_veiled(fighter: FighterJoined) -> bool:
    return fighter.hidden or fighter.secret


def could_be(fighter: FighterJoined, name: str, side: str) -> bool:
    """A plain sheet may well be a character. It is someone else if it is veiled or on another side."""
    return not _is_veiled(fighter) and (slug(name), slug(side)) == (slug(fighter.name), slug(fighter.side))


def plain_fighters(store: Store, campaign: str) -> Iterator[FighterJoined]:
    """Everyone who has joined a fight from a sheet, whether or not that was undone, latest fight first."""
    return (each for fight in reversed(store.fights(campaign)) for each in _plain_fighters_in(store, fight))


def others_ids(store: Store, campaign: str, seat: seats.SeatRow | None) -> set[str]:
    """The ids that other seats play, and those of fighters from plain sheets that this seat does not play."""
    held = [row for row in seats.in_campaign(store, campaign) if row.revoked is None]
    own = {id for row in held if row == seat for id in msgspec.json.decode(row.plays)}
    others = {id for row in held if row != seat for id in msgspec.json.decode(row.plays)}
    return others | ({each.fighter for each in plain_fighters(store, campaign)} - own)


def check_imported(store: Store, fights: Sequence[FightRow]) -> None:
    """Refuse new fights in which a veiled foe has the id of someone's character or fighter."""
    for campaign in dict.fromkeys(fight.campaign for fight in fights):
        if not (played := _players(store, campaign)):
            continue
        known = [each for each in store.fights(campaign) if each not in fights]
        sides = {each.fighter: each.side for fight in known for each in _plain_fighters_in(store, fight)}
        sides |= {id: member.enrolled.side for id, member in held_by(store, campaign).members.items()}
        for each in (each for f in fights if f.campaign == campaign for each in _plain_fighters_in(store, f)):
            if each.fighter in played and _is_veiled_foe(each, sides.get(each.fighter, each.side)):
                message = (
                    f"The foe {quoted(each.name)} would be shown to {played[each.fighter]} as their own."
                )
                raise Refusal("name_taken", message, "Nothing was imported. Import it into another log.")


def check_given(store: Store, campaign: str, ids: Sequence[str]) -> None:
    """Refuse to give someone a fighter from a plain sheet, if a veiled foe has had the same id."""
    latest: dict[str, FighterJoined] = {}
    for each in plain_fighters(store, campaign) if ids else ():
        if each.fighter in latest:  # no two foes are one person, whatever their names
            check_one_person(each, "" if slug(each.side) == FOES else latest[each.fighter].side)
            if _could_be_a_hero(each):
                check_one_person(latest[each.fighter], each.side)
        elif each.fighter in ids:
            latest[each.fighter] = each


def check_one_person(namesake: FighterJoined, side: str) -> None:
    if _is_veiled_foe(namesake, side):
        message = (
            f"{quoted(namesake.name)} is also a hidden or secret fighter of the side {namesake.side} in one "
            "of the campaign's fights, whom the player would see."
        )
        raise Refusal(
            "name_taken", message, "Add their sheet to the party, or have them join under another name."
        )


def _is_veiled_foe(fighter: FighterJoined, of_side: str) -> bool:
    return _is_veiled(fighter) and slug(fighter.side) != slug(of_side)


def _players(store: Store, campaign: str) -> dict[str, str]:
    """The name of the seat that plays each id."""
    held = [seat for seat in seats.in_campaign(store, campaign) if seat.revoked is None]
    return {id: seat.name for seat in held for id in msgspec.json.decode(seat.plays)}


def _plain_fighters_in(store: Store, fight: FightRow, after: int = 0) -> Iterator[FighterJoined]:
    sql = (
        f"SELECT seq, {store.READ_BODY}, hash FROM entries"
        " WHERE fight = ? AND seq > ? AND body LIKE ? ORDER BY seq DESC"
    )
    with past_damage():
        for row in store.execute(sql, (fight.id, after, '%"fighter_joined"%')):
            for event in entry_in(Row(*row)).events:
                if type(event) is FighterJoined and not (event.origin and event.origin.character):
                    yield event


def _bearers(store: Store, campaign: str, id: str) -> Iterator[FighterJoined]:
    for fight in reversed(store.fights(campaign)):
        for each in _plain_fighters_in(store, fight):
            if each.fighter == id and id not in _old_impostors(store, fight):
                yield each


def _check_played(newcomer: FighterJoined, player: str, last: FighterJoined | None) -> None:
    """With no roster, a player's fighter is known by their side. One given in advance must come openly."""
    if last and slug(last.side) != slug(newcomer.side):
        why, way = f"who is on the side {last.side}", f"Give a foe another name. {_ENROL}"
    elif last and not _could_be_a_hero(newcomer) and _may_be_another(newcomer, last):
        why, way = "from an earlier fight", f"Take that one off their seat, or use another name. {_ENROL}"
    elif not last and not _could_be_a_hero(newcomer):
        why = "who has yet to fight"
        way = "Give a foe another name. If it is theirs, take it off their seat until it has joined."
    else:
        return
    message = f"{quoted(newcomer.name)} would be taken for {player}'s own fighter, {why}, and shown to them."
    raise Refusal("name_taken", message, way)


def _may_be_another(newcomer: FighterJoined, last: FighterJoined) -> bool:
    """A foe is only lent to a player, and a sheet that is both changed and newly veiled may be anyone's."""
    changed = (newcomer.max_hp, newcomer.sheet) != (last.max_hp, last.sheet)
    return slug(last.side) == FOES or (changed and _could_be_a_hero(last))
