"""Freeze a log and an export for each rule system: `python tests/released/freezing.py`.

Run it once for each new log format. It never touches a format that is already frozen.
"""

import json
import re
import tomllib
from pathlib import Path

import roundlog
from roundlog import audit, campaign, rules
from roundlog.events.entry import FORMAT

HERE = Path(__file__).parent


def state_at(fight, entry):
    status = fight.at(entry)
    fighters = [
        [f.id, f.side, f.hp, f.status, f.hidden, [c.name for c in f.conditions]] for f in status.fighters
    ]
    prompts = [[p.id, p.fighter, [*p.dice, *(option.name for option in p.options)]] for p in status.prompts]
    disputes = [dispute.roll for dispute in status.disputes]
    return [status.round, status.phase, status.winner, list(status.order), fighters, prompts, disputes]


def party_in(log):
    return [[each.id, each.name, each.hp, each.status] for each in campaign.Party(log).characters()]


def play(fight):
    def answer(times):
        for _ in range(times):
            fight.do(fight.suggest())

    def live_roll(nth):
        return [each.roll for each in campaign.rolls(fight) if not each.void][nth]

    first, last = (fight.status().fighters[end].id for end in (0, -1))
    for line in (f"gm: copy {last} hidden", 'cut "a frozen fight"', f"gm: condition {first} winded rounds=2"):
        fight.do(line)
    fight.do(f"gm: reveal {fight.status().fighters[-1].id}")
    answer(18)
    for line in ("undo", "undo", "redo"):
        fight.do(line)
    roll = live_roll(-2)
    fight.do(f'dispute r{roll.roll} "it was cocked"', by="player")
    fight.do(roundlog.commands.Correct(roll.roll, roll.dice, reason="so it was"))
    answer(3)
    for line in (f"gm: reroll r{live_roll(-1).roll}", "undo", f"gm: uphold r{live_roll(0).roll}"):
        fight.do(line)
    for line in (f"gm: dice {first} table", f"gm: roll {first} 2d6", f"{first}: roll 3 4", "gm: close"):
        fight.do(line)
    answer(4)
    fight.do("gm: unveil")


def play_the_moves(fight):
    """What format 2 added."""
    first, second, *_, last = (each.id for each in fight.status().fighters)
    fight.do(f"gm: dice {first} engine")
    wound = fight.do(f"gm: hurt {first}, {second} 1d4! from={last}").entry
    note = fight.do("gm: note it rains").entry
    for line in (f"gm: temp {first} 3", f"gm: condition {last} burning hurt=1d4 turns=2"):
        fight.do(line)
    fight.do(f"gm: modifier {second} any +1d4 during=blessed")
    for _ in range(8):
        fight.do(fight.suggest())
    roll = [each.roll.roll for each in campaign.rolls(fight) if not each.void][-1]
    fight.do(f'dispute r{roll} wants="bonus +1"', by="player")
    for line in (f"gm: accept r{roll}", f"gm: insert {note} heal {first} 1", f"gm: erase {note}"):
        fight.do(line)
    for line in (f"gm: amend {wound} hurt {second} 2", "gm: close"):
        fight.do(line)


def keep_a_campaign(log):
    written = tomllib.loads(rules.example("srd5"))
    heroes = [sheet for sheet in written["fighters"] if sheet["side"] == "party"]
    party = campaign.Party(log)
    party.add(heroes, rules="srd5")
    campaign.Bestiary(log).add(
        [{"name": "Rat", "hp": 30, "ac": 8, "actions": heroes[0]["actions"][:1]}], rules="srd5"
    )
    rats = {"rules": "srd5", "party": True, "fighters": [{"from": "Rat", "side": "vermin", "count": 2}]}
    log.start(rats, seed=1).play_out()
    party.rest()
    party.rename(heroes[0]["name"], "Captain")
    log.start(rats, seed=2).play_out(rounds=1)
    audit.close(log)


HEROES = [
    {"name": "Cle", "class": "cleric", "spells": ["bless", "hold person", "spiritual weapon"]},
    {"name": "Dru", "class": "druid"},
    {"name": "Wiz", "class": "wizard", "spells": ["frost lance", "scorching ray"]},
]
LANCE = {"level": 2, "to_hit": "spell", "ranged": True, "damage": "4d8 cold"}
UNFINISHED = """
Cle: roll 20; Dru: roll 15; Wiz: roll 10; Ogre: roll 5
Cle: cast bless Cle, Dru, Wiz; Cle: end
Dru: use wild shape wolf; Dru: end
gm: dice Wiz totals; Wiz: cast frost lance Ogre; Wiz: roll 23; Wiz: roll 14; Wiz: end
Ogre: hit Dru 3 bludgeoning; gm: next
Cle: dodge; Cle: end; Dru: dodge; Dru: end
gm: correct r6 final=16; dispute r5 wants="bonus +1"
Wiz: cast scorching ray Ogre; Wiz: roll 19
"""
TRACKED = """
Ana: hit Troll 14 fire; gm: next; Troll: miss Ana; Troll: hit Bo 2d6+3; gm: condition Bo prone
Ana: heal Bo 3; gm: correct r5 12; gm: next; undo; gm: close
"""


def send(fight, lines):
    for line in re.split("[;\n]", lines.strip()):
        fight.do(line.strip())


def leave_unfinished(log):
    """What format 3 added: a campaign's rules, classes, effects, a shape, totals and a request."""
    rulebook = campaign.Rulebook(log)
    rulebook.set_options({"edition": 2024}, rules="srd5")
    rulebook.define({"spells": {"frost lance": LANCE}}, rules="srd5")
    campaign.Party(log).add([each | {"level": 5, "hp": 30, "ac": 14} for each in HEROES], rules="srd5")
    club = {"name": "club", "to_hit": 6, "damage": "2d8+4 bludgeoning"}
    ogre = {"name": "Ogre", "side": "foes", "hp": 90, "ac": 11, "secret": True, "actions": [club]}
    fight = log.start({"rules": "srd5", "party": True, "dice": "table", "fighters": [ogre]}, seed=3)
    send(fight, UNFINISHED)
    return fight


def keep(log, fight, stem):
    audit.export_to(log, stem.with_suffix(".jsonl"))
    text = "".join(json.dumps(state_at(fight, entry.seq)) + "\n" for entry in fight.entries())
    stem.with_suffix(".states.jsonl").write_text(text, encoding="utf-8")


def freeze(folder):
    folder.mkdir()
    for name in ("nemisis", "stepdice", "degrees", "chimera", "srd5"):
        written = tomllib.loads(rules.example(name))
        for sheet in written["fighters"]:  # tough enough to be still fighting at the end
            sheet["hp"] = 40 + sheet.pop("stamina", sheet.get("hp"))
        with roundlog.open(folder / f"{name}.db") as log:
            play(fight := log.start(written, seed=1))
            play_the_moves(fight)
            keep(log, fight, folder / name)
    with roundlog.open(folder / "tracker.db") as log:
        send(fight := log.start(tomllib.loads(rules.example("tracker")), seed=1), TRACKED)
        keep(log, fight, folder / "tracker")
    with roundlog.open(folder / "unfinished.db") as log:
        keep(log, leave_unfinished(log), folder / "unfinished")
    with roundlog.open(folder / "campaign.db") as log:
        keep_a_campaign(log)
        audit.export_to(log, folder / "campaign.jsonl")
        (folder / "campaign.party.json").write_text(json.dumps(party_in(log)) + "\n", encoding="utf-8")


if __name__ == "__main__":
    freeze(HERE / f"format-{FORMAT}")
