"""Keeping one simulated fight as an ordinary log."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable

from msgspec.structs import replace

import roundlog
from roundlog.core.kit import OutOfTurn
from roundlog.events import commands as cmd
from roundlog.events import limits
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import Refusal
from roundlog.library.fight import Fight
from roundlog.library.log import Log
from roundlog.loading import FightFile
from roundlog.odds import starts
from roundlog.odds.simulating import trial_of
from roundlog.odds.starts import Changes, Scenario
from roundlog.odds.tactics import Tactics
from roundlog.odds.trial import MOST_FIGHTS, MOST_ROUNDS, Arena, check_count, cut_for, fight_seed

_BY = "auto"


def keep(
    source: FightFile,
    number: int,
    log: Log,
    *,
    seed: int,
    tactics: Tactics = None,
    changes: Changes | None = None,
    script: bool = True,
    rounds: int = limits.AUTO_ROUNDS,
) -> Fight:
    """Write fight `number` of the simulation with these arguments, with an entry for each answer."""
    check_count("number of the fight", number, MOST_FIGHTS)
    check_count("number of rounds", rounds, MOST_ROUNDS)
    scenario = starts.read(source, changes, script=script, log=log)
    simulated = Arena(trial_of([scenario], seed, rounds, tactics)).play(number).events
    with roundlog.open(":memory:") as scratch:
        try:
            _play_again(scenario, scratch, seed, number, simulated)
        except (_Strayed, Refusal) as error:
            raise Refusal(
                "not_possible",
                f"Fight {number} comes out differently when its answers are given one at a time.",
                "Leave out its script, and any tactic of your own for a side that acts out of turn. "
                "If that does not help, tell the rule system's author.",
            ) from error
    return _play_again(scenario, log, seed, number, simulated)


class _Strayed(Exception):
    """The log has parted from the simulation."""


def _play_again(scenario: Scenario, log: Log, seed: int, number: int, simulated: list[ev.PlayEvent]) -> Fight:
    # No prompt asks for an action out of turn, so whoever took one stays with the tactics.
    unasked = {e.fighter for e in simulated if isinstance(e, ev.Decided) and e.purpose == OutOfTurn.purpose}
    if scenario.is_scripted:
        fight = scenario.open_in(log, seed)
        since = fight.status().entry
        _take_over(fight, number, unasked)
    else:
        lineup = scenario.lineup.fighters
        asked = tuple(replace(each, dice="engine", auto=each.fighter in unasked) for each in lineup)
        scenario = scenario._replace(lineup=scenario.lineup._replace(fighters=asked))
        fight, since = scenario.open_in(log, fight_seed(seed, number)), 0
    answers: dict[str, deque[ev.Decided]] = defaultdict(deque)
    for event in simulated:
        if isinstance(event, ev.Decided) and event.automatic in ("", "tactic") and not event.carried:
            answers[event.fighter].append(event)
    status = fight.status()
    while status.prompts and ((prompt := status.prompts[0]).dice or answers[prompt.fighter]):
        command: cmd.Sendable = cmd.Roll(prompt.fighter, engine=True)
        if not prompt.dice:
            decided = answers[prompt.fighter].popleft()
            command = cmd.Answer(prompt.fighter, decided.option, decided.values)
        status = fight.do(command, by=_BY, prompt=prompt.id).status
    rolled, expected = _rolls(e for entry in fight.entries(since) for e in entry.events), _rolls(simulated)
    may_go_on = unasked and not any(isinstance(event, ev.FightEnded) for event in simulated)
    if (rolled[: len(expected)] if may_go_on else rolled) != expected:
        raise _Strayed
    return fight


def _take_over(fight: Fight, number: int, unasked: Collection[str]) -> None:
    """After a script: have all but the `unasked` asked for answers, and cut to this fight's own dice."""
    fighters = fight.status().fighters
    # When some roll at the table, the engine would roll for the rest out of their turn.
    mixed = any(fighter.dice != "engine" for fighter in fighters)
    fight.do(cmd.Cut(cut_for(number)), by=_BY)
    for fighter in fighters:
        if fighter.auto and fighter.id not in unasked:
            fight.do(cmd.Manual(fighter.id), by=_BY)
        if mixed and fighter.dice == "engine":
            fight.do(cmd.Dice(fighter.id, "table"), by=_BY)
    for fighter in fighters:
        if fighter.id in unasked and not fighter.auto and fight.status().prompts:
            fight.do(cmd.Auto(fighter.id), by=_BY)


def _rolls(events: Iterable[object]) -> list[tuple[str, str, tuple[int, ...]]]:
    return [(each.fighter, each.purpose, each.faces) for each in events if isinstance(each, ev.Rolled)]
