"""The parts of a migration that both databases run."""

from collections.abc import Iterable, Iterator

import msgspec

from roundlog.events.entry import sender_of

# Earlier formats kept no order among fights, so a campaign's own entries come first, then fight by fight.
NUMBER_OLD_ENTRIES = """
INSERT INTO changes (campaign, position, fight, seq)
SELECT campaign, row_number() OVER (PARTITION BY campaign ORDER BY age, seq), fight, seq FROM (
    SELECT campaign, 0 AS age, NULL AS fight, seq FROM campaign_entries
    UNION ALL
    SELECT campaign, number, fight, seq FROM entries JOIN fights ON fights.id = entries.fight
) AS written ORDER BY age, seq
"""

OLD_ACTS = "SELECT campaign, seq, {} FROM campaign_entries"
NOTE_SENDER = "UPDATE campaign_entries SET sender = {0}, command_id = {0} WHERE campaign = {0} AND seq = {0}"


class _Sent(msgspec.Struct):
    by: str
    via: str = ""
    id: str = ""


def senders_of(acts: Iterable[tuple[str, int, bytes | str]]) -> Iterator[tuple[str, str, str, int]]:
    """The values for `NOTE_SENDER`, since format 2 kept the id of a campaign's change only in its body."""
    for campaign, seq, body in acts:
        try:
            sent = msgspec.json.decode(body, type=_Sent)
        except (msgspec.DecodeError, UnicodeError, RecursionError, TypeError):
            continue  # damage is for `verify` to report
        if sent.id:
            yield sender_of(sent.by, sent.via), sent.id, campaign, seq
