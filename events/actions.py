"""What a fold needs to know of a stored `action`. Its whole form is in `core/referee/actions.py`."""

ANY = "*"  # in place of the option: it serves whatever is chosen
SET_ASIDE = "?"  # in place of the option: it waits for a deed to take it up
NO_DEED = "", "0"


def aside(entry: int) -> str:
    """The action of whatever the GM's word in an entry calls for."""
    return f"gm:{entry}"


def is_aside(action: str) -> bool:
    return action.startswith("gm:")


def awaits_a_choice(old: str, asked: str) -> bool:
    """Whether a held roll's choice was dropped, and the one that is `asked` for may take it up."""
    if is_aside(old) or is_aside(asked):
        return False
    (round, fighter, *_, option, _), (now, whose, *_) = old.split(":"), asked.split(":")
    if round != now:
        return False
    return (option, fighter) == (SET_ASIDE, whose) if whose else option == ANY


def others_in(action: str) -> list[str]:
    """Whoever else it involves. With nobody, that is one empty id."""
    return action.rpartition(":")[2].split(",")


def entry_of(action: str) -> int:
    """The entry whose word called for an aside."""
    return int(action.split(":")[1])


def turn_in(action: str) -> tuple[str, ...]:
    """Its round and whose turn it is in, which stay the same when a ruling renumbers the turn's deeds."""
    return tuple(action.split(":")[:2])


def deed_in(action: str) -> tuple[str, str]:
    """Whose turn it is in, and which of their turns and deeds. Before a round's first turn: `NO_DEED`."""
    fighter, counts = action.split(":")[1:3]
    return (fighter, ".".join(counts.split(".")[:2])) if fighter else NO_DEED
