"""The peer: `eventsourcing` on SQLite at its best, hosting our referee, dice, fold and telling.

It has a msgspec mapper writing MessagePack, a plain aggregate in place of its own base class, and its
cache on with no copying and no fast-forward. It hashes nothing, and never looks for other writers.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
from eventsourcing.application import Application
from eventsourcing.persistence import JSONTranscoder, Mapper, StoredEvent

from roundlog.core.dice.drawing import SecretDice, seeded_secret
from roundlog.core.referee import Play, Referee
from roundlog.events.entry import FORMAT, Entry, Row
from roundlog.events.stores.sqlite import MEMORY, SqliteStore
from roundlog.events.vocabulary import AnyEvent
from roundlog.library.describing import LiveDescriber
from roundlog.library.entries import Narrator
from roundlog.library.results import Outcome
from roundlog.loading import systems
from roundlog.loading.fight_files import load_lineup
from roundlog.projections.combat import EVOLVE, Combat
from roundlog.projections.presenter import Presenter
from roundlog.projections.record import Record
from roundlog.projections.sight import GM, Sight
from roundlog.replay.snapshots import Moment
from roundlog.replay.timeline import Frame, Timeline

from benchmarks.fights import SEED

ID = "fight"
_encode = msgspec.msgpack.Encoder().encode
_decode_event = msgspec.msgpack.Decoder(AnyEvent).decode
_decode_combat = msgspec.msgpack.Decoder(Combat).decode


class Envelope(msgspec.Struct, frozen=True, gc=False):
    originator_id: str
    originator_version: int
    body: Any


class PeerFight:
    class Snapshot:
        @staticmethod
        def take(fight: "PeerFight") -> Envelope:
            return Envelope(ID, fight.version, fight.combat)

    def __init__(self) -> None:
        self.id, self.version, self.combat = ID, 0, Combat()
        self.unsaved: list[Envelope] = []

    def add(self, events: Iterable[AnyEvent]) -> None:
        self.unsaved += [
            Envelope(ID, version, event) for version, event in enumerate(events, self.version + 1)
        ]
        self.version = self.unsaved[-1].originator_version

    def collect_events(self) -> list[Envelope]:
        collected, self.unsaved = self.unsaved, []
        return collected


def project(fight: PeerFight | None, envelopes: Iterable[Envelope]) -> PeerFight:
    fight = fight or PeerFight()
    combat, envelope = fight.combat, None
    for envelope in envelopes:
        if type(body := envelope.body) is Combat:
            combat = fight.combat = body
        else:
            EVOLVE[type(body)](combat, body)
    fight.version = envelope.originator_version if envelope else fight.version
    return fight


class MsgspecMapper(Mapper):
    def to_stored_event(self, envelope: Any) -> StoredEvent:
        topic = "s" if type(envelope.body) is Combat else "e"
        return StoredEvent(envelope.originator_id, envelope.originator_version, topic, _encode(envelope.body))

    def to_domain_event(self, stored: StoredEvent) -> Any:
        decode = _decode_event if stored.topic == "e" else _decode_combat
        return Envelope(stored.originator_id, stored.originator_version, decode(stored.state))


class Peer(Application):
    def __init__(self, path: Path, *, snapshots: bool = False) -> None:
        super().__init__(
            env={
                "PERSISTENCE_MODULE": "eventsourcing.sqlite",
                "SQLITE_DBNAME": str(path),
                "ORIGINATOR_ID_TYPE": "text",
                "IS_SNAPSHOTTING_ENABLED": "y" if snapshots else "n",
                "AGGREGATE_CACHE_MAXSIZE": "0",
                "AGGREGATE_CACHE_FASTFORWARD": "n",
                "DEEPCOPY_FROM_AGGREGATE_CACHE": "n",
            }
        )

    def construct_mapper(self) -> Mapper:
        return MsgspecMapper(JSONTranscoder())

    def durability(self) -> tuple[str, int]:
        with self.factory.datastore.get_connection(commit=True) as connection:
            cursor = connection.cursor()
            cursor.execute("SELECT journal_mode, synchronous FROM pragma_journal_mode, pragma_synchronous")
            return tuple(cursor.fetchone())

    def combat_at(self, version: int | None = None) -> Combat:
        return self.repository.get(ID, version=version, projector_func=project).combat


class PeerTable:
    """A fight played on the peer, with the status, narration and blows that a caller of ours gets."""

    def __init__(self, peer: Peer, written: dict[str, Any]) -> None:
        opened, fighters, *_ = load_lineup(written, None)
        secret = seeded_secret(SEED)
        self.peer, self.record = peer, Record()
        self.dice = SecretDice(lambda: secret, "", 0)
        self.referee = referee = Referee(systems.load(opened.rules), opened)
        self.presenter = Presenter(ID, GM, LiveDescriber(lambda: referee))
        self.narrator = Narrator(Timeline(SqliteStore(MEMORY), ID))  # it follows play, so it never reads this
        self.save(PeerFight(), referee.open([opened, *fighters], self.dice))

    def do(self, command: Any) -> Outcome:
        fight = self.peer.repository.get(ID, projector_func=project)
        prompt = next(prompt for prompt in fight.combat.prompts.values() if prompt.fighter == command.fighter)
        sight = Sight(GM, fight.combat)
        return self.save(fight, self.referee.answer(command, prompt, sight, self.dice, self.record.rolls))

    def save(self, fight: PeerFight, play: Play) -> Outcome:
        before, fight.combat = fight.combat, play.combat
        fight.add(play.events)
        self.peer.save(fight)
        head = self.record.head
        entry = Entry(
            seq=head + 1,
            at="",
            by=GM.name,
            command=play.command,
            events=tuple(play.events),
            nonce="",
            onto=head,
            back=head,
            format=FORMAT,
        )
        after = Moment(self.record.note(entry), play.combat, "")
        frame = Frame(Row(entry.seq, b"", ""), entry, before, after)
        return self.narrator.outcome(GM, [frame], self.presenter.status(self.record, play.combat))
