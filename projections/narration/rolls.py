"""How a roll's dice are shown, wherever they are."""

from collections.abc import Sequence

from roundlog.events import vocabulary as ev


def as_written(values: tuple[int, ...], roll: ev.Rolled) -> tuple[int, ...]:
    """Of a roll's dice or faces, those that its notation has, without any that they called for."""
    return tuple([value for place, value in enumerate(values) if place not in roll.further])


def shown(roll: ev.Rolled) -> str:
    """Its faces, or its sum. It is empty for one who may not see them."""
    if roll.is_total:
        natural = "" if roll.natural is None else f", natural {roll.natural}"
        return f"[{roll.final} as a total{natural}]"
    if roll.summed is not None:
        return f"[{roll.summed} in all]"
    return shown_faces(roll.faces, roll.dropped) if roll.faces else ""


def shown_faces(faces: Sequence[int], dropped: Sequence[int] = ()) -> str:
    """Such as `[4, 2, 2 dropped]`."""
    return f"[{', '.join(f'{face} dropped' if n in dropped else str(face) for n, face in enumerate(faces))}]"
