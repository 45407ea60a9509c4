"""Where two features cross: every command in every system, read through every report by every viewer.

Commands come from their types, and reports from the public modules, the verbs and the routes. So one that is
added later is covered with no change here.
"""

import inspect
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from random import Random

import click
import msgspec
import pytest
from click.testing import CliRunner

import roundlog
from roundlog import Refusal, Seat, audit, campaign, rules
from roundlog.cli import main
from roundlog.events import Revealed
from roundlog.events import commands as cmd
from roundlog.library.internals import events_seen
from roundlog.projections.sight import GM
from roundlog.server.routes import OPERATIONS

from any_command import KINDS, PLANTED, AnyCommand, legal_answer
from live_server import serving
from released.test_reference import MODULES
from support import ROOT

BUILT_IN = sorted(file.stem for file in (ROOT / "roundlog" / "fights").glob("*.toml"))
SECRET_HP = r"(?<![\w.])47\d{4}(?!\w)"  # no honest number has six digits
VIEWERS = ("Mara", Seat("Ana", plays=frozenset({"mara"}))), ("players", Seat("Eve", "spectator"))
PAST_CONDITION = "xyzzy"  # over before its bearer is revealed, unless a ruling makes it last
TRIES = 12
NEEDS = {cmd.Redo: cmd.Undo, cmd.Clear: cmd.Condition, cmd.Accept: cmd.Dispute, cmd.Erase: cmd.Note}
NEEDS |= {cmd.Amend: cmd.Heal, cmd.Withdraw: cmd.Dispute}
NOT_REPORTS = {"play", "serve", "demo", "discord", "undo", "redo"}
SLOW = {"odds": ["--fights", "2", "--no-answers", "--workers", "1"], "turning-points": ["--workers", "1"]}


def ambush(name):
    """The system's own example, with a secret ogre, someone who stays hidden, and a spy who may not."""
    file = tomllib.loads(rules.example(name))
    sheets = [{k: v for k, v in each.items() if k not in ("count", "stamina")} for each in file["fighters"]]
    hero, foe = sheets[0] | {"hp": 40}, sheets[-1] | {"hp": 9}
    unseen = [
        foe | {"name": "Ogre", "hp": 473_100, "secret": True},
        foe | {"name": "Zyxxor", "hidden": True},
        foe | {"name": "Spy", "hidden": True},
    ]
    return file | {"fighters": [hero | {"name": "Mara"}, hero | {"name": "Dex", "hp": 6}, foe, *unseen]}


def play_everything(fight, sheets, chance):
    """Each kind of command until it is accepted, in a random order and with play in between."""
    accepted = set()
    fight.do("gm: hurt Ogre 473080")  # or every simulated fight would run to the limit
    for _ in range(6):
        attempt(fight, legal_answer(fight.status(), chance))
    for line in (
        f'gm: hurt Spy 2 reason="{PLANTED}"',
        f"gm: condition Spy {PAST_CONDITION}",
        f"gm: clear Spy {PAST_CONDITION}",
    ):
        if any(each.id == "spy" and each.hidden for each in fight.status().fighters):
            attempt(fight, line)
    attempt(fight, "gm: reveal Spy")
    for kind in chance.sample(KINDS, len(KINDS)):
        for _ in range(TRIES):
            if fight.status().phase == "ended":
                fight.undo()
            if kind in NEEDS and chance.random() < 0.8:
                attempt(fight, AnyCommand(fight, sheets, chance).of(NEEDS[kind]))
            elif chance.random() < 0.6:
                attempt(fight, legal_answer(fight.status(), chance))
            if attempt(fight, AnyCommand(fight, sheets, chance).of(kind)):
                accepted.add(kind)
                break
    return accepted


def attempt(fight, command):
    if re.search("'reveal'[^{}]*ogre", str(command)):  # the ogre's numbers stay secret throughout
        return False
    try:
        return fight.do(command)
    except Refusal as refusal:
        assert refusal.code != "broken_rules", (command, refusal.message)
        return False


def library_reports(fight, viewer):
    """Whatever is public, takes a viewer, and needs nothing but the fight."""
    functions = [getattr(module, name) for module in public_modules() for name in module.__all__]
    functions += [
        getattr(fight, name) for name in dir(fight) if not name.startswith("_") and name != "follow"
    ]
    known = {"fight": fight, "fights": [fight], "viewer": viewer, "entry": fight.status().entry, "other": 1}
    for function in filter(inspect.isroutine, functions):
        parameters = inspect.signature(function).parameters
        needed = {name for name, each in parameters.items() if each.default is each.empty}
        if "viewer" in parameters and needed <= known.keys():
            with suppress(Refusal):
                found = function(**{name: known[name] for name in (*needed, "viewer")})
                found = list(found) if isinstance(found, Iterator) else found
                yield found if isinstance(found, str) else msgspec.json.encode(found).decode()


def public_modules():
    return [import_module(f"roundlog.{name}") for name in MODULES if name not in ("aio", "testing")]


