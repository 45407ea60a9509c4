"""A compact way to test a pack's entry in the game's own terms.

    arena(ana={"features": ["rage"]}).play("Ana: use rage; Ana: attack Orc; 15; 4").has(orc=94)

Ana, Orc, Bo and Imp act in that order; Ana and Bo are heroes. Each has 100 HP, AC 12, every ability at 10,
a +5 sword that deals 1d8, a spell DC of 13, +5 to hit with spells and a spell bonus of 3.
"""

import re

import roundlog

SWORD = {"name": "sword", "to_hit": 5, "damage": "1d8 slashing"}
_PLAIN = {"hp": 100, "ac": 12, "actions": [SWORD], "spell_dc": 13, "spell_attack": 5, "spell_bonus": 3}
_SIDES = {"Ana": "party", "Orc": "foes", "Bo": "party", "Imp": "foes"}


def arena(ana=(), orc=(), bo=(), imp=(), **top):
    """Each keyword is merged over that fighter's sheet. Whoever has `spells` has two slots of each level."""
    sheets = []
    for (name, side), own in zip(_SIDES.items(), map(dict, (ana, orc, bo, imp)), strict=True):
        slots = {"slots": [2] * 9} if "spells" in own and "class" not in own else {}
        sheet = {"name": name, "side": side, "hero": side == "party"} | _PLAIN | slots | own
        sheets.append({field: value for field, value in sheet.items() if value is not None})
    fight = roundlog.open(":memory:").start({"rules": "srd5", "dice": "table", "fighters": sheets, **top})
    for name, total in zip(_SIDES, (40, 30, 20, 10), strict=True):
        fight.do(f"{name}: roll final={total}")
    return Arena(fight)


def cast(spell, how="", lines="", before="", **sheets):
    """Ana, who knows only that spell, casts it: `cast("fireball", "Orc", "5; all 1")`."""
    sheets["ana"] = {"spells": [spell]} | dict(sheets.get("ana", ()))
    name = spell.replace("/", " ").replace("'", "")
    return arena(**sheets).play(f"{before}; Ana: cast {name} {how}; {lines}")


class Arena:
    def __init__(self, fight):
        self.fight = fight

    def play(self, lines):
        """Send lines that are separated by semicolons.

        Bare faces answer the first open roll, and `all 3` gives each of its dice a 3. `until Bo` ends turns
        until Bo's next is asked for, or some other question is.
        """
        for line in filter(None, map(str.strip, lines.split(";"))):
            if line.startswith("until "):
                self._pass_turns(line[6:].lower())
                continue
            if re.fullmatch(r"(all )?[\d ]+", line):
                prompt = next((each for each in self.fight.status().prompts if each.dice), None)
                assert prompt, f"no roll is open for {line!r}: {self._asked()}"
                faces = f"{line[4:]} " * len(prompt.dice) if line.startswith("all") else line
                line = f"{prompt.fighter}: roll {faces}"
            self.fight.do(line)
        return self

    def _pass_turns(self, id):
        for count in range(20):
            prompt = self.fight.status().prompts[0]
            if prompt.purpose != "turn" or (prompt.fighter == id and (count or id != "ana")):
                return
            self.fight.do(f"{prompt.fighter}: end")

    def fighter(self, id):
        return next(each for each in self.fight.status().fighters if each.id == id.replace("_", "-"))

    def has(self, **fighters):
        """A number is HP. Words, between commas, are a status or conditions; `-prone` must not hold.

        `temp 5`, `max 105` and `ac 14` are those figures, and `ki=2` is what is left of a supply.
        """
        for id, wanted in fighters.items():
            them = self.fighter(id)
            facts = {str(them.hp), them.status, f"temp {them.temp_hp}", f"max {them.max_hp}"}
            facts |= {f"ac {them.defence.value}", *[each.name for each in them.conditions]}
            facts |= {f"{each.label}={each.left}" for each in them.resources}
            for each in map(str.strip, str(wanted).split(",")):
                assert (each.removeprefix("-") in facts) != each.startswith("-"), f"{id}: {each} of {facts}"
        return self

    def asks(self, **fighters):
        """Just these are asked: for dice, as in `2d20` or `1d20+1d4`, or with options, as in `+shield -cast`.

        Dice may be followed by `adv` or `dis`.
        """
        asked = self._asked()
        assert asked.keys() == {id.replace("_", "-") for id in fighters}, asked
        for id, wanted in fighters.items():
            found = asked[id.replace("_", "-")]
            if isinstance(found, str):
                assert wanted in (found, found.removesuffix(" adv").removesuffix(" dis")), asked
                continue
            assert wanted[0] in "+-", asked
            for sign, name in re.findall(r"([+-])([^+-]+)", wanted):
                assert (name.strip() in found) == (sign == "+"), f"{sign}{name} of {found}"
        return self

    def _asked(self):
        return {
            each.fighter: _dice(each) if each.dice else [option.name for option in each.options]
            for each in sorted(self.fight.status().prompts, key=lambda each: bool(each.dice))
        }


def _dice(prompt):
    dice = "+".join(f"{prompt.dice.count(sides)}d{sides}" for sides in dict.fromkeys(prompt.dice))
    edge = re.search(r"higher|lower|k[hl]1", prompt.question)
    return dice + (" adv" if edge[0] in ("higher", "kh1") else " dis") if edge else dice
