"""What a fold needs to know of a stored `action`. Its whole form is in `core/referee/actions.py`."""


def aside(entry: int) -> str:
    """The action of whatever the GM's word in an entry calls for."""
    return f"gm:{entry}"


def is_aside(action: str) -> bool:
    return action.startswith("gm:")


def others_in(action: str) -> list[str]:
    """Whoever else it involves. With nobody, that is one empty id."""
    return action.rpartition(":")[2].split(",")
