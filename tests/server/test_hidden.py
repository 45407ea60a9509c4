"""Nothing that is hidden reaches a player or a spectator, by any door."""

import re
from itertools import islice
from random import Random

import msgspec
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from roundlog import Refusal, Seat, commands
from roundlog.campaign import Party
from roundlog.events import EpochOpened
from roundlog.events.spoken import Spoken
from roundlog.projections.sight import GM, Sight
from roundlog.server.routes import OPERATIONS

from live_server import Reader, following
from support import PLAIN_SHEETS, SYSTEMS, fight_file, play, sheet

ANA, BO = Seat("Ana", plays=frozenset({"mara"})), Seat("Bo", plays=frozenset({"dex"}))
EVE = Seat("Eve", "spectator")

# Every marker number has six digits and no honest one does, so sums and halves of them are caught too.
MARKERS = re.compile(r"yxxor|wopple|vexillum|[Pp]lugh|\d(?<![\w.]\d)\d{5}(?!\w)")
SECRET_NUMBERS = {
    "nemisis": {"dexterity": 441_000, "endurance": 442_000, "defense": 443_000},
    "stepdice": {"level": 444_000, "armour": "heavy", "quick": True},
    "degrees": {"armour": "d12"},
    "chimera": {"armour": 445_000, "hand_to_hand": 446_000, "level": 447_000},
    "srd5": {
        "initiative": 448_000,
        "saves": {"con": 449_000, "wis": 449_100},
        "skills": {"athletics": 449_200},
        "speed": 449_300,
        "spell_attack": 449_400,
        "spell_bonus": 449_500,
        "traits": [{"name": "Plugh"}],
    },
}
GM_WORDS = [
    'hurt Ogre 3 reason="plugh"', "hurt Ogre 100000", "heal Ogre 455000", "edit Ogre hp=488000",
    "modifier Ogre initiative 456000", "roll Ogre 1d6+457000", "roll Mara 1d6+458000 secret", "copy Ogre",
    'hurt Zyxxor 2 reason="plugh"', "roll Zyxxor 1d6", "condition Zyxxor plugh", "copy Zyxxor",
    "condition Mara dazed until=Zyxxor", "side Zyxxor vexillum", "order Zyxxor Mara", "dice Qwopple table",
    "kill Zyxxor", "revive Zyxxor", "flee Qwopple", 'note "plugh" secret', "hurt Mara 2", "heal Dex 1",
    "kill Thug", "dice crew engine", "dice gang table", "always Zyxxor take",
]  # fmt: skip
PROBES = [
    "Zy: pass", "Zyxxar: pass", "Q: roll 1", "Mara: attack Zy", "Mara: attack Qwoppel", "Mara: punch Z",
    "Mara: attack", "Mara: punch", "Mara: attack Thug assist=Z", "Mara: dance", "Ogre: pass", "gm: auto Z",
    "gm: auto vex", "gm: always Zy take", "gm: reveal Zy", "gm: zzz Mara", "undo to 1", "redo", "undo",
]  # fmt: skip


def ambush(rules, dice):
    crew = sheet("Mara", "crew", hp=40), sheet("Dex", "crew", hp=40)
    gang = sheet("Thug", "gang"), sheet("Ogre", "gang", hp=473_100, secret=True, **SECRET_NUMBERS[rules])
    lurkers = sheet("Zyxxor", "gang", hp=474_200, hidden=True), sheet("Qwopple", "vexillum", hidden=True)
    return fight_file(rules, *crew, *gang, *lurkers, dice=dice)


def answer(status, prompt, chance):
    """A legal answer that gives no hidden fighter away: they pass, and nobody aims at them."""
    if prompt.dice:
        return commands.Roll(prompt.fighter, tuple(chance.randint(1, sides) for sides in prompt.dice))
    hidden = {fighter.id for fighter in status.fighters if fighter.hidden}
    option = chance.choice(prompt.options[: chance.choice((1, None))])
    if prompt.fighter in hidden:
        return commands.Answer(prompt.fighter, "pass")
    values = {}
    for each in (each for each in option.params if each.required or chance.random() < 0.3):
        if each.kind == "fighter":
            seen = [id for id in status.lists[each.among] if id not in hidden]
            values[each.name] = chance.choice(seen or ["nobody"])
        elif each.kind == "fighters":
            values[each.name] = tuple([id for id in status.lists[each.among] if id not in hidden][:1])
        else:
            texts = each.values or ["trip"]
            legal = {"choice": each.values, "number": [each.min, each.max], "text": texts, "flag": [True]}
            values[each.name] = chance.choice(legal[each.kind])
    return commands.Answer(prompt.fighter, option.name, values)


