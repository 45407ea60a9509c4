"""The table and the replay viewer, driven by keys in a real pseudo-terminal of 80 by 24."""

import signal
import sys
from contextlib import contextmanager

import pexpect
import pyte
import pytest

import roundlog

from support import fight_file, fighter, play, sheet

RIGHT, LEFT, END = "\x1b[C", "\x1b[D", "\x1b[F"
PASTE, PASTED = "\x1b[200~", "\x1b[201~"


class Terminal:
    def __init__(self, child):
        self.child = child
        self.screen = pyte.Screen(80, 24)
        self.screen.write_process_input = child.send  # so that it can ask where the cursor is
        self.stream = pyte.Stream(self.screen)

    def press(self, keys, *, until):
        """Send keys, wait until the screen holds some text, and give the screen."""
        self.child.send(keys)
        while until not in (text := "\n".join(self.screen.display)):
            try:
                self.stream.feed(self.child.read_nonblocking(65536, timeout=90))
            except (pexpect.TIMEOUT, pexpect.EOF):
                pytest.fail(f"{until!r} never appeared on:\n{text}")
        return text

    def exit_status(self):
        self.child.expect(pexpect.EOF, timeout=90)
        self.child.close()
        return self.child.exitstatus


@contextmanager
def terminal(*arguments):
    child = pexpect.spawn(
        sys.executable, ["-m", "roundlog", *arguments], dimensions=(24, 80), encoding="utf-8"
    )
    try:
        yield Terminal(child)
    finally:
        child.close(force=True)


def test_an_evening_survives_ctrl_c_and_a_dead_laptop(fight):
    with terminal("play") as table:
        board = table.press("", until="Mara>")
        assert "Round 1 · 0:00 · attack phase" in board
        assert "▶ Mara    crew  ██████████" in board
        table.press("pun\t", until="Mara> punch")
        table.press(" t1\r", until="before any bonus")
        table.press("15\r", until="Thug 1>")
        table.press("blo", until="Thug 1> blo")
        table.press("\x03", until="roundlog play --fight brawl")
        assert table.exit_status() == 0
    with terminal("play") as table:
        assert "block · dodge · take" in table.press("", until="Thug 1>")
        table.press(f"{PASTE}take\r3{PASTED}\r", until="███████░░░")
        table.child.kill(signal.SIGKILL)
    assert fighter(fight, "thug-1").hp == 7


def test_the_table_follows_others_but_never_under_a_half_typed_line(fight):
    with terminal("play") as table:
        table.press("", until="Mara>")
        fight.do('gm: condition Mara "[red]\x1b[2Jlost"')
        table.press("", until="20/20  [red]\\x1b[2Jlost")
        table.press("", until="Mara>")
        table.press("pass", until="Mara> pass")
        play(fight, "Mara: move 3; Thug 1: pass; Thug 2: pass")
        table.press("\r", until="[stale_prompt]")
        assert "Mara moves 3 ft" in table.press("", until="entry 5")
    assert fight.status().entry == 5


def test_twelve_fighters_and_the_last_few_blows_fit():
    heroes = [sheet(name, "crew", speed=9 - place) for place, name in enumerate(("Ana", "Bo", "Cy", "Dex"))]
    mob = sheet("Skeleton warrior", "mob", count=8, speed=1, dice="engine")
    with roundlog.open("roundlog.db") as log:
        log.start(fight_file("nemisis", *heroes, mob, script="gm: always mob take"))
    with terminal("play") as table:
        table.press("", until="Ana>")
        table.press("k s1 14 1\r", until="Bo>")
        table.press("k s2 14 2\r", until="Cy>")
        seen = table.press("k s3 14 3\r", until="Dex>")
    assert all(f"{name} kicks Skeleton warrior" in seen for name in ("Ana", "Bo", "Cy"))
    assert all(f"Skeleton … {number} " in seen for number in range(1, 9))
    assert seen.count("/10") == 12


def test_replay_steps_by_blow_turn_and_round(fight):
    play(fight, "Mara: punch Thug 1; Mara: roll 15; Thug 1: take; Mara: roll 3; Thug 1: pass; Thug 2: pass")
    play(fight, "Mara: pass; Mara: pass")
    fight.do(f'gm: note "{"on and " * 300}finis"')
    with terminal("replay") as viewer:
        viewer.press("", until="1 of 9")
        assert "10/10" in viewer.press(RIGHT, until="2 of 9")
        assert " 7/10" in viewer.press("t", until="3 of 9")
        assert "10/10" in viewer.press(LEFT, until="2 of 9")
        assert "Round 2 ·" in viewer.press("r", until="7 of 9")
        viewer.press("R", until="2 of 9")
        assert "finis" not in viewer.press(END, until="9 of 9")
        viewer.press(" ", until="finis")
        viewer.child.send("q")
        assert viewer.exit_status() == 0
