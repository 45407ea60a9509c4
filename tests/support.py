"""What many tests share: fights from a few words, and questions about them."""

import json
import re
from contextlib import contextmanager
from pathlib import Path

import pytest
from click.testing import CliRunner

import roundlog
from roundlog.cli import main

ROOT = Path(__file__).parent.parent
SYSTEMS = ("nemisis", "stepdice", "degrees", "chimera", "srd5")
SWORD = {"name": "sword", "damage": "1d8"}
PLAIN_SHEETS = {
    "nemisis": {"speed": 3, "dexterity": 5, "endurance": 8, "defense": 11},
    "stepdice": {"class": "fighting-man", "weapon": {"name": "sword", "die": "d8"}},
    "degrees": {},
    "tracker": {},
    "chimera": {"strength": "primary", "hand_to_hand": 2, "weapons": [SWORD]},
    "srd5": {"ac": 14, "actions": [SWORD | {"to_hit": 2, "damage": "1d4"}]},
}


def bundled(rules):
    return ROOT / "roundlog" / "fights" / f"{rules}.toml"


def sheet(name, side, hp=10, **fields):
    return {"name": name, "side": side, "hp": hp, **fields}


def fight_file(rules, *sheets, **top):
    """A fight with table dice, where each sheet need give only what differs from a plain one."""
    return {"rules": rules, "dice": "table", "fighters": [PLAIN_SHEETS[rules] | s for s in sheets], **top}


def play(fight, lines):
    """Send lines, separated by newlines or semicolons, and give all their narration."""
    lines = [line for line in lines.replace(";", "\n").split("\n") if line.strip()]
    return [told for line in lines for told in fight.do(line).narration]


def worked(fight, lines):
    """Send lines, and give the working of the last blow that they changed."""
    *_, blow = (blow for line in lines.split(";") for blow in fight.do(line).blows)
    return [line.text for line in blow.working]


def fighter(fight, id):
    return next(each for each in fight.status().fighters if each.id == id)


def asked(fight):
    """Each open prompt: fighter id to the options' names, or to the dice."""
    return {p.fighter: list(p.dice) or [o.name for o in p.options] for p in fight.status().prompts}


def shows(text, number):
    """As a number of its own, and not by chance inside a hash or a time."""
    return bool(re.search(rf"(?<![0-9A-Za-z.]){number}(?![0-9A-Za-z])", text))


@contextmanager
def refused(code, saying=""):
    with pytest.raises(roundlog.Refusal) as caught:
        yield caught
    assert caught.value.code == code, caught.value.message
    assert saying in f"{caught.value.message} {caught.value.hint}"
    assert caught.value.hint


def cli(*arguments, exit_code=0, **keywords):
    """Run a verb in this process. With --json, give what it printed as data."""
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **keywords)
    assert result.exit_code == exit_code, result.output
    return json.loads(result.stdout) if "--json" in arguments else result.output
