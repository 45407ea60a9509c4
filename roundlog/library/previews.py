"""What a command would change, with nothing rolled and nothing written."""

from roundlog.core.dice.drawing import NoDice
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.library.results import Preview
from roundlog.library.senders import Sender
from roundlog.library.writer import Writer, entry_of
from roundlog.projections.changes import changes
from roundlog.projections.narration import narrate
from roundlog.projections.record import rolls_among
from roundlog.projections.sight import GM, Sight
from roundlog.projections.status import Presenter
from roundlog.replay.deciding import decide


def preview(writer: Writer, command: cmd.Sendable, sender: Sender) -> Preview:
    with writer.lock:
        record, combat, _ = writer.catch_up()
        now = writer.situation(sender, NoDice())
        draft = decide(command, now)
    entry = entry_of(draft, now, sender)
    was = Presenter(writer.row.id, GM).status(record, combat)
    would = Presenter(writer.row.id, GM).status(record.copy().note(entry), draft.after)
    sight = Sight(GM, draft.after)
    dropped = [event for event in entry.events if isinstance(event, ev.Dropped)]
    voided = rolls_among(lost for event in dropped for lost in event.inputs)
    voided.update(roll for event in entry.events for roll in getattr(event, "voided", ()))
    return Preview(
        status=would,
        changes=changes(was, would),
        voided=tuple(sorted(voided)),
        dropped=tuple(line.text for line in narrate(dropped, sight, draft.before, entry.by)),
        narration=tuple(line.text for line in narrate(entry.events, sight, draft.before, entry.by)),
    )
