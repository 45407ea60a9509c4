"""Simulations, odds, turning points and fairness as tables and charts."""

from collections import Counter
from collections.abc import Mapping
from math import ceil
from statistics import fmean

from msgspec.structs import replace

from roundlog.cli import board
from roundlog.cli.output import columns, count, echo, heading, say, table
from roundlog.odds import Chance, Comparison, Fairness, Luck, Odds, Point, Simulation, TurningPoints

_BAR = 30  # cells
_MOST_BARS = 15
_MOST_FACES = 20
_MOST_SIDES_CHARTED = 4
_HEIGHT = 10  # rows


def print_simulation(found: Simulation) -> None:
    heading(f"{found.title} ({found.rules}): {count(found.fights, 'fight')}, seed {found.seed}")
    _note_script(found)
    echo()
    firsts = [*map(found.first_wins.get, found.chances), found.first_draw, found.first_stalemate]
    table(
        ("Outcome", "Fights", "Chance", "95% interval", "First in"),
        [
            (
                outcome,
                f"{chance.count:,}",
                _percent(chance.share),
                _interval(chance),
                first and f"fight {first}",
            )
            for (outcome, chance), first in zip(_outcomes(found).items(), firsts, strict=True)
        ],
        right={1, 2},
    )
    if found.mean_rounds is not None:
        echo()
        _print_rounds(found.rounds)
        say(f"A fight that ends takes {found.mean_rounds:.1f} rounds on average.")
    echo()
    _print_fates(found)
    _print_unused(found)


def print_comparison(found: Comparison, first: str, second: str) -> None:
    a, b = found.first, found.second
    heading(f"{a.title} ({a.rules}): {count(a.fights, 'fight')} each on the same dice, seed {a.seed}")
    say(f"A: {first}")
    say(f"B: {second}")
    _note_script(b if a.from_round is None else a)
    echo()
    rows: list[tuple[object, ...]] = []
    for each in found.differences:
        outcome = each.outcome if each.side is None else f"{each.side} wins"
        shares = [_share(_outcomes(variant).get(outcome)) for variant in (a, b)]
        span, verdict = (
            f"{100 * each.low:+.1f} to {100 * each.high:+.1f}",
            "yes" if each.beyond_noise else "no",
        )
        rows.append((outcome, *shares, f"{100 * each.change:+.1f}", span, verdict))
    rows.append(
        ("mean rounds", *(each.mean_rounds and f"{each.mean_rounds:.1f}" for each in (a, b)), *[""] * 3)
    )
    table(("Outcome", "A", "B", "Points", "95% interval", "Beyond noise"), rows, right={1, 2, 3})
    echo()
    fates = [{fate.name: fate for fate in variant.fighters} for variant in (a, b)]
    table(
        ("Fighter", "Falls in A", "in B", "Dies in A", "in B"),
        [
            (
                name,
                *(_share(each[name].falls if name in each else None) for each in fates),
                *(_share(each[name].dies if name in each else None) for each in fates),
            )
            for name in fates[0] | fates[1]
        ],
        right={1, 2, 3, 4},
    )
    echo()
    if found.beyond_noise:
        say("The difference is beyond noise.", bold=True)
    else:
        say("Any difference is within noise. More fights would show a smaller one.", bold=True)


def print_odds(found: Odds) -> None:
    outlook, decision = found.outlook, found.decision
    heading(f"{found.fight} at entry {found.entry}, played on {count(outlook.fights, 'time')} by the tactics")
    echo()
    likely = [
        (outcome, chance) for outcome, chance in _outcomes(outlook).items() if chance.count or " " in outcome
    ]
    table(
        ("Outcome", "Chance", "95% interval"),
        [(outcome, _percent(chance.share), _interval(chance)) for outcome, chance in likely],
        right={1},
    )
    echo()
    _print_fates(outlook)
    if decision is None:
        return
    echo()
    table(
        (f"{decision.name}'s {decision.purpose}", f"{decision.side} wins", "95% interval", "Falls", ""),
        [
            (each.text, _share(each.wins), _interval(each.wins), _share(each.falls), "worse" * each.worse)
            for each in decision.answers
        ],
        right={1, 3},
    )
    say('Only an answer marked "worse" is behind the first by more than noise.', dim=True)


def print_turning_points(found: TurningPoints) -> None:
    heading(f"{found.fight}: turning points")
    if found.note:
        say(found.note)
    if not found.points:
        return
    likeliest = sorted(found.sides, key=lambda side: -sum(point.chances[side] for point in found.points))
    mirrored = len(found.sides) == 2 and all(sum(point.chances.values()) > 0.95 for point in found.points)
    for side in found.sides[:1] if mirrored else likeliest[:_MOST_SIDES_CHARTED]:
        echo()
        heading(f"Chance that {side} wins" + (f", against {found.sides[1]}" if mirrored else ""))
        _print_chart(found, side)
    margins = [100 * point.margin for point in found.points if point.margin] or [0]
    doubt = f"about {ceil(fmean(margins))} in 100, and at most {ceil(max(margins))}"
    say(f"A point, or either end of a swing, may be out by {doubt}. --effort 10 looks closer.", dim=True)
    for number, swing in enumerate(found.swings, 1):
        echo()
        change = f"{swing.side} {swing.before:.0%} → {swing.after:.0%}"
        heading(f"{number}. Round {swing.round}, entry {swing.entry}: {change}")
        board.print_lines(
            replace(line, kind="roll") if line.kind == "round" else line for line in swing.lines
        )
    if not found.swings:
        echo()
        say("No blow or stretch swung the fight by more than noise.")


