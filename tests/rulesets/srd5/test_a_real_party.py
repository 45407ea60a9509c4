"""Four eighth-level heroes go from nothing to three rounds against a legendary caster, all at the terminal.

Nobody needs a GM's word. A d20 shows 12, or the face after a line's @, and every other die shows 2.
A rider or a reaction is declined unless the next line takes it.
"""

import re
import shlex
from pathlib import Path

import pytest

import roundlog

from .arena import Arena
from support import cli

HEROES = [
    "Pal paladin 8 --subclass devotion --abilities 18,10,14,8,10,16 --armor plate,shield --weapons longsword",
    "Cle cleric 8 --subclass life --abilities 14,10,14,10,18,10 --spells 'spirit guardians, healing word'",
    "Dru druid 8 --subclass land --abilities 10,14,14,10,18,10 --weapons scimitar",
    "Mon monk 8 --subclass 'open hand' --abilities 10,18,14,10,16,8",
]
FIGHT = """
rules = "srd5"
dice = "table"
party = true
fighters = [{ from = "The Archivist", name = "Foe" }]
"""
INITIATIVE = {"Cle": 25, "Pal": 20, "Dru": 15, "Mon": 10, "Foe": 5}

DECLINING = ("take", "allow", "pass")
THREE_ROUNDS = """
Pal: zone aura of protection Cle, Dru, Mon
Cle: cast spirit guardians Foe; Cle: end; Foe: use scribble Cle
Pal: attack Foe; Pal: add divine smite level=2; Pal: attack Foe; Pal: end
Dru: use wild shape brown bear; Dru: end
Mon: attack Foe; Mon: add stunning strike @2; Foe: resist; Mon: attack Foe; Foe: shield; Mon: end
Foe: cast fireball Cle, Dru, Mon; Foe: end

Cle: cast healing word Cle; Foe: counterspell @2; Cle: end; Foe: use dread word Pal @2
Pal: use lay on hands Cle amount=10; Pal: end @19
Dru: attack Foe; Dru: attack Foe; Dru: end
Mon: attack Foe; Mon: attack Foe; Mon: use flurry of blows; Mon: attack Foe; Mon: attack Foe; Mon: end
Foe: cast magic missile Dru; Foe: end

Cle: dodge; Cle: end; Foe: cast cantrip Dru
Pal: attack Foe; Pal: add divine smite; Pal: attack Foe; Pal: end
Dru: attack Foe; Dru: attack Foe; Dru: end
Mon: use patient defense; Mon: attack Foe; Mon: attack Foe; Mon: end
Foe: cast hold person Mon @2; Foe: end
"""


def play(line, fight):
    line, _, face = line.partition(" @")
    while (asked := settle(fight)).purpose != "turn":
        names = [option.name for option in asked.options]
        if any(line.lower().startswith(f"{asked.fighter}: {name}") for name in names):
            break
        fight.do(f"{asked.fighter}: {next(name for name in names if name in DECLINING)}")
    cli("do", line)
    settle(fight, face or "12")


def settle(fight, d20="12"):
    """Answer every roll, and give the question that follows. The library is quicker at this."""
    while (asked := fight.status().prompts[0]).dice:
        fight.do(f"{asked.fighter}: roll {' '.join(d20 if sides == 20 else '2' for sides in asked.dice)}")
    return asked


# The bear has HP of its own in 2014. In 2024 the cleric keeps the slot of a spell that was countered.
@pytest.mark.parametrize(("edition", "druid", "slots"), [(2014, 3, 3), (2024, 36, 4)])
def test_three_rounds_need_no_word_of_the_gms(edition, druid, slots, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("campaign", "options", f"edition={edition}", "--rules", "srd5")
    for hero in HEROES:
        cli("hero", *shlex.split(hero), "--add")
    read = cli("bestiary", "add", Path(__file__).with_name("archivist.md"), "--rules", "srd5")
    assert read.splitlines() == ["The bestiary gains The Archivist."]
    Path("vault.toml").write_text(FIGHT)
    cli("run", "vault.toml")

    with roundlog.open("roundlog.db") as log:
        fight = log.fight("vault")
        for name, total in INITIATIVE.items():
            fight.do(f"{name}: roll final={total}")
        for line in filter(None, re.split(r"\n|; ", THREE_ROUNDS)):
            play(line, fight)
        while settle(fight).purpose != "turn":  # the foe could still resist the guardians
            fight.do("Foe: take")
        assert fight.status().round == 4
        Arena(fight).has(pal="68, -frightened", dru=druid, mon="59, paralyzed", foe="129, spirit guardians")
        Arena(fight).has(cle=f"44, concentrating, level 1 slots={slots}", foe="legendary resistances=1")
    cli("verify")
