"""The difference between two values, as steps that turn the JSON of one into the JSON of the other."""

from difflib import SequenceMatcher
from typing import Any

import msgspec
from msgspec import Struct

Path = tuple[str | int, ...]
Step = tuple[Any, ...]  # see `Update.patch`

_encode = msgspec.json.Encoder().encode


def patch(old: Any, new: Any, path: Path = ()) -> list[Step]:
    """The steps from one value to another, or one step for the whole if that is shorter."""
    if old is new or old == new:
        return []
    if isinstance(new, Struct) and type(old) is type(new):
        steps = _patch_keys(_as_sent(old), _as_sent(new), path)
    elif isinstance(old, dict) and isinstance(new, dict):
        steps = _patch_keys(old, new, path)
    elif isinstance(old, tuple) and isinstance(new, tuple):
        steps = _patch_items(old, new, path)
    else:
        return [(path, new)]
    is_shorter_whole = path and len(steps) > 1 and len(_encode((path, new))) < len(_encode(steps))
    return [(path, new)] if is_shorter_whole else steps


def _patch_items(old: tuple[Any, ...], new: tuple[Any, ...], path: Path) -> list[Step]:
    """Items are matched by name, so that one which comes or goes does not shift all those after it."""
    was, now = list(map(_name_of, old)), list(map(_name_of, new))
    runs = [(0, len(old), 0, len(new))]
    if was != now:
        runs = [opcode[1:] for opcode in SequenceMatcher(None, was, now, autojunk=False).get_opcodes()]
    steps: list[Step] = []
    for old_start, old_end, start, end in runs:  # all before `start` is already as it should be
        paired = min(old_end - old_start, end - start)
        for n in range(paired):
            if old[old_start + n] is not new[start + n]:
                steps += patch(old[old_start + n], new[start + n], (*path, start + n))
        if old_end - old_start != end - start:
            steps.append(((*path, start + paired), old_end - old_start - paired, new[start + paired : end]))
    return steps


def _name_of(item: Any) -> object:
    if isinstance(item, Struct):
        return getattr(item, "fighter", None) or getattr(item, "name", None) or getattr(item, "label", None)
    return item if isinstance(item, str) else None


def _patch_keys(old: dict[str, Any], new: dict[str, Any], path: Path) -> list[Step]:
    steps: list[Step] = [((*path, key),) for key in old if key not in new]
    for key, value in new.items():
        if key not in old:
            steps.append(((*path, key), value))
        elif (was := old[key]) is not value and was != value:
            steps += patch(was, value, (*path, key))
    return steps


def _as_sent(struct: Struct) -> dict[str, Any]:
    """Its fields under the keys that JSON has, which leaves some defaults out."""
    if struct.__struct_config__.omit_defaults:
        sent: dict[str, Any] = msgspec.to_builtins(struct)
        return sent
    return msgspec.structs.asdict(struct)
