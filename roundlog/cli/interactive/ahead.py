"""Faces typed with a choice, as in `attack Goblin 14 6`, which wait for their rolls to be asked for."""

from collections.abc import Iterable
from dataclasses import dataclass

from roundlog import LogEntry, Outcome, Prompt, Status
from roundlog.cli.wording import names_in
from roundlog.commands import Answer, Roll


@dataclass
class _Kept:
    faces: tuple[int, ...]
    blow: str
    purposes: tuple[str, ...]  # what they may be for next
    is_told: bool = False


class Ahead:
    """They go to the chooser's own roll and then its damage, and never outlast that blow."""

    def __init__(self) -> None:
        self._kept: dict[str, _Kept] = {}
        self._unused: list[tuple[str, tuple[int, ...]]] = []

    def keep(self, faces: tuple[int, ...], answer: Answer, asked: Prompt, outcome: Outcome) -> None:
        self.drop(answer.fighter)
        blows = sorted(outcome.blows, key=lambda blow: (blow.actor == answer.fighter, not blow.done))
        purposes = ("attack", answer.option, asked.purpose)
        self._kept[answer.fighter] = _Kept(faces, blows[-1].id if blows else "", purposes)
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
            if kept and prompt.kind == "roll" and prompt.purpose in kept.purposes:
                faces, kept.faces = kept.faces[: len(prompt.dice)], kept.faces[len(prompt.dice) :]
                kept.purposes = ("damage",) if prompt.purpose in ("attack", "damage") else ()
                if not (kept.faces and kept.purposes):
                    self.drop(prompt.fighter)
                return Roll(prompt.fighter, faces, prompt=prompt.id)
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
