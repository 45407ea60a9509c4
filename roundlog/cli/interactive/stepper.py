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
from roundlog.cli.output import packed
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
        while 0 <= self._place + step < len(self._entries):
            self._place += step
            if until is None or any(isinstance(each, until) for each in self._entries[self._place].events):
                break

    def _play_or_pause(self, event: KeyPressEvent) -> None:
        if self._playing and not self._playing.done():
            self._pause()
        else:
            self._playing = self._app.create_background_task(self._play())

    def _pause(self) -> None:
        if self._playing:
            self._playing.cancel()

    async def _play(self) -> None:
        while self._place + 1 < len(self._entries):
            self._place += 1
            self._app.invalidate()
            await asyncio.sleep(self._pace)

    def _draw(self) -> ANSI:
        rows, columns = self._app.output.get_size()
        entry, width = self._entries[self._place], columns - 1
        status = self._status_at(entry.seq)
        title = screen.narration([Line("round", wording.title(status))], width)
        board = screen.draw(status, width, rows // 2, options=False)
        keys = packed([f"{self._place + 1} of {len(self._entries)}", *_KEYS], width)
        room = max(rows - len(title) - len(board) - len(keys), 0)
        earlier = [
            line for each in self._entries[max(self._place - room, 0) : self._place] for line in each.lines
        ]
        told = screen.narration(earlier[-room:], width, dim=True) + screen.narration(
            entry.lines[-room:], width
        )
        told = [*[""] * room, *told][len(told) :]
        return ANSI("\n".join([*title, *told, *board, *keys]))
