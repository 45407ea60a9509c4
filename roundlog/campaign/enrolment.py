"""Who may join a campaign's roster, from sheets or from a fight, under what name, and on what terms."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from msgspec.structs import replace

from roundlog.campaign import sheets
from roundlog.core.language.names import listed, slug
from roundlog.core.sheets.lineup import AnyRules, Common
from roundlog.events import campaign as ev
from roundlog.events import commands as cmd
from roundlog.events import limits
from roundlog.events.refusal import Refusal, impossible, quoted
from roundlog.events.vocabulary import FighterJoined, SheetEdited
from roundlog.library import namesakes
from roundlog.loading import systems
from roundlog.projections.campaign.state import CampaignState, Member
from roundlog.replay.campaign import downtime
from roundlog.replay.campaign.aftermath import Aftermath
from roundlog.replay.campaign.view import CampaignView

Arrangement = cmd.Dice | cmd.Auto | cmd.Manual | cmd.Reveal


def from_sheets(checked: Sequence[sheets.Checked], rules: AnyRules, held: CampaignState) -> list[ev.Enrolled]:
    if sum(common.count or 1 for common, _ in checked) > limits.FIGHTERS:
        raise limits.over_limit("The number of characters", limits.FIGHTERS)
    return [
        ev.Enrolled(
            character=slug(name),
            name=name,
            side=common.side,
            rules=rules.name,
            version=rules.version,
            state=downtime.stocked(rules, common.hp, sheet, held),
            dice=common.dice,
            hidden=common.hidden,
            secret=common.secret,
            auto=common.auto,
        )
        for common, sheet in checked
        for name in _names(common)
    ]


def from_fight(after: Aftermath, names: tuple[str, ...], side: str | None) -> list[ev.Enrolled]:
    """Those named, or a side, or else its winners."""
    opened = after.combat.opened
    rules = systems.load(opened.rules)
    return [
        ev.Enrolled(
            character=each.id,
            name=each.name,
            side=each.side,
            rules=opened.rules,
            version=opened.version,
            state=after.state_of(each.id, rules),
            dice=None if each.dice == opened.dice else each.dice,
            hidden=each.hidden,
            secret=each.secret,
            place=after.place,
        )
        for each in after.survivors(names, side)
    ]


def side_of(party: Sequence[Member]) -> str:
    return party[0].enrolled.side if party else downtime.SIDE


def enrol(view: CampaignView, new: Sequence[ev.Enrolled], taken: Collection[str] = ()) -> list[ev.Enrolled]:
    """None of them gets an id that is `taken`."""
    check_rules(view.held, new)
    members = list(view.held.members.values())
    if len(view.held.party) + len(new) > limits.FIGHTERS:
        raise limits.over_limit("The number of characters", limits.FIGHTERS)
    fighters = list(namesakes.plain_fighters(view.store, view.name)) if new else []
    recruits = [_apart_from(fighters, taken, each) for each in new]
    for each in recruits:
        check_free(each.name, members, each.character)
        members.append(Member(each, each.name, each.state))
    return recruits


def _apart_from(
    fighters: Sequence[FighterJoined], taken: Collection[str], recruit: ev.Enrolled
) -> ev.Enrolled:
    """Their player will see whoever has their id in any fight, so it must be nobody else's."""
    alike = [each for each in fighters if each.fighter == recruit.character]
    if recruit.place:  # they keep the id that their fight knows them by
        for each in alike:
            namesakes.check_one_person(each, recruit.side)
        return recruit
    if recruit.character not in taken and all(
        namesakes.could_be(each, recruit.name, recruit.side) for each in alike
    ):
        return recruit
    id, used = f"{recruit.character}-pc", {*taken, *(each.fighter for each in fighters)}
    while id in used:
        id += "-pc"
    return replace(recruit, character=id)


def same_as(recruit: ev.Enrolled, members: Sequence[Member]) -> Member | None:
    """The character whose sheet this is: the one imported from the same `origin`, or else their namesake."""
    origin = recruit.state.sheet.get("origin")
    imported = [each for each in members if origin and each.state.sheet.get("origin") == origin]
    named = [each for each in members if slug(each.name) == slug(recruit.name)]
    return next(iter([each for each in imported if each in named] or imported or named), None)


def twins(new: Sequence[ev.Enrolled], members: Sequence[Member]) -> tuple[str, ...]:
    """Warnings for those who are on the roster already, under another name."""
    return tuple(
        f"{each.name} comes from the same character as {member.name}, and joins as a second one. "
        f"To give {member.name} this sheet instead, undo this and import it as an update."
        for each in new
        if (member := same_as(each, members)) and slug(member.name) != slug(each.name)
    )


def update(view: CampaignView, member: Member, new: ev.Enrolled) -> list[ev.CampaignEvent]:
    """Give a character a new sheet. They keep their name, their wounds and what they have spent."""
    check_rules(view.held, [member.enrolled, new])
    return [*view.returns([member.id]), with_sheet(view, member, new)]


def with_sheet(view: CampaignView, member: Member, new: ev.Enrolled) -> ev.DowntimePlayed:
    rules, sheet = systems.load(new.rules), SheetEdited(member.id, new.state.sheet, new.state.max_hp)
    camp = downtime.camp(rules, [view.now(member)], view.held)
    return downtime.play(rules, camp, sheet, downtime.TableDice(()))


def arrange(members: Iterable[Member], word: Arrangement) -> list[ev.Arranged]:
    """For those whom the word changes. It means what it does in a fight."""
    arranged = []
    for member in members:
        who = member.enrolled
        was = ev.Arranged(member.id, who.dice, who.hidden, who.secret, who.auto)
        match word:
            case cmd.Dice():
                now = replace(was, dice=word.mode)
            case cmd.Reveal():
                now = replace(was, hidden=False, secret=was.hidden and was.secret)
            case _:
                now = replace(was, auto=isinstance(word, cmd.Auto))
        if now != was:
            arranged.append(now)
    return arranged


def check_rules(held: CampaignState, new: Sequence[ev.Enrolled]) -> None:
    played = dict.fromkeys(each.rules for each in (*(member.enrolled for member in held.party), *new))
    if len(played) > 1:
        hint = "Use another campaign, or retire the party first."
        raise impossible(f"A party cannot play both {listed(played, 'and')}.", hint)


def check_free(name: str, others: Iterable[Member], id: str = "") -> None:
    if slug(name) == downtime.SIDE:
        raise Refusal("name_taken", f"{quoted(name)} names the whole party.", "Choose another name.")
    for other in others:
        if {slug(name), id} & {other.id, slug(other.name)}:
            now = f", who is now called {other.name}" if slug(other.name) != slug(name) else ""
            hint = "Choose another name, or update that character's sheet."
            raise Refusal("name_taken", f"The roster already has {quoted(name)}{now}.", hint)


def _names(common: Common) -> Iterator[str]:
    count = common.count or 1
    return (f"{common.name} {n}" if count > 1 else common.name for n in range(1, count + 1))
