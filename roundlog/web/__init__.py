"""The web table and the replay viewer: pages for a server to mount, and a fight as one file."""

from typing import TYPE_CHECKING

from roundlog.reviews import Review, review
from roundlog.web.one_file import page

if TYPE_CHECKING:
    from starlette.routing import BaseRoute

__all__ = ["Review", "page", "review", "routes"]


def routes() -> "list[BaseRoute]":
    """Starlette routes for `/` and `/static/…`. They need no token, and expect the API beside them."""
    from roundlog.web.serving import page_routes  # writing a file should not load a server

    return page_routes()
