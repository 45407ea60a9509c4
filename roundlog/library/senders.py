"""Who sent a command, and how a retry is told from a new request."""

import secrets
from datetime import UTC, datetime
from typing import Any, NamedTuple

import msgspec

from roundlog.events import limits
from roundlog.events.entry import ENGINE, FORMAT, digest_of, sender_of
from roundlog.events.refusal import Refusal, quoted
from roundlog.events.stores import seats
from roundlog.events.stores.contract import Store
from roundlog.library.viewers import seat_of
from roundlog.projections.sight import GM, Seat


class Sender(NamedTuple):
    """Who sent a command, with what authority, and under which command id."""

    seat: Seat
    by: str
    via: str = ""
    id: str = ""
    request: str = ""  # a digest of what was sent with that id

    @classmethod
    def of(cls, seat: Seat | None, by: str | None, id: str | None) -> "Sender":
        seat = None if seat is None else seat_of(seat)
        for what, text in (("sender's name", by), ("command id", id)):
            if text is not None:
                _check_label(what, text)
        if seat is None or by in (None, seat.name):
            return cls(seat or GM, by or (seat or GM).name, "", id or "")
        if seat.role != "gm":
            raise Refusal("forbidden", "Only a GM's seat can act for someone else.", "Leave out `by`.")
        return cls(seat, by or "", seat.name, id or "")

    def within(self, store: Store, campaign: str) -> "Sender":
        """Every player reads `by`, so it must not be a host's own id, which may be an email address."""
        if self.by == self.seat.name:
            return self
        for row in seats.in_campaign(store, campaign):
            if row.revoked is None and row.person == self.by != row.name:
                message = f"{quoted(self.by)} is a person's id, and `by` is shown to every player."
                raise Refusal("bad_command", message, f"Give their name, {quoted(row.name)}.")
        return self

    @property
    def key(self) -> str:
        return sender_of(self.by, self.via, self.seat.person)

    def asking(self, *request: object) -> "Sender":
        if not self.id:
            return self
        return self._replace(request=digest_of(msgspec.json.encode(request, order="deterministic"))[:32])

    def stamp(self, seq: int) -> dict[str, Any]:
        """The fields that a new entry has on either kind of chain."""
        return {
            "seq": seq,
            "at": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "by": self.by,
            "nonce": secrets.token_hex(16),
            "via": self.via,
            "id": self.id,
            "request": self.request,
            "person": self.seat.person,
            "format": FORMAT,
            "engine": ENGINE,
        }

    def check_retry(self, first_request: str) -> None:
        if first_request != self.request:
            message = f"The id {quoted(self.id)} was used for another request."
            raise Refusal("id_reused", message, "Make a new id for each command.")


THE_GM = Sender(GM, GM.name)


def _check_label(what: str, text: object) -> None:
    if isinstance(text, str) and len(text) > limits.NAME_LENGTH:
        raise limits.over_limit(f"That {what}", limits.NAME_LENGTH, "characters")
    if not (isinstance(text, str) and text.strip() and text.isprintable()):
        raise Refusal("bad_command", f"{quoted(text)} cannot be a {what}.", "Use printable text.")
