"""The odds from one moment of a logged fight, and for each answer to an open decision."""

from collections.abc import Mapping

from roundlog.core.kit import Decision
from roundlog.core.language.names import listed
from roundlog.core.referee import Referee
from roundlog.core.referee.binding import find_fighter
from roundlog.core.simulation import Midfight, answers_to
from roundlog.events import commands as cmd
from roundlog.events import limits
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import Refusal
from roundlog.library.fight import Fight
from roundlog.library.internals import timeline_of
from roundlog.loading import systems
from roundlog.odds.inference import NOISE, sign_test
from roundlog.odds.results import AnswerOdds, Odds, PromptOdds
from roundlog.odds.tactics import Tactics, by_side
from roundlog.odds.trial import Arena, Start, Tally, Trial, summarise
from roundlog.odds.workers import Progress, run
from roundlog.projections.combat import Combat
from roundlog.projections.record import prompt_id
from roundlog.projections.sight import GM, Sight
from roundlog.replay.timeline import check_entry

_MOST_ANSWERS = 16  # unless there are more options than this
_EVENTS = 250_000  # the work aimed at when no number of fights is given
_FEWEST_FIGHTS, _MOST_FIGHTS = 100, 2000


def odds(
    fight: Fight,
    at: int | None = None,
    *,
    fighter: str | None = None,
    answers: bool = True,
    fights: int | None = None,
    seed: int = 0,
    tactics: Tactics = None,
    rounds: int = limits.AUTO_ROUNDS,
    workers: int | None = 1,
    progress: Progress | None = None,
) -> Odds:
    """How a fight would go on from now, or from entry `at`, knowing all that the GM does.

    With `answers`, each answer to `fighter`'s open decision, or else to the first, is tried too. The
    number of `fights` is for each, and by default suits the work. Nothing is written, and the dice are
    not the fight's own.
    """
    timeline = timeline_of(fight)
    last = timeline.store.last(fight.id)[0]
    check_entry(entry := last if at is None else at, last)
    record, stored, _ = timeline.at(entry)
    referee = Referee(systems.load(stored.opened.rules), stored.opened)
    combat = referee.migrated(stored).combat
    prompt = _decision_of(fighter, combat) if answers else None
    tried = _answers(referee, prompt, combat) if prompt else []
    positions = [Midfight(combat), *(Midfight(combat, (prompt, answer)) for answer in tried if prompt)]
    starts = tuple(map(Start, positions))
    trial = Trial(starts, seed, rounds, by_side(tactics, starts[0].sides))
    tally = run(trial, _affordable(trial) if fights is None else fights, workers, progress)
    decision = None
    if prompt:
        asked, id = combat.fighters[prompt.fighter], prompt_id(record, prompt.prompt)
        ranked = _ranked(trial, tally, tried, combat, id)
        decision = PromptOdds(id, asked.id, asked.name, asked.side, prompt.purpose, ranked)
    return Odds(fight.id, entry, summarise(trial, tally, 0), decision)


def _decision_of(fighter: str | None, combat: Combat) -> ev.Prompted | None:
    decisions = {prompt.fighter: prompt for prompt in combat.prompts.values() if not prompt.dice}
    if fighter is None:
        return next(iter(decisions.values()), None)
    id = find_fighter(fighter, Sight(GM, combat), decisions.__contains__)
    if id not in decisions:
        others = listed(combat.fighters[other].name for other in decisions)
        hint = f"Name {others}, or nobody." if others else "Name nobody, for each side's chance alone."
        raise Refusal("not_your_turn", f"{combat.fighters[id].name} has nothing to decide here.", hint)
    return decisions[id]


def _answers(referee: Referee, prompt: ev.Prompted, combat: Combat) -> list[cmd.Answer]:
    usual = referee.suggest(prompt, combat)
    decision, options = referee.procedure.asked_at(prompt, combat)
    assert isinstance(usual, cmd.Answer) and isinstance(decision, Decision)
    found = answers_to(decision, options, (usual.option, usual.values), _MOST_ANSWERS)
    return [cmd.Answer(prompt.fighter, option, values) for option, values in found]


def _affordable(trial: Trial) -> int:
    """Reckoned in events and not in seconds, so that every machine gives the same figures."""
    arena, trials = Arena(trial._replace(starts=trial.starts[:1])), 3
    each = sum(len(arena.play(-number).events) + 20 for number in range(trials)) / trials
    return min(max(int(round(_EVENTS / each / len(trial.starts), -2)), _FEWEST_FIGHTS), _MOST_FIGHTS)


def _ranked(
    trial: Trial, tally: Tally, tried: list[cmd.Answer], combat: Combat, prompt: str
) -> tuple[AnswerOdds, ...]:
    asked = combat.fighters[tried[0].fighter]
    places = sorted(range(1, len(tried) + 1), key=lambda place: -tally.endings[place, asked.side])
    # The best was picked after the fact, so any answer could have been tested against any other.
    tests = len(places) * (len(places) - 1)

    def rate(place: int) -> AnswerOdds:
        answer, simulation = tried[place - 1], summarise(trial, tally, place)
        behind = tally.only_from(places[0], place, asked.side), tally.only_from(place, places[0], asked.side)
        return AnswerOdds(
            command=cmd.Answer(answer.fighter, answer.option, answer.values, prompt=prompt),
            text=" ".join([answer.option, *_words(answer.values)]),
            wins=simulation.chances[asked.side],
            falls=next(fate.falls for fate in simulation.fighters if fate.id == asked.id),
            worse=place != places[0] and sign_test(*behind) * tests <= NOISE,
        )

    return tuple(map(rate, places))


def _words(values: Mapping[str, cmd.Value]) -> list[str]:
    def written(value: cmd.Value) -> str:
        text = ",".join(value) if isinstance(value, tuple | list) else str(value)
        return f'"{text}"' if " " in text else text

    return [name if value is True else f"{name}={written(value)}" for name, value in values.items()]
