"""Stepping back and forth through a fight on a terminal."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from prompt_toolkit import Application
from prompt_toolkit.formatted_text import ANSI
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, Layout, Window

from roundlog import Line, LogEntry, Status
from roundlog.cli import wording
from roundlog.cli.interactive import screen
from roundlog.cli.output import packed, shown
from roundlog.events import RoundStarted, TurnStarted

_KEYS = ("←/→ entry", "t/T turn", "r/R round", "Home/End", "space plays", "q quits")


class Stepper:
    """`status_at` gives the board to show with an entry, and `pace` is the seconds for each when playing."""

    def __init__(
        self, entries: Sequence[LogEntry], status_at: Callable[[int], Status], place: int, pace: float
    ) -> None:
        self._entries = entries
        self._status_at = status_at
        self._place = place
        # An entry taller than the screen is shown in pages: the lines at which this one and any next start.
        self._read = self._unread = 0
        self._pace = pace
        self._playing: asyncio.Task[None] | None = None
        self._app: Application[None] = Application(
            Layout(Window(FormattedTextControl(self._draw), always_hide_cursor=True)),
            key_bindings=self._bindings(),
            full_screen=True,
        )

    def run(self) -> None:
        self._app.run()

    def _bindings(self) -> KeyBindings:
        turn, round_ = (TurnStarted, RoundStarted), (RoundStarted,)
        moves = {
            ("right", "enter", "n"): (1, None),
            ("left", "backspace", "b"): (-1, None),
            ("down", "t"): (1, turn),
            ("up", "T"): (-1, turn),
            ("pagedown", "r"): (1, round_),
            ("pageup", "R"): (-1, round_),
            ("end", "G"): (1, ()),
            ("home", "g"): (-1, ()),
        }
        bindings = KeyBindings()
        for keys, (step, until) in moves.items():
            for key in keys:
                bindings.add(key)(partial(self._move, step, until))
        bindings.add("space")(self._play_or_pause)
        for key in ("q", "c-c", "c-d"):
            bindings.add(key)(lambda event: event.app.exit())
        return bindings

    def _move(self, step: int, until: tuple[type, ...] | None, event: KeyPressEvent) -> None:
        """One entry; or on to the next that holds such an event, or else to the end."""
        self._pause()
        if step > 0 and until is None:
            self._forward()
            return
        self._read = self._unread = 0
        while 0 <= self._place + step < len(self._entries):
            self._place += step
            if until is None or any(isinstance(each, until) for each in self._entries[self._place].events):
                break

    def _forward(self) -> bool:
        if self._unread:
            self._read, self._unread = self._unread, 0
        elif self._place + 1 < len(self._entries):
            self._place, self._read = self._place + 1, 0
        else:
            return False
        return True

    def _play_or_pause(self, event: KeyPressEvent) -> None:
        if self._playing and not self._playing.done():
            self._pause()
        else:
            self._playing = self._app.create_background_task(self._play())

    def _pause(self) -> None:
        if self._playing:
            self._playing.cancel()

    async def _play(self) -> None:
        while self._forward():
            self._app.invalidate()
            await asyncio.sleep(self._pace)

    def _draw(self) -> ANSI:
        rows, columns = self._app.output.get_size()
        entry, width = self._entries[self._place], columns - 1
        status = self._status_at(entry.seq)
        title = screen.narration([Line("round", wording.title(status))], width)
        board = screen.draw(status, width, rows // 2, options=False)
        keys = packed([f"{self._place + 1} of {len(self._entries)}", *_KEYS], width)
        room = max(rows - len(title) - len(board) - len(keys), 2)
        return ANSI("\n".join([*title, *self._page(width, room), *board, *keys]))

    def _page(self, width: int, room: int) -> list[str]:
        """The entry's lines, under as much of what led up to them as there is room for."""
        told = screen.narration(self._entries[self._place].lines, width)[self._read :]
        if len(told) > room:
            self._unread = self._read + room - 1
            return [*told[: room - 1], shown("… → for the rest of this entry")[:width]]
        self._unread = 0
        before = self._entries[max(self._place - room, 0) : self._place] if not self._read else ()
        earlier = [line for entry in before for line in entry.lines][-room:]
        return [*[""] * room, *screen.narration(earlier, width, dim=True), *told][-room:]
