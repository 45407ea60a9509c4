"""Every size past which input is refused."""

from roundlog.events.refusal import Refusal

FILE_BYTES = 1_000_000
SHEETS_BYTES = 5_000_000  # a party or bestiary file, which may be a whole book of monsters
CREATURES = 2_000  # stat blocks in one
PASTED_LINES = 200_000  # of stat blocks as text
UNPACKED_BYTES = 20_000_000  # of a workbook, which is a zip file
CELLS = 200_000
REQUEST_BYTES = 1_000_000
EXPORT_LINE_BYTES = 250_000_000  # in format 1, a whole battle on automatic is one entry
FIGHTERS = 500
DICE = 1_000
SIDES = 10_000
EXPRESSION_LENGTH = 200
DEPTH = 20
NAME_LENGTH = 100
NOTE_LENGTH = 4_000
LINE_LENGTH = 10_000
WHOLE = 1_000_000
AUTO_ROUNDS = 200
OPEN_REQUESTS = 10  # from one sender about one roll
RULING_REACH = 5_000  # choices, rolls and words since what is ruled on, which its entry holds again
CARRIED_EVENTS = 100_000  # in one entry, past which automatic play pauses even during a ruling
AUTO_DECISIONS = 500  # in one entry of about 1 MB. It is part of the format, since `verify` replays by it


def over_limit(what: str, limit: int, unit: str = "") -> Refusal:
    most = f"{limit:,} {unit}".rstrip()
    return Refusal("over_limit", f"{what} is past the limit of {most}.", f"Keep it within {most}.")
