"""How much of a 5e-database file is playable: `python -m benchmarks.monsters 5e-SRD-Monsters.json`.

What there is to play is counted from the file's own structured fields, which the importer never reads.
"""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import roundlog
from roundlog.importers import read_sheets

Data = dict[str, Any]
Finding = tuple[str, str, bool]  # what was looked for, in which action, and whether it was there

_DUELLIST = {
    "name": "Duellist",
    "side": "party",
    "hp": 400,
    "ac": 14,
    "attacks": 3,
    "actions": [{"name": "blade", "to_hit": 12, "damage": "2d8+5 force plus 1d6 fire", "magical": True}],
}


def findings(monster: Data, sheet: Data) -> Iterator[Finding]:
    own = {action["name"]: action for action in sheet.get("actions", ())}
    for action in monster.get("actions", ()):
        name = action["name"].partition(" (")[0]
        made = own.get(name, {})
        if "multiattack_type" in action:
            yield "multiattacks", name, _is_one_of_its_routines(action, sheet)
        if "attack_bonus" in action and "Attack:" in action["desc"]:
            yield (
                "attacks",
                name,
                made.get("to_hit") == action["attack_bonus"] and _has_its_effect(action, made),
            )
        if "dc" in action and "attack_bonus" not in action:
            yield "save actions", name, _is_its_save(action, made)
        for option in action.get("options", {}).get("from", {}).get("options", ()):
            if "dc" in option:
                yield (
                    "breaths to choose from",
                    option["name"],
                    _is_its_save(option, own.get(option["name"], {})),
                )


def _has_its_effect(action: Data, made: Data) -> bool:
    """The first damage that the file lists, or if it lists none, any damage or condition."""
    if not action.get("damage"):
        return not {"damage", "save_damage", "condition"}.isdisjoint(made)
    first = action["damage"][0]
    choices = first["from"]["options"] if "from" in first else [first]
    dealt = re.split(" plus ", made.get("damage") or made.get("save_damage", ""))
    return any(
        f"{each['damage_dice'].replace(' ', '')} {each['damage_type']['index']}" in dealt for each in choices
    )


def _is_its_save(action: Data, made: Data) -> bool:
    save = (action["dc"]["dc_type"]["index"], action["dc"]["dc_value"])
    return (made.get("save"), made.get("dc")) == save and _has_its_effect(action, made)


def _is_one_of_its_routines(action: Data, sheet: Data) -> bool:
    """The same attacks, as many times each, as in one of the ways that the file lists."""
    options = action.get("action_options", {}).get("from", {}).get("options", ())
    routines = [option.get("items", [option]) for option in options] or [action["actions"]]
    attacks = {each["name"].lower() for each in sheet.get("actions", ()) if "to_hit" in each}
    made = [name.lower() for name in sheet.get("multiattack", ()) if name.lower() in attacks]
    for routine in routines:
        named = [(each["action_name"].partition(" (")[0].lower(), str(each["count"])) for each in routine]
        wanted = [
            name for name, count in named if name in attacks and count.isdecimal() for _ in range(int(count))
        ]
        if wanted and (sorted(wanted) == sorted(made) or len(wanted) == sheet.get("attacks")):
            return True
    return False


def fights_to_an_end(sheet: Data) -> bool:
    with roundlog.open(":memory:") as log:
        fighters = [each | {"auto": True} for each in (_DUELLIST, sheet | {"side": "foes"})]
        fight = log.start({"rules": "srd5", "fighters": fighters}, seed=1)
        return fight.status().phase == "ended"


def main(path: Path) -> None:
    monsters, imported = json.loads(path.read_bytes()), read_sheets(path, rules="srd5")
    totals, missed = Counter[str](), defaultdict[str, list[str]](list)
    for monster, each in zip(monsters, imported, strict=True):
        for kind, name, is_there in [
            *findings(monster, each.sheet),
            ("fights ended", "", fights_to_an_end(each.sheet)),
        ]:
            totals[kind] += 1
            if not is_there:
                missed[kind].append(f"{monster['name']} {name}".strip())
    for kind, total in totals.items():
        good = total - len(missed[kind])
        print(f"{kind}: {good} of {total} ({good / total:.1%}). Not: {', '.join(missed[kind]) or 'none'}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
