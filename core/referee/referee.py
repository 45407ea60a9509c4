"""The referee of one fight. It keeps nothing between commands but caches."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from roundlog.core import words
from roundlog.core.dice.drawing import Dice, NoDice
from roundlog.core.dice.notation import describe
from roundlog.core.kit import Choice, Decision, Option, OutOfTurn, Roll, Tactic, durations
from roundlog.core.kit.fighter import welcome
from roundlog.core.kit.scene import Scene
from roundlog.core.language.grammar import Word
from roundlog.core.language.names import find_keyword, listed
from roundlog.core.referee import answering, binding, migrating, offers
from roundlog.core.referee.carry import Amendment
from roundlog.core.referee.procedure import Procedure
from roundlog.core.sheets import validation
from roundlog.core.sheets.lineup import AnyRules
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.actions import aside
from roundlog.events.campaign import Rest
from roundlog.events.refusal import Refusal
from roundlog.projections.combat import Combat
from roundlog.projections.narration.questions import RollTerms
from roundlog.projections.sight import Sight
from roundlog.projections.status import Lists, Offer

T = TypeVar("T")


class Play(NamedTuple):
    """What came of a command, and the command with its names resolved."""

    command: cmd.Stored
    events: list[ev.PlayEvent]
    combat: Combat


class Start(NamedTuple):
    """Where play is taken up again: at a state, or before the fight with the events that open it."""

    combat: Combat
    opening: Sequence[ev.PlayEvent] = ()


class Referee:
    """In each method, `rolls` is the highest roll number so far, and the state passed in is not changed."""

    def __init__(
        self, rules: AnyRules, opened: ev.FightOpened, tactic: Tactic | None = None, *, recording: bool = True
    ) -> None:
        if not rules.plays(opened.version):
            raise Refusal(
                "rules_version",
                f"This fight is in version {opened.version} of {rules.name}, which version {rules.version} "
                "cannot go on with.",
                "It can still be replayed and exported. To play on, install the version that began it.",
            )
        self._blaming_the_rules = _BlamingTheRules(rules.name)
        with self._blaming_the_rules:
            self._scene = Scene(rules, Combat(opened), recording=recording)
            self.procedure = Procedure(self._scene, tactic)
        self.version, self.goes_round = rules.version, rules.goes_round
        self._last_migrated: tuple[Combat, Play] | None = None
        self._last_menus: tuple[Combat | None, dict[int, offers.Menus]] = None, {}

    def must_migrate(self, combat: Combat) -> bool:
        """Whether a state holds the facts and steps of an earlier version, which the rules cannot read."""
        return migrating.is_outdated(self._scene, combat)

    def migrated(self, combat: Combat) -> Play:
        """A state in the rule system's present terms, and the events that bring it there, if any.

        Nothing is rolled or chosen, so a reader is shown the same prompts that the next entry will store.
        """
        if not self.must_migrate(combat):
            return Play(cmd.Start(), [], combat)
        if self._last_migrated is None or self._last_migrated[0] is not combat:
            with self._blaming_the_rules:
                self.procedure.begin(combat, NoDice(), 0, later=(), migrating=True)
                self.procedure.decisions.stop_after_the_carry()
                migrating.migrate(self.procedure)
                self.procedure.run()
                self.procedure.store_agenda()
            self._last_migrated = combat, Play(cmd.Start(), self._scene.events, self._scene.combat)
        return self._last_migrated[1]

    def keep_ids(self, recorded: Sequence[ev.AnyEvent]) -> None:
        """Give newcomers their recorded ids. Beyond ASCII, a name's id depends on the version of Unicode."""
        self._scene.stored_ids = {
            e.name: e.fighter for e in recorded if type(e) is ev.FighterJoined and not e.name.isascii()
        }

    def open(self, opening: Sequence[ev.PlayEvent], dice: Dice) -> Play:
        """Start from the opening event and those that join the fighters."""
        with self._blaming_the_rules:
            self.procedure.begin(Combat(), dice, 0)
            self._line_up(opening)
            return self._play_on(cmd.Start())

    def answer(
        self, command: cmd.Answer | cmd.Roll, prompt: ev.Prompted, sight: Sight, dice: Dice, rolls: int
    ) -> Play:
        """Answer an open prompt of the state that `sight` is of."""
        procedure = self.procedure
        with self._blaming_the_rules:
            question, options = procedure.asked_at(prompt, sight.combat)
            procedure.begin(sight.combat, dice, rolls)
            name = question.fighter.name
            if isinstance(question, Roll):
                if not isinstance(command, cmd.Roll):
                    hint = f"Write `{name}: roll` and the face of each die."
                    raise Refusal("illegal_option", f"{name} must roll {describe(prompt.dice)} first.", hint)
                command = replace(command, fighter=prompt.fighter)
                answering.follow(
                    procedure, prompt, partial(procedure.rolls.answer, question, prompt, command)
                )
            else:
                assert isinstance(question, Decision)
                if isinstance(command, cmd.Answer):
                    binding.check_allowed(command.option, options, sight)
                options = binding.visible(options, sight)
                if not isinstance(command, cmd.Answer):
                    hint = f"{name} can choose {listed(options, most=30)}."
                    raise Refusal("illegal_option", f"{name} has nothing to roll now.", hint)
                option, values = binding.chosen(command, question, options, sight, self._scene.rules.passing)
                command = cmd.Answer(prompt.fighter, option.name, values, prompt=command.prompt)
                decide = partial(procedure.decisions.decide, question, option, values, prompt.action)
                answering.follow(procedure, prompt, partial(decide, prompt=prompt.prompt))
            return self._play_on(command)

    def cut_in(self, fighter: str, command: cmd.Answer, sight: Sight, dice: Dice, rolls: int) -> Play | None:
        """Play an action out of turn. None if it is not one that this fighter is offered."""
        reactions = self.procedure.reactions
        with self._blaming_the_rules:
            self._scene.look_at(sight.combat)
            if not reactions.may_cut_in():
                return None
            offered = reactions.options(fighter)
            binding.check_allowed(command.option, offered, sight)
            options, asked = binding.visible(offered, sight), OutOfTurn(self._scene.fighter(fighter))
            names = [*options, *[option.name for option, _ in asked.forbidden()]]
            if find_keyword(binding.spelt_out(command, names).option, names) is None:
                return None
            option, values = binding.chosen(command, asked, options, sight)
            self.procedure.begin(sight.combat, dice, rolls)
            reactions.cut_in(fighter, option, values)
            return self._play_on(cmd.Answer(fighter, option.name, values))

    def out_of_turn(self, fighter: str, sight: Sight) -> list[str]:
        """The names of what a fighter may send now, unasked."""
        reactions = self.procedure.reactions
        with self._blaming_the_rules:
            self._scene.look_at(sight.combat)
            return list(binding.visible(reactions.options(fighter), sight)) if reactions.may_cut_in() else []

    def cutters_in(self, combat: Combat) -> list[str]:
        """Those whom the tactics would play out of turn, were they on automatic."""
        if not self.procedure.reactions.exist:
            return []
        return self.ask(combat, lambda at: [f.id for f in at.rules.fighters if at.rules.may_cut_in(f)])

    def speak(self, word: cmd.Word, by: str, entry: int, sight: Sight, dice: Dice, rolls: int) -> Play:
        """Play the GM's word, which is to be entry number `entry`."""
        with self._blaming_the_rules:
            self.procedure.begin(sight.combat, dice, rolls)
            if not isinstance(word, cmd.Auto | cmd.Always):
                self.procedure.decisions.keep_round_limit()
            word = words.resolve(word, sight, self.procedure)
            words.speak(word, by, entry, self.procedure)
            return self._play_on(word)

    def rest(self, rest: Rest, combat: Combat, dice: Dice) -> tuple[list[ev.PlayEvent], Combat]:
        """Rest everyone, in a fight that is over."""
        with self._blaming_the_rules:
            self.procedure.begin(combat, dice, 0)
            durations.rest_passes(self._scene, long=rest.long)
            for fighter in self._scene.rules.fighters:
                self.procedure.follow(self._scene.rules.rest(fighter, rest), aside(1))
            return self._scene.events, self._scene.combat

    def take_stock(self, combat: Combat, dice: Dice, new: ev.SheetEdited | None = None) -> Combat:
        """Give everyone the supplies on their sheet, as an edit would. `new` first replaces one's sheet."""
        with self._blaming_the_rules:
            self.procedure.begin(combat, dice, 0)
            for fighter in self._scene.rules.fighters:
                before = fighter.sheet
                if new and new.fighter == fighter.id:
                    lent = self._scene.rules.lent_hp(fighter)
                    self._scene.emit(ev.SheetEdited(new.fighter, new.sheet, new.max_hp + lent))
                    if lent:
                        self._scene.rules.reckon(fighter, in_full=True)
                        fighter.set_hp(max_hp=fighter.max_hp)  # which is never below 1
                self._scene.rules.edited(fighter, before)
            return self._scene.combat

    def lent_hp(self, fighter: str, combat: Combat) -> int:
        """See `Rules.lent_hp`."""
        with self._blaming_the_rules:
            self.procedure.begin(combat, NoDice(), 0)
            return self._scene.rules.lent_hp(self._scene.fighter(fighter))

    def reckon(self, fighter: str, combat: Combat, *, in_full: bool) -> Play:
        """See `Rules.reckon`."""
        with self._blaming_the_rules:
            self.procedure.begin(combat, NoDice(), 0)
            self._scene.rules.reckon(self._scene.fighter(fighter), in_full=in_full)
            return Play(cmd.Start(), self._scene.events, self._scene.combat)

    def resume(self, command: cmd.Resume, combat: Combat, dice: Dice, rolls: int) -> Play:
        """Go on with automatic play that has paused."""
        with self._blaming_the_rules:
            self.procedure.begin(combat, dice, rolls)
            self.procedure.decisions.keep_round_limit()
            for prompt in combat.prompts.values():
                self.procedure.ask_afresh_if_changed(prompt)
            return self._play_on(command)

    def carry_over(
        self,
        ruling: cmd.Stored,
        start: Start,
        later: Sequence[ev.Input],
        dice: Dice,
        rolls: int,
        amendment: Amendment | None = None,
        *,
        stops: bool = False,
    ) -> Play:
        """Play `later` again from an earlier state. If it `stops`, nothing is chosen beyond that."""
        with self._blaming_the_rules:
            migration = self.migrated(start.combat)
            self.procedure.begin(migration.combat, dice, rolls, later, amendment)
            if stops:
                self.procedure.decisions.stop_after_the_carry()
            self._ask_for_the_right_dice()
            if start.opening:
                self._line_up(start.opening)
            play = self._play_on(ruling)
        return play._replace(events=migration.events + play.events)

    def rehearse(self, start: Start, inputs: Sequence[ev.Input]) -> Play:
        """Play these again, with nothing rolled or chosen beyond them."""
        return self.carry_over(cmd.Start(), start, inputs, NoDice(), 0, stops=True)

    def rehearse_idly(self, start: Start, inputs: Sequence[ev.Input]) -> Play:
        """As `rehearse`, but those on automatic do nothing where they have no old choice that stands.

        What the tactics would choose is not recorded, so `verify` could not come to the same.
        """
        decisions, tactic = self.procedure.decisions, self.procedure.decisions.tactic

        def idle(decision: Decision, options: Mapping[str, Option]) -> Choice:
            plain = [name for name, each in options.items() if not each.params]
            passing = [name for name in plain if name in self._scene.rules.passing]
            return Choice((passing or plain)[-1]) if plain else tactic(decision, options)

        decisions.tactic = idle
        try:
            return self.rehearse(start, inputs)
        finally:
            decisions.tactic = tactic

    def resolve(self, word: cmd.Word, combat: Combat) -> cmd.Word:
        """The GM's word with its names as the log keeps them, were it given in that state."""
        with self._blaming_the_rules:
            self._scene.look_at(self.migrated(combat).combat)
            return words.resolve(word, self._scene.sight, self.procedure)

    def pending(self, combat: Combat) -> list[object]:
        """The steps that play would go on with from a state, as this engine reads them."""
        with self._blaming_the_rules:
            return self.procedure.pending(combat)

    def describe(self, prompt: ev.Prompted, sight: Sight, lists: Lists) -> tuple[Offer, ...]:
        """An open decision's options, with their legal values."""
        with self._blaming_the_rules:
            if self._last_menus[0] is not sight.combat:  # the GM is shown the same as whoever is asked
                self._last_menus = sight.combat, {}
            options = self.procedure.asked_at(prompt, sight.combat).options
            return offers.describe(options, sight, lists, self._last_menus[1].setdefault(prompt.prompt, {}))

    def is_sealed(self, prompt: ev.Prompted, combat: Combat) -> bool:
        with self._blaming_the_rules:
            decision = self.procedure.asked_at(prompt, combat).question
        return isinstance(decision, Decision) and decision.sealed

    def ask(self, combat: Combat, question: Callable[[Scene], T]) -> T:
        """Ask the rule system about a state, which it must not change."""
        with self._blaming_the_rules:
            self._scene.look_at(self.migrated(combat).combat)
            return question(self._scene)

    def describe_roll(self, prompt: ev.Prompted, combat: Combat) -> RollTerms:
        """How an open roll will be read, with the modifiers as they now stand."""
        with self._blaming_the_rules:
            roll = self.procedure.asked_at(prompt, combat).question
            assert isinstance(roll, Roll)
            return self.procedure.rolls.terms(roll, prompt.action)

    def describe_out_of_turn(self, sight: Sight, lists: Lists) -> dict[str, tuple[Offer, ...]]:
        """What each of a viewer's fighters could send now, unasked."""
        reactions = self.procedure.reactions
        if not reactions.exist:
            return {}
        with self._blaming_the_rules:
            self._scene.look_at(sight.combat)
            return reactions.describe(sight, lists) if reactions.may_cut_in() else {}

    def unlisted_out_of_turn(self, fighter: str, combat: Combat) -> list[str]:
        """The options that a fighter could send unasked, though no menu has them."""
        with self._blaming_the_rules:
            self._scene.look_at(combat)
            if not self.procedure.reactions.may_cut_in():
                return []
            return [
                option.name for option, why in OutOfTurn(self._scene.fighter(fighter)).forbidden() if not why
            ]

    def describe_words(self, sight: Sight) -> tuple[Word, ...]:
        with self._blaming_the_rules:
            sight = sight.at(self.migrated(sight.combat).combat)
            self._scene.look_at(sight.combat)
            return words.describe(sight, self.procedure)

    def own_words(self, combat: Combat) -> list[str]:
        """The GM's words that the rule system adds."""
        with self._blaming_the_rules:
            self._scene.look_at(self.migrated(combat).combat)
            return words.own_words(self.procedure)

    def suggest(self, prompt: ev.Prompted, combat: Combat) -> cmd.Answer | cmd.Roll:
        """How the tactics would answer an open prompt."""
        with self._blaming_the_rules:
            decision, options = self.procedure.asked_at(prompt, combat)
            if not isinstance(decision, Decision):
                return cmd.Roll(prompt.fighter, engine=True)
            option, values = self.procedure.decisions.choose(decision, options)
            return cmd.Answer(prompt.fighter, option.name, values)

    def _line_up(self, opening: Sequence[ev.PlayEvent]) -> None:
        scene = self._scene
        for event in opening:
            scene.emit(event)
        if self.must_migrate(scene.combat):  # before its first step, a fight has nothing to convert
            migrating.announce(scene)
        scene.lineup_changed()
        faults = validation.Faults()
        for field, fault in scene.rules.faults():
            faults.add(field, fault)
        faults.refuse()
        for fighter in scene.rules.fighters:
            welcome(fighter)

    def _ask_for_the_right_dice(self) -> None:
        """A prompt may ask for only a bonus's or an explosion's dice, or be about to."""
        for prompt in list(self._scene.combat.prompts.values()):
            if prompt.dice and prompt.prompt in self._scene.combat.prompts:
                self.procedure.ask_afresh_if_changed(prompt)

    def _play_on(self, command: cmd.Stored) -> Play:
        answering.play_on(self.procedure)
        return Play(command, self._scene.events, self._scene.combat)


class _BlamingTheRules:
    """A fault in a rule system stops one command, and nothing else."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if isinstance(error, Exception) and not isinstance(error, Refusal):
            raise Refusal(
                "broken_rules",
                f"The rule system {self._name} failed: {type(error).__name__}: {error}",
                "Nothing was recorded. Tell its author; undo and the GM's word may get you past it.",
            ) from error
