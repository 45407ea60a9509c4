"""A campaign's characters: who they are, how they stand, and what the GM does to them between fights."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from roundlog import importers
from roundlog.campaign import amendments, enrolment, sheets
from roundlog.campaign.acts import Act, CampaignAccess
from roundlog.campaign.characters import Character, HeroRead, PartyPreview, as_seen
from roundlog.campaign.reports import histories
from roundlog.core.dice.drawing import Dice
from roundlog.core.language import lines as language
from roundlog.core.language.grammar import Word
from roundlog.core.language.lexicon import Lexicon
from roundlog.core.language.names import listed, one_or_more, slug
from roundlog.core.referee import Referee
from roundlog.core.sheets import validation
from roundlog.core.sheets.lineup import AnyRules, Common
from roundlog.events import campaign as ev
from roundlog.events import commands as cmd
from roundlog.events import limits
from roundlog.events.refusal import Refusal, impossible, quoted
from roundlog.library.arguments import checks_arguments
from roundlog.loading import systems
from roundlog.projections.campaign.narration import differences, knows, plays
from roundlog.projections.campaign.state import CampaignState, Member
from roundlog.projections.combat import Combat
from roundlog.projections.sight import GM, Sight
from roundlog.replay.campaign import downtime
from roundlog.replay.campaign.finding import ADD_SOME, find_member
from roundlog.replay.campaign.view import CampaignView

Events = list[ev.CampaignEvent]

_ARRANGEMENTS = ("dice", "auto", "manual", "reveal")


@checks_arguments
class Party(CampaignAccess):
    """A campaign's roster, which is for one rule system. A character keeps their id for good."""

    def characters(self, *, retired: bool = False) -> list[Character]:
        """As they now stand, in the order that they joined. With `retired`, those too."""
        roster = self._view()
        members = roster.held.members.values() if retired else roster.held.party
        return [
            as_seen(roster, roster.now(member), self._seat) for member in members if knows(self._seat, member)
        ]

    def character(self, name: str) -> Character:
        """One of them, by id, by name or by the start of it."""
        roster = self._view()
        return as_seen(roster, roster.now(self._find(roster, name)), self._seat)

    def history(self, name: str) -> histories.History:
        """One character's fights, wounds, best blows and luck, and what befell them in between."""
        return histories.history(self._log, self.campaign, self._find(self._view(), name), self._seat)

    def table(self) -> str:
        """The sheets that this seat may see, as CSV that `add` reads. `hp` is full HP, as on any sheet."""
        everyone = self.characters()
        if not everyone:
            raise Refusal("no_such_character", f"The campaign {self.campaign} has no party.", ADD_SOME)
        return importers.write_table([each.sheet for each in everyone if each.sheet], rules=everyone[0].rules)

    def words(self) -> list[Word]:
        """The GM's words that the party's rule system adds, such as `level`, described for a form."""
        self._gm_only()
        roster = self._view()
        members = list(map(roster.now, roster.held.party))
        if not (rules := members and roster.rules_of(members[0])):
            return []
        camp = downtime.camp(rules, members, roster.held)
        described = Referee(rules, camp.opened).describe_words(Sight(GM, camp))
        return [word for word in described if word.type == "special"]

    def differences(self) -> list[amendments.Difference]:
        """Where a fight has been amended since a character moved on from it, and that would change them."""
        self._gm_only()
        return amendments.worth_settling(self._view())

    def moved_on(self, fight: str) -> list[str]:
        """Who has come back from a fight, so that its changes reach them only by `settle`."""
        self._gm_only()
        uid = self._log.fight(fight, campaign=self.campaign).uid
        view = self._view()
        careers = view.timeline.careers(view.moment.record.head)
        return [member.name for member in view.held.party if uid in careers.of[member.id].stays]

    def add(
        self,
        source: sheets.Source,
        *,
        rules: str,
        name: str = "",
        update: bool = False,
        id: str | None = None,
    ) -> Act:
        """Enrol everyone in a file, in an upload called `name`, or on some sheets.

        With `update`, one who is already on the roster takes the new sheet, keeping wounds and history.
        """
        new, warnings = self._read(source, name, rules)
        if not update:
            warnings += enrolment.twins(new, self._view().held.party)

        def decide(view: CampaignView) -> Events:
            known = _matched(new, view) if update else {}
            updates = [event for n, m in known.items() for event in enrolment.update(view, m, new[n])]
            return [*updates, *enrolment.enrol(view, [each for n, each in enumerate(new) if n not in known])]

        return replace(self._write(decide, id, new, update), warnings=warnings)

    def preview(self, source: sheets.Source, *, rules: str, name: str = "") -> PartyPreview:
        """What `add` would read, and whom `update` would change. Nothing is written, and any seat may ask."""
        new, warnings = self._read(source, name, rules, gm_only=False)
        view, heroes = self._view(), []
        known = {n: member for n, member in _matched(new, view).items() if plays(self._seat, member)}
        for n, each in enumerate(new):
            sheet = sheets.written(Common(each.name, each.side, each.state.max_hp), each.state.sheet)
            if member := known.get(n):
                state = enrolment.with_sheet(view, member, each).states[member.id]
                heroes.append(HeroRead(sheet, member.id, tuple(differences(view.now(member).state, state))))
            else:
                heroes.append(HeroRead(sheet))
        return PartyPreview(tuple(heroes), warnings)

    def adopt(
        self, fight: str, names: Iterable[str] = (), *, side: str | None = None, id: str | None = None
    ) -> Act:
        """Enrol fighters as one of the campaign's fights left them: by name, by side, or else its winners."""
        self._gm_only()
        source, names = self._log.fight(fight, campaign=self.campaign), one_or_more(names)

        def decide(roster: CampaignView) -> Events:
            after = roster.fight(source.uid)
            return [*enrolment.enrol(roster, enrolment.from_fight(after, names, side))]

        return self._write(decide, id, "adopt", source.uid, names, side)

    def rest(
        self,
        names: Iterable[str] = (),
        *,
        short: bool = False,
        dice: int = 0,
        faces: Sequence[int] | None = None,
        id: str | None = None,
    ) -> Act:
        """Rest these characters, or all the living. The rule system says what that restores.

        `dice` is how many each may spend on it, such as hit dice. `faces` are real dice, in order.
        """
        if not 0 <= dice <= limits.DICE:
            raise Refusal("bad_command", f"{dice} dice cannot be spent.", f"Give 0 to {limits.DICE:,}.")
        rest, names = ev.Rest(not short, dice), one_or_more(names)

        def decide(roster: CampaignView) -> Events:
            members = roster.named(names) if names else roster.living()
            if gone := [each.name for each in members if each.retired or each.state.status == "dead"]:
                message = f"The dead and the retired do not rest: {listed(gone, 'and')}."
                raise impossible(message, "Bring them back first.")
            returns, rules = roster.returns(member.id for member in members), self._rules(members)
            camp = downtime.camp(rules, members, roster.held)
            return [*returns, downtime.play(rules, camp, rest, _dice(roster, faces))]

        return self._write(decide, id, rest, names, faces)

    def do(
        self,
        word: str | cmd.Word | Mapping[str, Any],
        *,
        faces: Sequence[int] | None = None,
        id: str | None = None,
    ) -> Act:
        """Give a GM's word as in a fight, such as `heal Ana 5`, `edit Ana speed=7` or a system's `level`.

        `party` names everyone. `faces` are real dice, in order.
        """

        def decide(roster: CampaignView) -> Events:
            members = list(map(roster.now, roster.held.party))
            rules = self._rules(members)
            camp = downtime.camp(rules, members, roster.held)
            said = _word(word, rules, camp)
            if isinstance(said, enrolment.Arrangement):
                lexicon = Lexicon(Sight(GM, camp))
                named = roster.named(lexicon.members(lexicon.group(said._named())))
                if arranged := enrolment.arrange(named, said):
                    return [*roster.returns(each.character for each in arranged), *arranged]
            else:
                played = downtime.play(rules, camp, said, _dice(roster, faces))
                if any(played.states.get(each.id, each.state) != each.state for each in members):
                    return [*roster.returns(played.states), played]
            raise impossible("That changes nothing.", "Look at how the party stands.")

        return self._write(decide, id, word, faces)

    def rename(self, name: str, to: str, *, id: str | None = None) -> Act:
        """Their id stays, and with it their history and whoever plays them."""
        faults = validation.Faults()
        common = validation.read(Common, {"name": to, "side": "any", "hp": 1}, "", faults)
        faults.refuse("Choose another name.")
        assert common is not None

        def decide(roster: CampaignView) -> Events:
            member = find_member(roster.held, name)
            enrolment.check_free(
                common.name, [each for each in roster.held.members.values() if each is not member]
            )
            return [ev.Renamed(member.id, common.name)]

        return self._write(decide, id, "rename", name, to)

    def retire(self, names: Iterable[str], *, retired: bool = True, id: str | None = None) -> Act:
        """Keep characters out of fights and rests, or with `retired=False` bring them back."""
        names = one_or_more(names)

        def decide(roster: CampaignView) -> Events:
            members = [member for member in roster.named(names) if member.retired != retired]
            if not members:
                raise impossible("That changes nothing.", "Name someone on the roster.")
            enrolment.check_rules(roster.held, [member.enrolled for member in members])
            return [*roster.returns(m.id for m in members), *(ev.Retired(m.id, retired) for m in members)]

        return self._write(decide, id, "retire", names, retired)

    def recall(self, names: Iterable[str] = (), *, id: str | None = None) -> Act:
        """Free these characters, or all, from a fight that is not over. They return as they stand there."""
        names = one_or_more(names)

        def decide(roster: CampaignView) -> Events:
            busy = list(filter(roster.is_busy, roster.named(names) if names else roster.held.party))
            if not busy:
                raise impossible("None of them is in an unfinished fight.", "They are free to go.")
            return [*roster.returns((member.id for member in busy), unfinished=True)]

        return self._write(decide, id, "recall", names)

    def settle(
        self, names: Iterable[str] = (), *, apply: bool, fight: str | None = None, id: str | None = None
    ) -> Act:
        """Apply the `differences` of these characters, or of all, or let them be. `fight` narrows it."""
        self._gm_only()
        names, uid = one_or_more(names), fight and self._log.fight(fight, campaign=self.campaign).uid
        return self._write(
            lambda roster: amendments.settle(roster, names, uid, apply=apply), id, "settle", names, apply, uid
        )

    def _read(
        self, source: sheets.Source, name: str, rules: str, *, gm_only: bool = True
    ) -> tuple[list[ev.Enrolled], tuple[str, ...]]:
        if gm_only:
            self._gm_only()
        system, held = systems.load(rules), self._view().held
        side = enrolment.side_of([member for member in held.party if knows(self._seat, member)])
        checked, warnings = sheets.read(source, name, system, side, "character", held)
        return enrolment.from_sheets(checked, system, held), warnings

    def _find(self, roster: CampaignView, name: str) -> Member:
        known = {id: member for id, member in roster.held.members.items() if knows(self._seat, member)}
        return find_member(CampaignState(known), name)

    def _rules(self, members: Sequence[Member]) -> AnyRules:
        if not members:
            raise Refusal("no_such_character", f"The campaign {self.campaign} has no living party.", ADD_SOME)
        return systems.load(members[0].enrolled.rules)


