"""The table of the HTTP API's routes."""

from roundlog.server.routes import OPERATIONS

from .markdown import summary, table

_WHO = {"anyone": "no token", "seat": "a seat", "gm": "GM", "host": "host"}


def routes() -> str:
    rows = [
        (f"`{each.method} {each.path.replace(':path', '')}`", _WHO[each.who], summary(each.handler))
        for each in sorted(OPERATIONS, key=lambda each: each.path)
    ]
    return table(("Route", "Needs", "What it does or gives"), rows)
