"""Running the app under uvicorn."""

import os
import socket
import sys
from contextlib import suppress

import uvicorn
from starlette.applications import Starlette

from roundlog import Refusal

_GRACE_SECONDS = 5
_FILES_WANTED = (65_536, 10_240)  # macOS refuses the first


class Server(uvicorn.Server):
    """It ends the open streams as it stops. Left alone, uvicorn would wait for them."""

    def __init__(self, app: Starlette) -> None:
        super().__init__(
            uvicorn.Config(
                app,
                log_config=None,
                access_log=False,  # it would log each path and query, whatever they held
                server_header=False,
                # httptools takes headers of any length, and drops the body of a request that offers HTTP/2.
                http="h11",
                ws="none",
                lifespan="off",
                timeout_graceful_shutdown=_GRACE_SECONDS,
            )
        )
        self._state = app.state

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        if broadcaster := getattr(self._state, "broadcaster", None):
            broadcaster.close()
        await super().shutdown(sockets)


def listen(host: str, port: int) -> socket.socket:
    """A listening socket, got before anything is written or printed. Port 0 is any free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # asyncio turns off Nagle's delay only on sockets that name their protocol.
    listening = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        if os.name == "posix":
            listening.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        if family == socket.AF_INET6:
            listening.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
        listening.bind((host, port))
        listening.listen(2048)
    except (OSError, TypeError) as error:
        listening.close()
        raise Refusal(
            "cannot_listen",
            f"The server cannot listen on {host}, port {port}: {getattr(error, 'strerror', None) or error}.",
            "Choose another with --port or --host, or stop the program that has it.",
        ) from None
    return listening


def make_room_for_streams() -> None:
    """Each holds a socket, and many systems start a process with room for only 256 or 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in _FILES_WANTED:
            with suppress(ValueError, OSError):
                allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
                resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, allowed), hard))
                return