def next_move(fight, chance):
    """Who sends what. None is the GM."""
    status, luck = fight.status(), chance.random()
    roll = f"r{chance.randint(1, 2 + status.entry // 2)}"
    if luck < 0.6 and status.prompts:
        prompt = chance.choice(status.prompts)
        seat = {"mara": ANA, "dex": BO}.get(prompt.fighter)
        return seat, answer(status, prompt, chance)
    if luck < 0.76:
        joiner = PLAIN_SHEETS[status.rules] | sheet("Plugh", "vexillum", hp=475_000)
        joining = commands.Join(fighters=(joiner,), hidden=True)
        return None, chance.choice([joining, *(f"gm: {word}" for word in GM_WORDS)])
    if luck < 0.88:
        rulings = [f"gm: reroll {roll}", f"gm: correct {roll} 2", f"gm: uphold {roll}", f"dispute {roll}"]
        return None, chance.choice([*rulings, "undo", "redo", f"undo to {chance.randint(1, status.entry)}"])
    return ANA, chance.choice([*PROBES, *5 * [f"dispute {roll}"]])


def played_at_random(fight, chance, moves):
    """All that the players are told along the way."""
    for _ in range(moves):
        seat, command = next_move(fight, chance)
        try:
            told = fight.do(command, seat=seat)
        except Refusal as refusal:
            assert refusal.code != "broken_rules", refusal.message
            told = refusal.message, refusal.hint
        shown = [told if seat else None, *(fight.status(viewer=each) for each in (ANA, BO))]
        yield from (msgspec.json.encode(each).decode() for each in shown)


def through_every_door(table, client, chance, but=()):
    """The routes come from the API itself, so that a new one is searched as soon as it is added."""
    last = table.fight.status().entry
    if not (party := Party(table.log, table.campaign)).characters():
        rules = table.fight.status().rules
        party.add(ambush(rules, "table")["fighters"], rules=rules)
        party.do('hurt Ogre, Zyxxor 1 reason="plugh"')
    paths = [
        each.path.replace("{name}/history", "ogre/history") for each in OPERATIONS if each.method == "GET"
    ]
    urls = [path.replace("{id}", table.id) for path in paths]
    urls = [
        url for url in urls if url[:4] == "/v1/" and not url.endswith(("/stream", "/changes", "{name}", *but))
    ]
    for url in (*urls, *(f"{table.url}?at={chance.randint(1, last)}" for _ in range(3))):
        reply = client.get(url, params=None if "?" in url else {"rules": table.fight.status().rules})
        assert reply.status_code in (200, 403), reply.text
        yield re.sub(r"(?s)<style>.*?</style>|<script type=.module.>.*?</script>", "", reply.text)
    with following(client, table.id) as stream:
        yield str(stream.upto(last))
    with client.stream("GET", f"{table.url}/changes") as response:
        yield str(Reader(response).upto(last))
    with following(client, None) as stream:
        yield str(list(islice(stream, last)))
    for line in chance.sample(PROBES, 4):
        yield from (
            client.post(f"{table.url}/{to}", json={"line": line}).text for to in ("commands", "preview")
        )


def leaks(texts):
    return {
        text[max(at.start() - 80, 0) : at.end() + 20] for text in set(texts) for at in MARKERS.finditer(text)
    }


def leaks_in_the_library(log, rules, seed):
    chance = Random(seed)
    fight = log.start(ambush(rules, chance.choice(["engine", "table"])), seed=seed)
    told = list(played_at_random(fight, chance, 80))
    past = [fight.at(entry, viewer=ANA) for entry in range(1, fight.status().entry + 1)]
    past += [fight.story(viewer=ANA)]
    return leaks([*told, msgspec.json.encode([past, *fight.entries(viewer=ANA)]).decode()])


@pytest.mark.parametrize("rules", SYSTEMS)
@settings(max_examples=8, phases=[Phase.generate])  # a smaller seed is no simpler
@given(seed=st.integers(0, 2**32))
def test_no_marker_reaches_a_player_in_random_play(log, rules, seed):
    assert leaks_in_the_library(log, rules, seed) == set()


