"""Who is to be woken when a store changes, and the one thread that looks out for them."""

import logging
import threading
from collections.abc import Callable, Generator
from contextlib import closing
from typing import NamedTuple

from roundlog.events.diagnostics import report


class Touched(NamedTuple):
    """A fight that has gained entries. With no fight, the campaign's seats or its own chain have changed."""

    campaign: str | None
    fight: str | None


ANYTHING = Touched(None, None)

Callback = Callable[[Touched], object]
Lookout = Callable[[threading.Event], Generator[Touched, None, None]]  # it runs until the event is set

_PARTING_SECONDS = 2.0


class Watchers:
    """The lookout runs only while someone watches. Callbacks run on its thread, so none holds up a write."""

    def __init__(self, lookout: Lookout) -> None:
        self._lookout = lookout
        self._lock = threading.RLock()  # the collector can stop an abandoned follower in any thread
        self._by_fight: dict[str | None, dict[object, Callback]] = {}
        self._thread: threading.Thread | None = None
        self._relieved = threading.Event()
        self._closed = False

    def __bool__(self) -> bool:
        return bool(self._by_fight)

    def add(self, callback: Callback, fight: str | None) -> Callable[[], None]:
        key = object()
        with self._lock:
            first = not self._by_fight
            self._by_fight.setdefault(fight, {})[key] = callback
            if first and not self._closed:
                self._relieved = threading.Event()
                self._thread = threading.Thread(
                    target=self._keep_watch, args=(self._relieved,), name="roundlog-lookout", daemon=True
                )
                self._thread.start()
        return lambda: self._remove(key, fight)

    def close(self) -> None:
        """Wake everyone a last time, to find the store closed."""
        with self._lock:
            self._closed = True
            self._relieved.set()
        if self._thread and self._thread is not threading.current_thread():
            self._thread.join(_PARTING_SECONDS)
        self._wake(ANYTHING)

    def _remove(self, key: object, fight: str | None) -> None:
        with self._lock:
            callbacks = self._by_fight.get(fight, {})
            callbacks.pop(key, None)
            if not callbacks:
                self._by_fight.pop(fight, None)
            if not self._by_fight:
                self._relieved.set()

    def _keep_watch(self, relieved: threading.Event) -> None:
        with closing(self._lookout(relieved)) as changes:
            for touched in changes:
                if not relieved.is_set():
                    self._wake(touched)

    def _wake(self, touched: Touched) -> None:
        fight = touched.fight
        with self._lock:
            keys = list(self._by_fight) if fight is None else [None, fight]
            callbacks = [callback for key in keys for callback in list(self._by_fight.get(key, {}).values())]
        for callback in callbacks:
            try:
                callback(touched)
            except Exception as error:  # one broken watcher must not silence the rest
                report(logging.ERROR, "watcher failed", fight=fight, error=repr(error))