def _matched(new: Sequence[ev.Enrolled], view: CampaignView) -> dict[int, Member]:
    """The characters whose sheets these are, by their places among them."""
    known: dict[int, Member] = {}
    for number, each in enumerate(new):
        if member := enrolment.same_as(each, [m for m in view.held.party if m not in known.values()]):
            known[number] = member
    return known


def _dice(view: CampaignView, faces: Sequence[int] | None) -> Dice:
    return view.dice if faces is None else downtime.TableDice(faces)


def _word(word: str | cmd.Word | Mapping[str, Any], rules: AnyRules, camp: Combat) -> cmd.Word:
    if isinstance(word, str):
        referee = Referee(rules, camp.opened)
        lexicon = Lexicon(
            Sight(GM, camp), lambda: referee.own_words(camp), lambda: referee.procedure.scene.effects
        )
        command = language.parse(
            word if slug(word.partition(":")[0]) == "gm" else f"gm: {word}", lambda: lexicon
        )
    else:
        command = cmd.checked(word)
    if isinstance(command, cmd.Word) and (
        isinstance(command, cmd.Special | enrolment.Arrangement) or cmd.tag_of(command) in downtime.WORDS
    ):
        return command
    hint = f"Use {listed([*downtime.WORDS, *_ARRANGEMENTS, 'a word of the rule system'], most=20)}."
    raise impossible(f"{quoted(cmd.tag_of(command))} has no meaning between fights.", hint)
