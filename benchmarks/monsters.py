"""How much of a 5e-database file is playable: `python -m benchmarks.monsters 5e-SRD-Monsters.json`.

What there is to play is counted from the file's own structured fields, which the importer never reads.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import permutations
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
            yield "multiattacks", name, _has_its_routines(action, sheet)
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
    """The first damage that the file lists, or if it lists none, anything that lasts or follows."""
    if not action.get("damage"):
        return not {"damage", "save_damage", "condition", "effect", "do"}.isdisjoint(made)
    first = action["damage"][0]
    choices = first["from"]["options"] if "from" in first else [first]
    played = json.dumps(made | {"text": ""})
    return any(
        f"{each['damage_dice'].replace(' ', '')} {each['damage_type']['index']}" in played for each in choices
    )


def _is_its_save(action: Data, made: Data) -> bool:
    save = f'"save": "{action["dc"]["dc_type"]["index"]}", "dc": {action["dc"]["dc_value"]}'
    return save in json.dumps(made) and _has_its_effect(action, made)


def _has_its_routines(action: Data, sheet: Data) -> bool:
    """The attacks of every routine that the file lists fit one of the sheet's."""
    options = action.get("action_options", {}).get("from", {}).get("options", ())
    attacks = {each["name"].lower() for each in sheet.get("actions", ()) if "to_hit" in each}
    ours = [sheet.get("multiattack") or ["any"] * sheet.get("attacks", 1), *sheet.get("multiattacks", ())]

    def fits(wanted: list[str], routine: list[str]) -> bool:
        slots = [set(slot.lower().split(" or ")) for slot in routine]
        slots = [attacks if slot & {"any", "melee", "ranged"} else slot for slot in slots]
        return any(all(map(set.__contains__, way, wanted)) for way in permutations(slots, len(wanted)))

    for routine in [option.get("items", [option]) for option in options] or [action["actions"]]:
        named = [(each["action_name"].partition(" (")[0].lower(), str(each["count"])) for each in routine]
        if not all(count.isdecimal() for _, count in named):
            return False
        wanted = [name for name, count in named if name in attacks for _ in range(int(count))]
        if not any(fits(wanted, each) for each in ours):
            return False
    return True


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
            ("played whole", "", not any("played in part" in warning for warning in each.warnings)),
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