def verb_reports(path, looker, group=main, words=()):
    """Each verb that needs no argument, plain and with each of its flags. A player gets those with --as."""
    context = click.Context(group)
    for name in set(group.list_commands(context)) - NOT_REPORTS:
        verb = group.get_command(context, name)
        if isinstance(verb, click.Group):
            yield from verb_reports(path, looker, verb, (*words, name)) if looker else ()
            continue
        options = {each.opts[0]: each for each in verb.params}
        if (
            "--log" in options
            and not any(each.required for each in verb.params)
            and (not looker or "--as" in options)
        ):
            line = [
                *words,
                name,
                "--log",
                str(path),
                *SLOW.get(name, ()),
                *(["--as", looker] if looker else []),
            ]
            for flag in [None, *(name for name, each in options.items() if getattr(each, "is_flag", False))]:
                result = CliRunner().invoke(main, [*line, flag] if flag else line, catch_exceptions=False)
                assert result.exit_code in (0, 2), result.output
                yield result.output


def route_reports(client, fight):
    for each in OPERATIONS:
        url = each.path.replace("{id}", fight.id) + (f"?rules={fight.status().rules}" * bool(each.required))
        if each.method == "GET" and "{" not in url and each.media_type != "text/event-stream":
            reply = client.get(url)
            assert reply.status_code < 500, (url, reply.text)
            yield reply.text


def leaks(texts, fight):
    revealed = {e.fighter for _, events in events_seen(fight, GM) for e in events if isinstance(e, Revealed)}
    names = [] if any(id.startswith("zyxxor") for id in revealed) else ["[Zz]yxxor"]
    if not any(
        not each.hidden and any(condition.name == PAST_CONDITION for condition in each.conditions)
        for frame, _ in events_seen(fight, GM)
        for each in frame.after.combat.fighters.values()
    ):
        names.append(PAST_CONDITION)
    markers = re.compile("|".join([PLANTED, SECRET_HP, *names]))
    texts = {
        re.sub(r"(?s)<style>.*?</style>|<script type=.(module|importmap).>.*?</script>", "", t) for t in texts
    }
    return {text[max(at.start() - 150, 0) : at.end() + 30] for text in texts for at in markers.finditer(text)}


def untrue_figures(fight, seat):
    """Each figure of a player's that is neither the GM's nor marked as withheld."""
    whole = {each.id: each for each in campaign.stats([fight]).fighters}
    for seen in campaign.stats([fight], seat).fighters:
        for name in set(seen.__struct_fields__) - {"partial"}:
            figure, true = getattr(seen, name), getattr(whole[seen.id], name)
            is_bound = name in seen.partial and (not isinstance(figure, int) or figure <= true)
            if figure not in (None, true) and not is_bound:
                yield seen.id, name, figure, true
    real = {each.id: each for each in fight.status().fighters}
    for seen in fight.status(viewer=seat).fighters:
        for name in ("hp", "max_hp", "health", "status", "side"):
            if getattr(seen, name) not in (None, getattr(real[seen.id], name)):
                yield seen.id, name
    told, truth = audit.report([fight], seat), audit.report([fight])
    if len(told.acts) + told.unseen != len(truth.acts):
        yield "acts", len(told.acts), told.unseen, len(truth.acts)


@pytest.mark.parametrize(("name", "seed"), [(name, seed) for seed, name in enumerate(BUILT_IN)])
def test_nothing_raises_no_secret_shows_and_every_figure_is_true_or_marked(path, name, seed):
    chance, file = Random(seed), ambush(name) | {"dice": ("engine", "table")[seed % 2]}
    with serving(path) as server:
        fight = server.log.start(file, seed=seed)
        play_everything(fight, file["fighters"][:3], chance)
        if seed % 2:
            attempt(fight, "gm: end")
        assert audit.verify(server.log).faults == ()
        gm = server.sit("Gil", "gm", campaign=fight.campaign)
        everything = [*library_reports(fight, None), *verb_reports(path, None), *route_reports(gm, fight)]
        assert leaks(everything, fight), "the search must be able to find a secret"
        looker, seat = VIEWERS[seed // 2 % 2]
        client = server.sit(seat.name, seat.role, *seat.plays, campaign=fight.campaign)
        shown = [
            *library_reports(fight, seat),
            *verb_reports(path, looker),
            *route_reports(client, fight),
        ]
        assert leaks(shown, fight) == set()
        assert list(untrue_figures(fight, seat)) == []


@pytest.mark.parametrize("name", BUILT_IN)
def test_more_fights_through_the_quick_reports(name):
    accepted = set()
    for seed in range(100, 102):
        with roundlog.open(":memory:") as log:
            file = ambush(name) | {"dice": ("engine", "table")[seed % 2]}
            fight, seat = log.start(file, seed=seed), VIEWERS[seed % 2][1]
            accepted |= play_everything(fight, file["fighters"][:3], Random(seed))
            assert audit.verify(log).faults == ()
            shown = [
                *fight.entries(viewer=seat),
                audit.report([fight], seat),
                campaign.journal([fight], seat),
            ]
            assert leaks([msgspec.json.encode(shown).decode()], fight) == set()
            assert list(untrue_figures(fight, seat)) == []
    assert len(accepted) > 0.9 * len(KINDS), set(KINDS) - accepted  # not every system has a use for each
