"""The refusals that every store makes in the same words."""

from roundlog.events.entry import FORMAT
from roundlog.events.refusal import Refusal


def no_log(place: str) -> Refusal:
    return Refusal(
        "no_log",
        f"There is no log at {place}.",
        "Start a fight to make one, or name another log.",
    )


def log_closed() -> Refusal:
    return Refusal("log_closed", "This log has been closed.", "Open it again with `roundlog.open`.")


def newer_format(place: str, version: int) -> Refusal:
    return Refusal(
        "newer_format",
        f"{place} is in log format {version}, and this roundlog reads up to {FORMAT}.",
        "Upgrade roundlog. The log was not touched.",
    )


def damaged_store(place: str, cause: object) -> Refusal:
    return Refusal(
        "damaged_log",
        f"{place} is damaged: {cause}.",
        "Export what is sound, or restore a backup.",
    )
