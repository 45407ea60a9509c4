"""Faces typed with a choice, as in `attack Goblin 14 6`, which wait for their rolls to be asked for."""

from collections.abc import Iterable
from dataclasses import dataclass

from roundlog import LogEntry, Outcome, Prompt, Status
from roundlog.cli.asking import wants_a_total
from roundlog.cli.wording import names_in
from roundlog.commands import Answer, Roll


@dataclass
class _Kept:
    faces: tuple[int, ...]
    blow: str
    natural: int | None = None  # what the d20 of the first showed
    purposes: tuple[str, ...] = ()  # what they may be for next. At first, any roll of the deed
    is_told: bool = False

    def is_for(self, prompt: Prompt) -> bool:
        return prompt.purpose in self.purposes if self.purposes else not prompt.purpose.endswith(_FORCED)


_NEXT = {"attack": ("damage",), "damage": ("damage", "attack")}  # so that damage is no later ray's attack
_FORCED = ("save", "concentration", "endurance")  # rolls that something else calls for in mid-blow


class Ahead:
    """They go to the chooser's own roll and then its damage, and never outlast that blow."""

    def __init__(self) -> None:
        self._kept: dict[str, _Kept] = {}
        self._unused: list[tuple[str, tuple[int, ...]]] = []

    def keep(self, faces: tuple[int, ...], natural: int | None, answer: Answer, outcome: Outcome) -> None:
        self.drop(answer.fighter)
        blows = sorted(outcome.blows, key=lambda blow: (blow.actor == answer.fighter, not blow.done))
        self._kept[answer.fighter] = _Kept(faces, blows[-1].id if blows else "", natural)
        if not blows:
            self.drop(answer.fighter)

    def follow(self, entries: Iterable[LogEntry]) -> None:
        for entry in entries:
            ended = {*entry.gone, *(blow.id for blow in entry.blows if blow.done)}
            rewritten = any(line.kind == "record" for line in entry.lines)
            for fighter in [id for id, kept in self._kept.items() if rewritten or kept.blow in ended]:
                self.drop(fighter)

    def next_roll(self, status: Status) -> Roll | None:
        for prompt in status.prompts:
            kept = self._kept.get(prompt.fighter)
            if kept and prompt.kind == "roll" and kept.is_for(prompt):
                natural, kept.natural = kept.natural, None
                count = 1 if natural is not None or wants_a_total(prompt, status) else len(prompt.dice)
                faces, kept.faces = kept.faces[:count], kept.faces[count:]
                kept.purposes = _NEXT.get(prompt.purpose, ())
                if not (kept.faces and kept.purposes):
                    self.drop(prompt.fighter)
                return Roll(prompt.fighter, faces, natural=natural, prompt=prompt.id)
        return None

    def drop(self, fighter: str) -> None:
        if (kept := self._kept.pop(fighter, None)) and kept.faces:
            self._unused.append((fighter, kept.faces))

    def news(self, status: Status) -> list[str]:
        """What has become of the faces that were not sent. Each thing is told once."""
        names = names_in(status)
        told = [f"Not used: {names.get(id, id)}'s {_row(faces)}" for id, faces in self._unused]
        self._unused.clear()
        for id, kept in self._kept.items():
            if not kept.is_told:
                told.append(f"Kept until it is asked for: {names[id]}'s {_row(kept.faces)}")
                kept.is_told = True
        return told


def _row(faces: Iterable[int]) -> str:
    return " ".join(map(str, faces))