def print_fairness(found: Fairness) -> None:
    heading(f"The dice in {found.fights[0] if len(found.fights) == 1 else count(len(found.fights), 'fight')}")
    for title, lucks in (("Real dice", found.table), ("Engine dice", found.engine)):
        if lucks:
            echo()
            table(
                (title, "Die", "Rolls", "Mean", "Per face", "Each face from 1", "Verdict"),
                map(_luck_row, lucks),
                right={2, 3, 4},
            )
    echo()
    say(found.verdict, bold=True, fg="yellow" if found.flagged else None)


def _luck_row(luck: Luck) -> tuple[object, ...]:
    faces = None
    if luck.sides <= _MOST_FACES:
        faces = " ".join(str(luck.faces.get(face, 0)) for face in range(1, luck.sides + 1))
    who, expected = luck.person or "(everyone)", f"{luck.expected:.1f} due"
    return who, f"d{luck.sides}", f"{luck.rolls:,}", f"{luck.mean:.1f}", expected, faces, luck.verdict


def _print_rounds(rounds: Mapping[int, int]) -> None:
    """A long tail goes in the last bar."""
    first, ended, seen, usual = min(rounds), sum(rounds.values()), 0, 0
    for usual in sorted(rounds):
        if (seen := seen + rounds[usual]) >= 0.99 * ended:
            break
    span = ceil((usual - first + 1) / _MOST_BARS)
    last = (usual - first) // span
    bars: Counter[int] = Counter()
    for round, fights in rounds.items():
        bars[min((round - first) // span, last)] += fights
    cells = min(_BAR, max(columns() - 20, 5)) / max(bars.values())

    def row(bar: int) -> tuple[str, str, str]:
        low = first + bar * span
        high = max(rounds) if bar == last else low + span - 1
        return f"{low}" if low == high else f"{low}-{high}", f"{bars[bar]:,}", "█" * ceil(bars[bar] * cells)

    table(("Rounds", "Fights", ""), map(row, range(last + 1)), right={0, 1})


def _print_fates(found: Simulation) -> None:
    table(
        ("Fighter", "Side", "Falls", "Dies"),
        [(fate.name, fate.side, _share(fate.falls), _share(fate.dies)) for fate in found.fighters],
        right={2, 3},
    )
    chances = [chance for fate in found.fighters for chance in (fate.falls, fate.dies)]
    margin = max(max(each.share - each.low, each.high - each.share) for each in chances)
    say(f"Each may be out by up to {100 * margin:.1f} in 100.", dim=True)


def _print_unused(found: Simulation) -> None:
    """Copies with the same list share a line."""
    names: dict[tuple[str, ...], list[str]] = {}
    for fate in filter(lambda fate: fate.unused, found.fighters):
        names.setdefault(fate.unused, []).append(fate.name)
    if names:
        echo()
        say("These chances leave out what the tactics never used:")
    for powers, who in names.items():
        say(f"  {who[0]}{f' and {len(who) - 1} more' * (len(who) > 1)}: {', '.join(powers)}")


def _print_chart(found: TurningPoints, side: str) -> None:
    """A column for each point, with the rounds and the swings' numbers beneath."""
    room = min(columns(), 80) - 6
    points = _thinned(found, room)
    wide = min(room // len(points), 4)
    for row in range(_HEIGHT, 0, -1):
        label = f"{row / _HEIGHT:.0%}" if row % (_HEIGHT // 2) == 0 else ""
        filled = (round(point.chances[side] * _HEIGHT) >= row for point in points)
        say(f"{label:>5} " + "".join(("█" if full else "░") * wide for full in filled))
    rounds: dict[int, int] = {}
    for column, point in enumerate(points):
        rounds.setdefault(point.round, column)
    say(f"round {_axis({column * wide: round for round, column in rounds.items()})}")
    swings = {swing.step: number for number, swing in enumerate(found.swings, 1)}
    if marks := {n * wide: swings[point.step] for n, point in enumerate(points) if point.step in swings}:
        say(f"swing {_axis(marks, gap=0)}")


def _thinned(found: TurningPoints, room: int) -> list[Point]:
    every, kept = ceil(len(found.points) / max(room - 6, 1)), {swing.step for swing in found.swings}
    kept.add(found.points[-1].step)
    return [point for n, point in enumerate(found.points) if n % every == 0 or point.step in kept]


def _axis(labels: Mapping[int, int], gap: int = 1) -> str:
    line = ""
    for column, label in labels.items():
        if not line or column >= len(line) + gap:
            line = line.ljust(column) + str(label)
    return line


def _outcomes(found: Simulation) -> dict[str, Chance]:
    wins = {f"{side} wins": chance for side, chance in found.chances.items()}
    return wins | {"draw": found.draws, "stalemate": found.stalemates}


def _note_script(found: Simulation) -> None:
    if found.from_round is not None:
        say(f"Each goes on from where the script leaves off, in round {found.from_round}.")


def _share(chance: Chance | None) -> str:
    return "" if chance is None else _percent(chance.share)


def _percent(share: float) -> str:
    """Rounding never makes something that happened look impossible, or certain."""
    return "<0.1%" if 0 < share < 0.0005 else ">99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"


def _interval(chance: Chance) -> str:
    return f"{100 * chance.low:.1f} to {100 * chance.high:.1f}"
