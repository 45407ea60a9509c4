"""The example bot, talked to as a table would."""

import asyncio
import runpy
import subprocess
import sys
from itertools import count

import pytest

from roundlog import aio

from support import ROOT, fight_file, sheet

EXAMPLE = ROOT / "examples" / "chat_bot.py"
BRIDGE = fight_file(
    "nemisis",
    sheet("Mara", "crew"),
    sheet("Ogre", "gang", 4731, secret=True),
    sheet("Lurker", "gang", hidden=True),
)


@pytest.fixture
def say(log):
    """Send a message, and give what each reader was told, with None for the channel."""
    example, ids = runpy.run_path(str(EXAMPLE)), count()
    bot = example["Bot"](aio.Log(log), "gwen", {"bridge": BRIDGE})

    def say(user, text, id=None, channel="table"):
        message, told = example["Message"](id or f"m{next(ids)}", channel, user, text), {}
        for post in runner.run(bot.hear(message)):
            told[post.user] = told.get(post.user, "") + post.text
        return told

    with asyncio.Runner() as runner:
        yield say


def test_a_player_is_asked_in_private_and_answers_in_public(say):
    assert "Mara joins" in say("gwen", "!start bridge")[None]
    assert say("gwen", "!seat ana Mara")["ana"] == "Mara to roll 1d20 (initiative): roll FACE"
    assert "[15]" in say("ana", "!Mara: roll 15")[None]
    assert say("ana", "nice roll!") == {}


def test_a_message_delivered_twice_is_played_and_told_once(say, log):
    say("gwen", "!start bridge", id="first")
    say("gwen", "!seat ana Mara")
    assert say("gwen", "!start bridge", id="first") == {}
    assert "10 → 7" in say("gwen", "!gm: hurt Mara 3", id="twice")[None]
    assert say("gwen", "!gm: hurt Mara 3", id="twice") == {}
    assert "Mara: 7/10 HP" in say("ana", "!status")["ana"]
    assert [fight.status().entry for fight in log.fights()] == [2]


def test_everyone_has_only_their_own_authority(say, log):
    assert "no fight here" in say("ana", "!status")["ana"]
    assert "Try bridge" in say("gwen", "!start dragons.toml")["gwen"]
    say("gwen", "!start bridge")
    say("gwen", "!seat ana Mara")
    for user, text, why in [
        ("ana", "!start bridge", "Only the GM"),
        ("ana", "!seat ana Ogre", "Only the GM"),
        ("ana", "!gm: heal Mara 1", "Only the GM"),
        ("ana", "!Ogre: roll 1", "do not play Ogre"),
        ("bob", "!Mara: roll 1", "only watches"),
    ]:
        [(reader, reply)] = say(user, text).items()
        assert reader == user and why in reply
    assert log.fight().status().entry == 1


def test_only_the_gm_ever_hears_of_the_lurker_or_the_ogres_numbers(say):
    talk = [
        ("gwen", "!start bridge"),
        ("gwen", "!seat ana Mara"),
        ("gwen", "!Lurker: roll 1"),
        ("gwen", "!Lurker: roll 2"),
        ("gwen", "!gm: hurt Ogre 1"),
        ("gwen", "!gm: heal Ogre 1"),
        ("ana", "!Lurk: roll 3"),
        *((user, "!status") for user in ("gwen", "ana", "bob")),
    ]
    replies = [say(user, text) for user, text in talk]
    for reader in ("gwen", "ana", None):
        heard = " ".join(reply.get(reader, "") for reply in replies)
        assert "Ogre" in heard
        assert ("Lurker" in heard) == ("4731" in heard) == (reader == "gwen")


def test_the_channel_hears_what_was_done_elsewhere_and_nobody_is_pinged(say, log):
    say("gwen", "!start bridge")
    log.fight().do('gm: note "@everyone to arms"')
    assert say("gwen", "!gm: note onward")[None] == "The GM notes: ＠everyone to arms\ngwen notes: onward"


def test_it_can_be_tried_at_a_terminal():
    typed = "gm !start alley\ngm !seat ana Mara\nana !status\n"
    printed = subprocess.check_output([sys.executable, EXAMPLE], input=typed, encoding="utf-8")
    assert "[to ana]\nAlley ambush" in printed