@pytest.mark.parametrize("rules", SYSTEMS)
@settings(max_examples=2, phases=[Phase.generate])
@given(seed=st.integers(0, 2**32))
def test_no_marker_comes_out_of_any_route(new_table, rules, seed):
    chance = Random(seed)
    table = new_table().start(ambush(rules, chance.choice(["engine", "table"])))
    assert leaks(played_at_random(table.fight, chance, 50)) == set()
    if table.fight.status().phase == "ended":
        table.fight.undo(to=1)  # an ended fight's odds take seconds, and have a test of their own
    assert leaks(through_every_door(table, chance.choice([table.ana, table.eve]), chance)) == set()


def test_no_marker_comes_out_when_a_hidden_side_is_all_that_is_left(new_table):
    table = new_table().start(ambush("chimera", "engine"))
    play(table.fight, "gm: kill Zyxxor; gm: kill Mara; gm: kill Dex; gm: kill Thug; gm: kill Ogre")
    assert table.fight.status().winner == "vexillum"
    slow = "/review", "/turning-points"  # the page holds both
    assert leaks(through_every_door(table, table.ana, Random(0), but=slow)) == set()


@pytest.mark.parametrize(
    ("guard", "careless"),
    [
        ((Sight, "knows"), lambda sight, fighter: fighter in sight.combat.fighters),
        ((Sight, "reads"), lambda sight, fighter: sight.knows(fighter)),
        ((Sight, "roll"), lambda sight, roll, **_: roll),
        ((Sight, "condition"), lambda sight, condition, bearer="": condition),
        ((Sight, "_attack"), lambda sight, event: event),
        ((Sight, "_hp"), lambda sight, event, *_: event),
        ((Spoken, "_seen"), lambda word, sight: word),
    ],
)
def test_the_search_finds_a_leak_when_any_guard_is_taken_away(log, monkeypatch, guard, careless):
    monkeypatch.setattr(*guard, careless)
    assert any(leaks_in_the_library(log, rules, seed) for rules in SYSTEMS for seed in range(10))


def test_the_search_of_the_routes_finds_what_a_gm_is_shown(new_table):
    table = new_table().start(ambush("nemisis", "table"))
    for route in ("", "/entries", "/blows", "/recap", "/stats", "/review?odds=false", "/export"):
        assert leaks([table.gm.get(table.url + route).text])


@pytest.mark.parametrize("rules", SYSTEMS)
def test_views_that_are_built_together_for_streams_are_each_seats_own(log, rules):
    seats = [ANA, BO, EVE, Seat("Cy", plays=frozenset({"ogre"})), Seat("Di", plays=frozenset({"zyxxor"})), GM]
    fight = log.start(ambush(rules, "engine"), seed=1)
    list(played_at_random(fight, Random(1), 30))
    together = [list(news.entries) for news in fight.news(0, seats)]
    assert together == [list(fight.entries(viewer=seat)) for seat in seats]
    for seat in seats:
        assert fight.story(viewer=seat) == fight.story(viewer=seat, at=fight.status().entry)


def all_seen_by(fight, seat):
    """Without what differs between any two fights: ids, times, hashes and the commitment to the dice."""
    entries = [
        (
            [event for event in entry.events if not isinstance(event, EpochOpened)],
            [line for line in entry.lines if not line.text.startswith("Engine dice")],
        )
        for entry in fight.entries(viewer=seat)
    ]
    return entries, msgspec.structs.replace(fight.status(viewer=seat), fight="")


@pytest.mark.parametrize(
    ("rules", "armours", "blow"),
    [
        ("chimera", (1, 30), "Ogre: pass; Mara: attack Ogre; Mara: roll 19; Mara: roll 8"),
        ("stepdice", ("light", "heavy"), "Mara: attack Ogre; Ogre: pass; Mara: roll 6; Mara: roll 3"),
        ("degrees", ("d4", "d12"), "Ogre: pass; Mara: attack Ogre; Ogre: armour; Mara: roll 6; Ogre: roll 3"),
    ],
)
def test_a_blow_looks_the_same_whatever_armour_a_secret_fighter_wears(log, rules, armours, blow):
    fights = []
    for armour in armours:
        sheets = sheet("Ogre", "gang", hp=90, secret=True, armour=armour), sheet("Mara", "crew")
        options = {"armour_mode": "reduce"} if rules == "stepdice" else {}
        fights.append(fight := log.start(fight_file(rules, *sheets, options=options)))
        for face, prompt in zip((4, 1), [each for each in fight.status().prompts if each.dice], strict=False):
            fight.do(commands.Roll(prompt.fighter, (face,)))
        play(fight, blow if armour != "d12" else blow.replace("roll 3", "roll 5"))
    assert len({fight.status().fighters[0].hp for fight in fights}) == 2
    assert all_seen_by(fights[0], ANA) == all_seen_by(fights[1], ANA)


