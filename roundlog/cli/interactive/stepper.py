"""Stepping back and forth through a fight on a terminal."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter

from prompt_toolkit import Application
from prompt_toolkit.formatted_text import ANSI
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, Layout, Window

from roundlog import Line, Status
from roundlog.cli import wording
from roundlog.cli.interactive import screen
from roundlog.cli.output import packed, shown

_KEYS = ("t/T turn", "r/R round", "Home/End", "space plays", "q quits")

Landmark = Callable[[Status], object]  # a move stops where this changes


class Stepper:
    """Each step is one `unit`, and `pace` is the seconds for each when playing."""

    def __init__(self, steps: Sequence[wording.Step], unit: str, place: int, pace: float) -> None:
        self._steps = steps
        self._unit = unit
        self._place = place
        # A step taller than the screen is shown in pages: the lines at which this one and any next start.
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
        turn, round_, end = attrgetter("round", "turn"), attrgetter("round"), attrgetter("fight")
        moves: dict[tuple[str, ...], tuple[int, Landmark | None]] = {
            ("right", "enter", "n"): (1, None),
            ("left", "backspace", "b"): (-1, None),
            ("down", "t"): (1, turn),
            ("up", "T"): (-1, turn),
            ("pagedown", "r"): (1, round_),
            ("pageup", "R"): (-1, round_),
            ("end", "G"): (1, end),
            ("home", "g"): (-1, end),
        }
        bindings = KeyBindings()
        for keys, (step, until) in moves.items():
            for key in keys:
                bindings.add(key)(partial(self._move, step, until))
        bindings.add("space")(self._play_or_pause)
        for key in ("q", "c-c", "c-d"):
            bindings.add(key)(lambda event: event.app.exit())
        return bindings

    def _move(self, step: int, until: Landmark | None, event: KeyPressEvent) -> None:
        """One step; or on to the start of a turn or a round, or else to the end."""
        self._pause()
        if step > 0 and until is None:
            self._forward()
            return
        self._read = self._unread = 0
        while 0 <= self._place + step < len(self._steps):
            self._place += step
            here, before = self._steps[self._place].status, self._steps[max(self._place - 1, 0)].status
            if until is None or until(here) != until(before):
                break

    def _forward(self) -> bool:
        if self._unread:
            self._read, self._unread = self._unread, 0
        elif self._place + 1 < len(self._steps):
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
        status, width = self._steps[self._place].status, columns - 1
        title = screen.narration([Line("round", wording.title(status))], width)
        board = screen.draw(status, width, rows // 2, options=False)
        keys = packed([f"{self._place + 1} of {len(self._steps)}", f"←/→ {self._unit}", *_KEYS], width)
        room = max(rows - len(title) - len(board) - len(keys), 2)
        return ANSI("\n".join([*title, *self._page(width, room), *board, *keys]))

    def _page(self, width: int, room: int) -> list[str]:
        """The step's lines, under as much of what led up to them as there is room for."""
        told = screen.narration(self._steps[self._place].lines, width)[self._read :]
        if len(told) > room:
            self._unread = self._read + room - 1
            return [*told[: room - 1], shown(f"… → for the rest of this {self._unit}")[:width]]
        self._unread = 0
        before = self._steps[max(self._place - room, 0) : self._place] if not self._read else ()
        earlier = [line for step in before for line in step.lines][-room:]
        return [*[""] * room, *screen.narration(earlier, width, dim=True), *told][-room:]
