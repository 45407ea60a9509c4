"""What could have been chosen in the past. The log keeps only the options' names, so the rules are asked."""

from msgspec.structs import replace

from roundlog.core.dice.drawing import NoDice
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.library.results import PastChoice
from roundlog.library.senders import Sender
from roundlog.library.writer import Writer
from roundlog.projections.presenter import Describer, Presenter
from roundlog.projections.sight import Seat
from roundlog.replay.rulings.later import since
from roundlog.replay.rulings.past import Past


def behind(writer: Writer, where: int | str, seat: Seat, describer: Describer) -> tuple[PastChoice, ...]:
    cmd.checked(cmd.Insert(where, ""))
    found = []
    with writer.lock:
        writer.catch_up()
        now = writer.situation(Sender(seat, seat.name), NoDice())
        if not now.sight.sees_all and cmd.roll_or_entry(where)[0] is None:
            return ()  # what an entry holds may be hidden
        past = Past(now)
        for place in past.choices(past.where(where)):
            if not isinstance(chosen := place.event, ev.Decided) or not now.sight.plays(chosen.fighter):
                continue
            then = since(place, now).rehearsed(now).combat
            status = Presenter(writer.row.id, seat, describer).status(now.record, then)
            answer = cmd.Answer(chosen.fighter, chosen.option, chosen.values)
            offers = (*status.prompts, *status.out_of_turn)
            asked = (p for p in offers if (p.fighter, p.purpose) == (chosen.fighter, chosen.purpose))
            knows_all = all(map(now.sight.knows, chosen.names))  # the GM may have declared for them
            if knows_all and (prompt := next((each for each in asked if each.options), None)):
                found.append(PastChoice(answer, replace(prompt, id=""), status.lists))
    return tuple(found)
