"""Eventful fights to audit, and what someone with the database file could do to them."""

import json
import random
import sqlite3
from contextlib import closing, contextmanager, suppress
from hashlib import sha256

import roundlog
from roundlog import audit
from roundlog import commands as cmd

from support import bundled


def rolls_of(fight):
    return [e for entry in fight.entries(live=True) for e in entry.events if type(e).__name__ == "Rolled"]


def play_eventfully(fight, seed, commands=40):
    """Ordinary play, mixed with undo, rulings, cuts, closes and the GM's word."""
    chance = random.Random(seed)
    for number in range(commands):
        with suppress(roundlog.Refusal):
            fight.do(_something(fight, chance), id=f"{seed}-{number}", by=chance.choice(["gm", "Ana", "Ben"]))
    return fight


def _something(fight, chance):
    status = fight.status()
    if status.prompts and chance.random() < 0.55:
        prompt = chance.choice(status.prompts)
        if prompt.dice and chance.random() < 0.8:
            return cmd.Roll(prompt.fighter, tuple(chance.randint(1, sides) for sides in prompt.dice))
        return fight.suggest(prompt.id)
    if chance.random() < 0.4 and (rolls := rolls_of(fight)):
        roll = chance.choice(rolls)
        faces = " ".join(str(chance.randint(1, sides)) for sides in roll.dice)
        r = f"r{roll.roll}"
        return chance.choice(
            [f"gm: correct {r} {faces}", f"gm: reroll {r}", f"gm: uphold {r}", f"dispute {r}"]
        )
    who = chance.choice(status.fighters).id
    words = ["heal {} 3", "hurt {} 4", "auto {}", "manual {}", "dice {} table", "dice {} engine", "copy {}"]
    words += ["revive {}", "remove {}", "roll {} 2d6", "close", 'note "ünï \\" code"', "edit {} hp=30"]
    others = ["undo", "undo", "redo", f"undo to {chance.randint(1, status.entry)}", 'cut "salt"']
    return chance.choice([f"gm: {chance.choice(words).format(who)}", chance.choice(others)])


def brawl(log, rules="nemisis", seed=1):
    """A whole fight with engine dice, and its secret revealed."""
    fight = log.start(bundled(rules), seed=seed)
    fight.do('cut "salt"', by="Ana", id="first")
    fight.play_out()
    fight.do("gm: close")
    return fight


@contextmanager
def doctoring(path):
    """A connection with nothing in its way."""
    with closing(sqlite3.connect(path)) as db, db:
        for (trigger,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall():
            db.execute(f"DROP TRIGGER {trigger}")
        yield db


def link(uid, seq, previous, body):
    return sha256(f"{uid}:{seq}:{previous}:{sha256(body.encode()).hexdigest()}".encode()).hexdigest()


def compact(entry):
    return entry if isinstance(entry, str) else json.dumps(entry, separators=(",", ":"), ensure_ascii=False)


@contextmanager
def rewriting(path):
    """The first fight's entries as data. They are stored again afterwards, with the chain rebuilt."""
    with doctoring(path) as db:
        fight, uid = db.execute("SELECT id, uid FROM fights ORDER BY number").fetchone()
        bodies = db.execute("SELECT body FROM entries WHERE fight = ? ORDER BY seq", (fight,))
        entries = [json.loads(body) for (body,) in bodies]
        yield entries
        db.execute("DELETE FROM entries WHERE fight = ?", (fight,))
        hash = "0" * 64
        for seq, entry in enumerate(entries, 1):
            body = compact(entry if isinstance(entry, str) else entry | {"seq": seq})
            hash, read = link(uid, seq, hash, body), json.loads(body)
            filed = (read["by"], read["id"]) if "id" in read else (None, None)
            columns = "fight, seq, body, hash, sender, command_id"
            db.execute(
                f"INSERT INTO entries ({columns}) VALUES (?, ?, ?, ?, ?, ?)", (fight, seq, body, hash, *filed)
            )


def find(entries, type, after=1, **fields):
    """The first such event after an entry, and the number of its own."""
    for seq, entry in enumerate(entries[after:], after + 1):
        for event in entry["events"]:
            if event["type"] == type and fields.items() <= event.items():
                return event, seq
    raise AssertionError(f"no {type} with {fields}")


def verified(path, **scope):
    with roundlog.open(path, create=False) as log:
        return audit.verify(log, **scope)


def first_fault(path, **scope):
    found = verified(path, **scope)
    assert not found.ok
    return found.faults[0].entry, found.faults[0].check


def exported(path, **scope):
    with roundlog.open(path, create=False) as log:
        return list(audit.export(log, **scope))
