"""The HTTP API and the web table, as an ASGI app that runs alone or mounted in another."""

from roundlog.server.application import app
from roundlog.server.limits import Limits

__all__ = ["Limits", "app"]
