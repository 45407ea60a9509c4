"""How a roll's dice are shown, wherever they are."""

import re
from collections.abc import Sequence


def shown_faces(faces: Sequence[int], dropped: Sequence[int] = ()) -> str:
    """Such as `[4, 2, 2 dropped]`."""
    return f"[{', '.join(f'{face} dropped' if n in dropped else str(face) for n, face in enumerate(faces))}]"


def caution(notation: str) -> str:
    """To some chat bots, a sign before the d20 means advantage or disadvantage. To us it is only a sign."""
    if not re.match(r"[-+]1?d20(?![0-9a-z!])", notation):
        return ""
    wish, word = ("advantage", "adv") if notation[0] == "+" else ("disadvantage", "dis")
    return f"(one die; for {wish}, write d20 {word})"
