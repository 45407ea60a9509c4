"""Writing a file so that it appears whole or not at all, and takes nothing's place unasked."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from roundlog.events.refusal import Refusal
from roundlog.events.stores.addresses import refuse_address
from roundlog.events.stores.companions import PRIVATE, companions, refuse_log


@contextmanager
def whole_file(where: str | os.PathLike[str], *, force: bool) -> Iterator[Path]:
    """Gives an empty draft beside the file, which takes the file's name if the block ends well.

    Only its owner can read it, since a log, an export and a GM's replay all show what is hidden.
    """
    refuse_address(name := os.fspath(where))
    try:
        target = Path(name).expanduser().resolve()
        _check_target(name, target, force=force)
        draft = target.with_name(f".roundlog-{secrets.token_hex(8)}.part")
        draft.touch(PRIVATE, exist_ok=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise unwritable(name, error) from None
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        _publish(name, draft, target, force=force)
    except OSError as error:
        raise unwritable(name, error) from None
    finally:
        for part in (draft, *companions(draft)):
            with suppress(OSError):
                part.unlink()


def _check_target(name: str, target: Path, *, force: bool) -> None:
    refuse_log(name)
    if target.exists() and not target.is_file():
        raise Refusal("bad_target", f"{name} is not an ordinary file.", "Name a file to write.")
    if target.exists() and not force:
        raise _exists(name)
    if any(map(Path.exists, companions(target))):
        # SQLite would play the old database's journal over the new one.
        message = f"{name} is a database that is open, or was not closed."
        raise Refusal("bad_target", message, "Close whatever is using it, or name another file.")


def _publish(name: str, draft: Path, target: Path, *, force: bool) -> None:
    if force:
        draft.replace(target)
    else:
        try:
            target.hardlink_to(draft)  # unlike a rename, this fails if someone got there first
        except OSError:  # or else the file system has no links
            if target.exists():
                raise _exists(name) from None
            draft.replace(target)
    with suppress(OSError):  # not every system can flush a folder
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _exists(name: str) -> Refusal:
    return Refusal(
        "file_exists", f"{name} is there already.", "Name another file, or force it to be overwritten."
    )


def unwritable(name: str, error: Exception) -> Refusal:
    return Refusal(
        "cannot_write",
        f"{name} cannot be written: {getattr(error, 'strerror', None) or error}.",
        "Check that its folder is there and can be written, and that the disk has room.",
    )
