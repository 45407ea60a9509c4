"""The table on a terminal: narration scrolls as usual, and the board stays under it, above the cursor."""

import asyncio
from collections.abc import Iterator
from functools import lru_cache

from prompt_toolkit import PromptSession
from prompt_toolkit.buffer import CompletionState
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import ANSI, StyleAndTextTuples, to_formatted_text
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.shortcuts import CompleteStyle

from roundlog import Refusal, Status
from roundlog.cli import asking, board, menus, wording
from roundlog.cli.interactive import screen
from roundlog.cli.interactive.completion import completions
from roundlog.cli.interactive.manual import reminder
from roundlog.cli.interactive.session import Session
from roundlog.cli.output import clip, clip_name, plain, shown
from roundlog.language import is_blank

_LOOK_EVERY = 0.4  # seconds between looks for what others wrote
_MENU_LINES, _NARRATION_LINES = 3, 5


class Keyboard(Completer):
    def __init__(self, session: Session) -> None:
        self._session = session
        self._board = lru_cache(maxsize=1)(self._draw)  # the prompt is asked for again at every key
        bindings = KeyBindings()
        bindings.add("tab")(self._complete)
        self._input: PromptSession[str] = PromptSession(
            self._message,
            completer=self,
            complete_style=CompleteStyle.MULTI_COLUMN,
            reserve_space_for_menu=_MENU_LINES,
            erase_when_done=True,
            key_bindings=bindings,
        )

    def play(self) -> None:
        session = self._session
        while not session.over:
            try:
                typed = self._input.prompt(pre_run=self._start_watching)
            except (KeyboardInterrupt, EOFError):
                break
            for line in typed.splitlines():  # several, if they were pasted
                if session.over or not (is_blank(line) or session.obey(line)):
                    break
            session.catch_up()
        board.print_board(session.status, for_gm=session.is_gms)

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        if document.text or complete_event.completion_requested:
            text, session = document.text_before_cursor, self._session
            for word, replaced in completions(text, session.status, session.words):
                yield Completion(word, -replaced, display=plain(word))

    def _complete(self, event: KeyPressEvent) -> None:
        """The usual Tab is lost if it arrives together with the letters before it, as on a slow line."""
        buffer = event.current_buffer
        if buffer.complete_state is None:
            found = list(self.get_completions(buffer.document, CompleteEvent(completion_requested=True)))
            buffer.complete_state = CompletionState(buffer.document, found) if found else None
        buffer.complete_next()

    def _start_watching(self) -> None:
        self._input.app.create_background_task(self._watch())

    async def _watch(self) -> None:
        """The screen never changes under a half-typed line, which would then answer the wrong prompt."""
        app = self._input.app
        while True:
            await asyncio.sleep(_LOOK_EVERY)
            if not self._input.default_buffer.text and not app.is_done and self._is_behind():
                app.exit(result="")
                return

    def _is_behind(self) -> bool:
        try:
            return self._session.is_behind()
        except Refusal:  # the log is busy or out of reach, which the next command will say
            return False

    def _message(self) -> StyleAndTextTuples:
        status, size = self._session.status, self._input.output.get_size()
        typed = self._input.default_buffer.text
        hint = menus.being_typed(typed, status) or reminder(typed) or _hint(status)
        asked = wording.names_in(status)[status.prompts[0].fighter] if status.prompts else ""
        return [
            *self._board(status.entry, size.columns, size.rows),
            ("dim", clip(shown(hint), size.columns - 1) + "\n"),
            ("bold", f"{clip_name(shown(asked), 20)}> "),
        ]

    def _draw(self, entry: int, columns: int, rows: int) -> StyleAndTextTuples:
        room = rows - _MENU_LINES - _NARRATION_LINES - 1
        drawn = screen.draw(self._session.status, columns - 1, room, for_gm=self._session.is_gms)
        return to_formatted_text(ANSI("\n".join([*drawn, ""])))


def _hint(status: Status) -> str:
    if status.phase == "ended":
        return "undo reopens it · gm: close reveals the dice secret · quit"
    if status.prompts and status.prompts[0].dice:
        fighter = next(each for each in status.fighters if each.id == status.prompts[0].fighter)
        if fighter.auto:
            return f"Type the faces · `dice {fighter.side} engine` lets them roll for themselves"
        several = sum(prompt.kind == "roll" for prompt in status.prompts) > 1
        faces = "the faces, for one or all in a row" if several else "the faces, before any bonus"
        if asking.wants_a_total(status.prompts[0], status):
            faces = "the total, such as 23 or 25 nat 20" if status.prompts[0].has_natural else "the total"
        return f"Type {faces} · auto · undo · help · quit"
    offers = status.prompts[0].options if status.prompts else ()
    if habit := next((offer.name for offer in offers if any(item.habit for item in offer.items)), ""):
        habit = habit.removeprefix("add ")
        return f"always {habit} · never {habit} · undo · help"
    return "Tab completes · auto · undo · dispute · help · quit" if status.prompts else "help · quit"
