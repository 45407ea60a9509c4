"""Doing a request once, where its answer is in no entry: making a seat or a campaign, for example."""

from collections.abc import Callable
from hashlib import sha256, shake_256

from roundlog.events.refusal import Refusal, quoted
from roundlog.library.log import Log, store_of


def once(log: Log, token: str, id: str, request: bytes, work: Callable[[], tuple[str, bytes]]) -> bytes:
    """Do `work` in one transaction and keep its answer, or give the answer that this id already has.

    `work` gives the id of the campaign that the answer is erased with, and the answer. That may hold a new
    token, so it is encrypted under the sender's own `token`, which the log does not keep.
    """
    store, secret = store_of(log), f"{token}\n{id}".encode(errors="replace")
    key, asked = sha256(b"id\n" + secret).hexdigest(), sha256(b"request\n" + secret + request).hexdigest()
    with store.writing(None):
        for first, sealed in store.execute("SELECT request, answer FROM receipts WHERE id = ?", (key,)):
            if first != asked:
                message = f"The id {quoted(id)} was used for another request."
                raise Refusal("id_reused", message, "Make a new id for each request.")
            return _masked(sealed, secret)
        campaign, answer = work()
        store.execute(
            "INSERT INTO receipts (id, campaign, request, answer) VALUES (?, ?, ?, ?)",
            (key, campaign, asked, _masked(answer, secret)),
        )
    return answer


def _masked(text: bytes, secret: bytes) -> bytes:
    """Its own inverse. A secret masks one answer only, since an id is used once."""
    mask = shake_256(b"answer\n" + secret).digest(len(text))
    return (int.from_bytes(text) ^ int.from_bytes(mask)).to_bytes(len(text))
