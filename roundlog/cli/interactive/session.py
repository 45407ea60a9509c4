"""An evening at the table: each typed line obeyed, and whatever has happened since told."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from roundlog import Fight, LogEntry, Outcome, Refusal, Seat, Status, commands, language
from roundlog.cli import board, menus, wording
from roundlog.cli.arguments import with_sender
from roundlog.cli.history import every_entry, print_every_entry, print_story
from roundlog.cli.interactive.ahead import Ahead
from roundlog.cli.interactive.blows import with_numbers
from roundlog.cli.interactive.manual import print_help
from roundlog.cli.interactive.shorthand import expand, names_a_fighter, split_faces, split_natural, split_word
from roundlog.cli.output import print_refusal, say
from roundlog.cli.sheets import print_sheets
from roundlog.names import find_keyword, keyword, quoted

_RECAP_LINES, _LOG_ROWS = 10, 8
# Their meaning depends on what came just before, so they must follow the entry on the screen.
_POSITIONAL = (
    commands.Undo,
    commands.Redo,
    commands.Uphold,
    commands.Reroll,
    commands.Correct,
    commands.Bonus,
    commands.Amend,
    commands.Insert,
    commands.Erase,
    commands.Accept,
)


class Session:
    """`status` is what the screen shows. Lines are read against it, however the fight has moved on."""

    def __init__(
        self, fight: Fight, seat: Seat | None, by: str | None, warn: Callable[[Status], None] | None = None
    ) -> None:
        """`warn` follows a line that may change what the fight has left its characters with."""
        self._fight = fight
        self._warn = warn
        self._ahead = Ahead()
        self._reaches_back = False
        self._whole_line = range(0)  # the entries of a choice that was typed with its faces
        self._had_the_turn: str | None = None  # before the present one, until a late `end` is typed
        self._seat = seat
        self._by = by
        self.is_gms = seat is None
        self.status: Status = fight.status(viewer=seat)
        self.over = False
        self._words_at = lru_cache(maxsize=1)(lambda entry: fight.words(viewer=seat))

    @property
    def words(self) -> tuple[language.Word, ...]:
        try:
            return self._words_at(self.status.entry)
        except Refusal:  # its rule system is gone, which the next command will say
            return language.words()

    def recap(self, *, whole: bool) -> None:
        """Tell the fight so far, or just enough to pick it up by."""
        story = self._fight.story(viewer=self._seat, at=self.status.entry)
        lines = [line for blow in story.blows for line in board.lines_of(blow)]
        if not whole:
            board.print_title(self.status)
        board.print_lines(lines[0 if whole else -_RECAP_LINES :])

    def is_behind(self) -> bool:
        return self._fight.status(viewer=self._seat).entry != self.status.entry

    def catch_up(self) -> bool:
        """Send any faces typed ahead, and tell every new entry. False means that one was refused."""
        entries, refusals = self._new_entries(), []
        while roll := self._ahead.next_roll(self.status):
            try:
                outcome = self._send(roll, self._by)
                if outcome.entry == self._whole_line.stop:
                    self._whole_line = range(self._whole_line.start, outcome.status.entry + 1)
            except Refusal as refusal:
                refusals.append(refusal)
                self._ahead.drop(roll.fighter)
            entries += self._new_entries()
        board.print_entries(entries)
        for each in refusals:
            print_refusal(each)
        for text in self._ahead.news(self.status):
            say(text, indent=2, dim=True)
        if self._reaches_back and self._warn:
            self._warn(self.status)
        self._reaches_back = False
        return not refusals

    def _new_entries(self) -> list[LogEntry]:
        now = self._fight.status(viewer=self._seat)
        if now.turn != self.status.turn:
            self._had_the_turn = self.status.turn
        written = self._fight.entries(self.status.entry, viewer=self._seat)
        entries, self.status = [entry for entry in written if entry.seq <= now.entry], now
        self._ahead.follow(entries)
        return entries

    def obey(self, line: str) -> bool:
        """Echo a line, do it, and tell what has happened since. False means that it was refused."""
        say(f"> {line[:200]}", hang=4, bold=True)
        try:
            self._obey(line.strip())
        except Refusal as refusal:
            print_refusal(refusal)
            self.catch_up()
            return False
        return self.catch_up()

    def _obey(self, line: str) -> None:
        verb, rest = split_word(line)
        offered = [offer.name for prompt in self.status.prompts for offer in prompt.options]
        wants_help = verb == "?" or (verb.lower() == "help" and not names_a_fighter(rest, self.status))
        match "help" if wants_help else None if find_keyword(verb, offered) else verb.lower():
            case "help":
                self._help(rest)
            case "options":
                self._print_options(rest)
            case "quit" | "exit" | "q" if not rest:
                self.over = True
            case "status" if not rest:
                self.catch_up()
                board.print_board(self.status, for_gm=self.is_gms)
            case "sheet":
                asked = self.status.prompts[0].fighter if self.status.prompts else None
                print_sheets(self._fight.sheets(rest or asked, viewer=self._seat))
            case "log":
                self._print_log(rest)
            case "preview":
                if not rest:
                    raise Refusal("bad_line", "Preview what?", "Write it like `preview correct r4 17`.")
                preview = self._fight.preview(self._commands(rest)[0], by=self._by, seat=self._seat)
                board.print_preview(preview)
            case _:
                self._play(line)

    def _help(self, topic: str) -> None:
        is_a_word = find_keyword(topic, ["gm", *(word.verb for word in self.words)])
        offers = menus.offers_named(topic, self.status) if topic else []
        board.print_options(offers, self.status)
        if is_a_word or not offers:
            print_help(topic, self.words)

    def _print_options(self, name: str) -> None:
        asked = [offer for prompt in self.status.prompts[:1] for offer in prompt.options]
        offers = menus.offers_named(name, self.status) if name else asked
        if not offers:
            like = f" like {quoted(name)}" if name else ""
            raise Refusal("illegal_option", f"There is no option{like} now.", "`sheet` shows a whole sheet.")
        board.print_options(offers, self.status)

    def _is_a_late_end(self, line: str) -> bool:
        """Whether a bare `end` comes just as a turn has ended by itself, and so would cost someone theirs."""
        if keyword(line) != "end" or self._had_the_turn is None:
            return False
        try:
            self._fight.preview(commands.Answer(self._had_the_turn, "end"), seat=self._seat)
        except Refusal:
            return False
        return True

    def _play(self, line: str) -> None:
        line, by = with_sender(line, self._by)
        if self._is_a_late_end(line):
            name, self._had_the_turn = wording.names_in(self.status)[self._had_the_turn or ""], None
            say(f"{name}'s turn had already ended. Type `end` again to end the next one too.", indent=2)
            return
        if keyword(line) == "undo" and self._seat is None and self.status.entry in self._whole_line[1:]:
            first = next(iter(self._fight.entries(self._whole_line.start - 1)))
            line = f"undo to {first.onto}"
        line, natural = split_natural(line, self.status)
        line, faces = split_faces(line, self.status)
        for command in self._commands(line):
            outcome = self._send(command, by)
            if faces and isinstance(command, commands.Answer):
                self._ahead.keep(faces, natural, command, outcome)
                self._whole_line = range(outcome.entry, outcome.status.entry + 1)

    def _commands(self, line: str) -> Sequence[commands.Command]:
        if keyword(line) == "auto" and self.status.prompts:
            if self._seat is not None:  # the tactics know what the GM does
                raise Refusal("forbidden", "Only the GM can ask the tactics.", "Try `auto` and your name.")
            return [self._fight.suggest(self.status.prompts[0].id)]
        line = with_numbers(line, self.status, self._fight, self._seat)
        return expand(line, self.status, partial(self._fight.parse, seat=self._seat), lambda: self.words)

    def _send(self, command: commands.Command, by: str | None) -> Outcome:
        unasked = isinstance(command, commands.Answer | commands.Roll) and not command.prompt
        expect = self.status.entry if unasked or isinstance(command, _POSITIONAL) else None
        outcome = self._fight.do(command, by=by, expect=expect, seat=self._seat)
        self._reaches_back |= bool(outcome.gone) or outcome.status.phase == "ended"
        return outcome

    def _print_log(self, typed: str) -> None:
        everything = keyword(split_word(typed)[0]) == "all"
        typed = split_word(typed)[1] if everything else typed
        last = language.whole(typed) if typed else _LOG_ROWS
        if last is None or last < 1:
            raise Refusal("bad_line", "`log` takes a number of blows.", "Write `log 20`, or `log all 20`.")
        if everything:
            print_every_entry(every_entry(self._fight, self._seat, last))
        else:
            print_story(self._fight.story(viewer=self._seat), last=last)
