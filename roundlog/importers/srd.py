"""Downloading the System Reference Document's monsters, which happens only when someone asks for it."""

import hashlib
import os
from functools import lru_cache
from http.client import HTTPException
from urllib.request import urlopen

from roundlog.events import limits
from roundlog.events.refusal import impossible

NAME = "5e-SRD-Monsters.json"
ADDRESS = (
    "https://raw.githubusercontent.com/5e-bits/5e-database/"
    f"bfd3db4bcc31699cce703b46feb9af3f0ff08999/src/2014/en/{NAME}"
)
SHA256 = "cbf1b6d0a94f6e13afd1480d647d288c61ba0ddc3d3a7842d1501852dc954237"
_PATIENCE = 20  # seconds of silence


def monsters() -> bytes:
    """`ROUNDLOG_SRD_URL` may name a mirror, whose file must have the same hash."""
    return _download(os.environ.get("ROUNDLOG_SRD_URL") or ADDRESS, SHA256)


@lru_cache(maxsize=1)  # a server's campaigns share one download, and so does a request that is sent again
def _download(address: str, sha256: str) -> bytes:
    by_hand = f"Or download {ADDRESS} elsewhere, and add that file to the bestiary."
    try:
        with urlopen(address, timeout=_PATIENCE) as answer:
            data: bytes = answer.read(limits.SHEETS_BYTES)
    except (OSError, HTTPException, ValueError) as error:
        message = f"The SRD's monsters could not be downloaded: {getattr(error, 'reason', error)}."
        raise impossible(message, f"Check that this computer is online, and try again. {by_hand}") from None
    if hashlib.sha256(data).hexdigest() != sha256:
        message = "What was downloaded is not the SRD's file of monsters, so nothing was kept."
        raise impossible(message, f"If this network has a sign-in page, pass that and try again. {by_hand}")
    return data