def test_a_secret_attackers_blow_looks_the_same_whatever_its_skill(log):
    fights = []
    for skill in ({"strength": "primary", "hand_to_hand": 1}, {"strength": "secondary", "hand_to_hand": 7}):
        sheets = sheet("Ogre", "gang", secret=True, **skill), sheet("Mara", "crew")
        fights.append(fight := log.start(fight_file("chimera", *sheets)))
        play(fight, "Ogre: roll 4; Mara: roll 1; Ogre: attack Mara; Ogre: roll 15; Ogre: roll 3")
    assert all_seen_by(fights[0], ANA) == all_seen_by(fights[1], ANA)
    assert "Ogre hits Mara for 3: " in str(all_seen_by(fights[0], ANA))


def test_a_sealed_declaration_looks_the_same_whatever_it_is_until_all_have_declared(log):
    fights = [log.start(ambush("stepdice", "table")) for _ in range(2)]
    fights[0].do("Dex: attack Thug aggressive manoeuvre=trip", seat=BO)
    fights[1].do("Dex: pass", seat=BO)
    for seat in (ANA, EVE):
        assert all_seen_by(fights[0], seat) == all_seen_by(fights[1], seat)
    assert all_seen_by(fights[0], BO) != all_seen_by(fights[1], BO)
    play(fights[0], "Mara: pass; Thug: pass; Ogre: pass; Zyxxor: pass; Qwopple: pass")
    assert "trip" in str(all_seen_by(fights[0], ANA))


def test_a_declaration_made_for_a_player_does_not_name_a_hidden_foe_before_it_is_unsealed(log):
    fight = log.start(ambush("stepdice", "table"))
    fight.do("Mara: attack Zyxxor")
    assert leaks([str(all_seen_by(fight, ANA))]) == set()


def test_a_secret_roll_looks_the_same_whatever_it_was_and_was_for(log):
    fights = [log.start(ambush("degrees", "table"), seed=seed) for seed in (1, 2)]
    fights[0].do("gm: roll Mara awareness secret")
    fights[1].do("gm: roll Mara 3d20 secret")
    assert all_seen_by(fights[0], ANA) == all_seen_by(fights[1], ANA)


@pytest.mark.parametrize("rules", SYSTEMS)
def test_guessing_a_hidden_name_gets_the_same_answer_as_guessing_wrong(log, rules):
    def told(line):
        with pytest.raises(Refusal) as refused:
            fight.do(line, seat=ANA)
        return refused.value.code, refused.value.message.replace("Zyxxor", "Zyxxus"), refused.value.hint

    fight = log.start(ambush(rules, "engine"), seed=1)
    while "mara" not in (status := fight.status()).waiting:
        fight.do(commands.Answer(status.waiting[0], "pass"))
    for line in ("{}: pass", "Mara: attack {}", "Mara: punch {}", "gm: auto {}", "gm: hurt {} 1"):
        assert told(line.format("Zyxxor")) == told(line.format("Zyxxus"))


@pytest.mark.parametrize("rules", SYSTEMS)
def test_a_player_cannot_flush_out_a_hidden_foe_with_the_tactics(log, rules):
    sheets = (
        sheet("Zyxxor", "gang", hp=1, hidden=True),
        sheet("Mara", "crew", hp=500),
        sheet("Thug", "gang", hp=500),
    )
    fight = log.start(fight_file(rules, *sheets, dice="engine"), seed=1)
    fight.do("gm: auto Mara", seat=ANA)
    while (status := fight.status()).round < 3:
        fight.do(answer(status, status.prompts[0], Random(status.entry)))
    assert leaks([str(all_seen_by(fight, ANA))]) == set()


def test_the_gm_reveals_a_fighter_and_then_its_numbers_but_the_past_stays_as_it_was(log):
    fight = log.start(
        fight_file("chimera", sheet("Mara", "crew"), sheet("Ogre", "gang", hidden=True, secret=True))
    )
    play(fight, "gm: reveal Ogre; gm: reveal Ogre")
    seen = [[(each.id, each.hp) for each in fight.at(entry, viewer=ANA).fighters[1:]] for entry in (1, 2, 3)]
    assert seen == [[], [("ogre", None)], [("ogre", 10)]]
