"""Getting a face for each die of a roll, and for each further die that those faces call for."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from roundlog.core.dice import notation
from roundlog.core.dice.drawing import Dice
from roundlog.core.referee.totals import Total
from roundlog.events import vocabulary as ev


class Thrown(Struct):
    """How the dice fell, and on whose word. The fields are those of `ev.Rolled`."""

    faces: tuple[int, ...]
    source: ev.Source
    draw: int | None = None
    kept: tuple[int, ...] = ()
    typed: tuple[int, ...] = ()
    summed: int | None = None
    wanted: tuple[int, ...] = ()  # the dice that nobody has thrown yet
    hidden: bool = False
    total: Total | None = None

    @classmethod
    def of(cls, old: ev.Rolled) -> "Thrown":
        total = None if old.final is None else Total(old.final, old.natural)
        return cls(old.faces, old.source, old.draw, old.kept, old.typed, old.summed, (), old.hidden, total)


def get_faces(
    expression: notation.Expression, old: ev.Rolled | None, typed: Sequence[int], dice: Dice
) -> Thrown:
    """Each face is a spare one of `old`, or else the next that was typed, or else the engine's."""
    if old is None and not typed and expression.dice and not expression.may_want_more:  # as most rolls are
        drawn = dice.draw(expression.dice)
        return Thrown(drawn[0], "engine", drawn[1]) if drawn else Thrown((), "table", wanted=expression.dice)
    faces: list[int] = []
    kept: list[int] = []
    by_hand: list[int] = []
    wanted, draw = expression.dice, None
    spare, spare_further = _spare(old, further=False), _spare(old, further=True)
    while wanted:
        empty = []
        for sides in wanted:
            if spare and (fitting := next((die for die in spare if die[0] == sides), None)):
                spare.remove(fitting)
                kept.append(len(faces))
                faces.append(fitting[1])
            elif len(by_hand) < len(typed):
                by_hand.append(len(faces))
                faces += notation.as_shown([sides], [typed[len(by_hand) - 1]])
            else:
                empty.append((len(faces), sides))
                faces.append(0)
        if empty:
            if (drawn := dice.draw(rest := tuple([sides for _, sides in empty]))) is None:
                return Thrown((), "table", wanted=rest)
            draw = drawn[1] if draw is None else draw
            for (place, _), face in zip(empty, drawn[0], strict=True):
                faces[place] = face
        wanted, spare = expression.read(faces).wanted if expression.may_want_more else (), spare_further
    if len(by_hand) < len(typed):
        thrown = expression.read(faces).dice
        notation.check_faces([thrown[place] for place in by_hand], typed)
    if draw is not None:
        return Thrown(tuple(faces), "engine", draw, tuple(sorted(kept + by_hand)), tuple(by_hand))
    return Thrown(tuple(faces), old.source if old and not by_hand else "table", kept=tuple(kept))


def fits(old: ev.Rolled, expression: notation.Expression) -> bool:
    """Whether a finished roll could have been of this expression."""
    if old.is_total:
        return True
    if old.summed is not None:
        return expression.takes_a_sum
    reading = expression.read(old.faces) if old.further or expression.may_want_more else None
    return reading is None or (not reading.wanted and reading.dice == old.dice)


def stand_in(old: ev.Rolled, dice: Sequence[int]) -> ev.Rolled:
    """For a roll that is now of these dice: the faces that it keeps, and then the dice that it lacks."""
    lacking, kept = list(dice), list[int]()
    for place, sides in enumerate(old.dice[: len(old.faces)]):
        if place in old.further:
            kept.append(place)
        elif sides in lacking:
            kept.append(place)
            lacking.remove(sides)
    return replace(
        old,
        roll=0,
        replaces=old.roll or old.replaces,
        dice=(*(old.dice[place] for place in kept), *lacking),
        faces=tuple([old.faces[place] for place in kept]),
        draw=None,
        hidden=False,
        final=None if old.is_total else old.final,
        kept=tuple(range(len(kept))),
        typed=(),
        further=tuple([now for now, place in enumerate(kept) if place in old.further]),
        dropped=(),
    )


def _spare(old: ev.Rolled | None, *, further: bool) -> list[tuple[int, int]]:
    if old is None:
        return []
    dice = enumerate(zip(old.dice, old.faces, strict=False))
    return [die for place, die in dice if (place in old.further) == further]
