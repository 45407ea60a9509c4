"""Which of a fight's entries restores have lost, since later play uses their numbers again.

They are kept in `erased`, which every backup and restore carries on. They go by the fight's id, which a new
fight may take if the whole fight was lost.
"""

from itertools import count

from roundlog.events.stores.contract import Store, erased_digest


def spans(store: Store, fight: str) -> list[range]:
    """The numbers that each restore lost."""
    found: list[range] = []
    for nth in count() if store.holds(3) else ():
        if not (rows := store.execute("SELECT uid FROM erased WHERE id = ?", (_key(fight, nth),))):
            break
        first, last = map(int, rows[0][0].split("-"))
        found.append(range(first, last + 1))
    return found


def note(replaced: Store, restored: Store, fight: str) -> None:
    """Keep what the replaced log had of a fight beyond the part that both share."""
    last = replaced.last(fight)[0]
    shared = min(last, restored.last(fight)[0])
    while shared and _hash(replaced, fight, shared) != _hash(restored, fight, shared):
        shared -= 1
    if shared < last:
        row = _key(fight, len(spans(restored, fight))), f"{shared + 1}-{last}"
        restored.execute("INSERT INTO erased (id, uid) VALUES (?, ?)", row)


def _hash(store: Store, fight: str, seq: int) -> object:
    return store.execute("SELECT hash FROM entries WHERE fight = ? AND seq = ?", (fight, seq))


def _key(fight: str, nth: int) -> str:
    return erased_digest(f"lost:{nth}:{fight}")
