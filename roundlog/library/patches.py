"""The difference between two values, as steps that turn the JSON of one into the JSON of the other."""

from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

Path = tuple[str | int, ...]
Step = tuple[Any, ...]  # see `Update.patch`

_encode = msgspec.json.Encoder().encode
_PLAIN = frozenset({str, int, bool, type(None)})
_FEW = 4  # a list of no more words or numbers than this is sent whole


class Patcher:
    """It remembers its work, since the values that it is given in turn share most of their parts."""

    def __init__(self) -> None:
        self._done: dict[tuple[int, int, Path], tuple[list[Step], object, object]] = {}

    def patch(self, old: Any, new: Any) -> list[Step]:
        """The steps from one struct to another of its kind."""
        return self._of_fields(old, new, ())

    def _of_unequal(self, old: Any, new: Any, path: Path) -> list[Step]:
        """The steps from one value to another, or one step for the whole if that is shorter."""
        if done := self._done.get(key := (id(old), id(new), path)):
            return done[0]
        steps = [whole := (path, new)]
        if type(old) is not type(new) or not (old and new):
            return steps
        if isinstance(new, Struct):
            steps = self._of_fields(old, new, path)
        elif isinstance(new, dict):
            steps = self._of_keys(old, new, path)
        elif isinstance(new, tuple) and (len(new) > _FEW or type(new[0]) not in _PLAIN):
            steps = self._of_items(old, new, path)
        if len(steps) > 1 and len(_encode(whole)) < len(_encode(steps)):
            steps = [whole]
        self._done[key] = steps, old, new  # which keeps their ids from being used again
        return steps

    def _of_fields(self, old: Struct, new: Struct, path: Path) -> list[Step]:
        if new.__struct_config__.omit_defaults:  # JSON has only some of its fields
            return self._of_keys(msgspec.to_builtins(old), msgspec.to_builtins(new), path)
        steps: list[Step] = []
        for key, was, now in zip(new.__struct_fields__, astuple(old), astuple(new), strict=True):
            if was is not now and was != now:
                at = *path, key
                steps += [(at, now)] if type(now) in _PLAIN else self._of_unequal(was, now, at)
        return steps

    def _of_keys(self, old: dict[str, Any], new: dict[str, Any], path: Path) -> list[Step]:
        steps: list[Step] = [((*path, key),) for key in old if key not in new]
        for key, value in new.items():
            if key not in old:
                steps.append(((*path, key), value))
            elif old[key] != value:
                steps += self._of_unequal(old[key], value, (*path, key))
        return steps

    def _of_items(self, old: tuple[Any, ...], new: tuple[Any, ...], path: Path) -> list[Step]:
        steps: list[Step] = []
        for old_start, old_end, start, end in _runs(
            old, new
        ):  # all before `start` is already as it should be
            paired = min(old_end - old_start, end - start)
            for place, was in enumerate(old[old_start : old_start + paired], start):
                if was is not new[place] and was != new[place]:
                    steps += self._of_unequal(was, new[place], (*path, place))
            if old_end - old_start != end - start:
                steps.append(
                    ((*path, start + paired), old_end - old_start - paired, new[start + paired : end])
                )
        return steps


def _runs(old: tuple[Any, ...], new: tuple[Any, ...]) -> list[tuple[int, int, int, int]]:
    """Items are matched by name, so that one which comes or goes does not shift all those after it."""
    whole = [(0, len(old), 0, len(new))]
    if len(old) == len(new) and all(
        was is now or len(new) == 1 or _name_of(was) == _name_of(now)
        for was, now in zip(old, new, strict=True)
    ):
        return whole
    was, now = list(map(_name_of, old)), list(map(_name_of, new))
    if set(was).isdisjoint(now):
        return whole
    from difflib import SequenceMatcher  # here, so that importing roundlog does not wait for it

    return [opcode[1:] for opcode in SequenceMatcher(None, was, now, autojunk=False).get_opcodes()]


def _name_of(item: Any) -> object:
    if isinstance(item, Struct):
        return getattr(item, "fighter", None) or getattr(item, "name", None) or getattr(item, "label", None)
    return item if isinstance(item, str) else None
