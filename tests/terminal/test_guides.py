"""The guide to the terminal is run, and the command reference is held to the program."""

import re
import shlex
from pathlib import Path

import click
import pytest

from roundlog import language
from roundlog.cli import main
from roundlog.cli.interactive import screen

from support import ROOT, cli, fight_file, play, sheet

GUIDE, REFERENCE = (
    (ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("terminal.md", "commands.md")
)
WORDS = {word.verb: word for word in language.words()}


def verbs_of(group, lead=()):
    for name in group.list_commands(click.Context(group)):
        verb = group.get_command(click.Context(group), name)
        yield from (
            verbs_of(verb, (name,)) if isinstance(verb, click.Group) else [(" ".join([*lead, name]), verb)]
        )


def test_the_guide_plays_as_written():
    for name, text in re.findall(r"```toml file=(\S+)\n(.*?)```", GUIDE, re.DOTALL):
        Path(name).write_text(text, encoding="utf-8")
    sessions = "".join(re.findall(r"```console\n(.*?)```", GUIDE, re.DOTALL)).split("$ roundlog ")[1:]
    assert len(sessions) > 10
    for session in sessions:
        command, *lines = session.splitlines()
        told = cli(
            *shlex.split(command), input="".join(f"{line[2:]}\n" for line in lines if line[:2] == "> ")
        )
        for line in lines:
            assert line in told, told
            told = told.partition(line)[2]


def test_the_guides_board_is_the_real_one(log):
    Path("alley.toml").write_text(re.search(r"```toml.*?\n(.*?)```", GUIDE, re.DOTALL)[1], encoding="utf-8")
    fight = log.start("alley.toml")
    play(fight, "Thug 1: roll 4; Thug 2: roll 11")
    assert "\n".join(click.unstyle(line).rstrip() for line in screen.draw(fight.status(), 79, 14)) in GUIDE


def test_every_verb_and_flag_has_help():
    overview = cli("--help")
    for name, verb in verbs_of(main):
        assert f"\n  {name.split()[0]} " in overview
        assert verb.help, name
        assert not [
            option.name for option in verb.params if isinstance(option, click.Option) and not option.help
        ]


@pytest.mark.parametrize("word", WORDS)
def test_every_word_is_in_the_reference_with_an_example_that_works(log, word):
    usage = WORDS[word].usage.replace(" [reason=…]", "")
    [example] = re.findall(rf"^\| `{re.escape(usage)}` \| .+ \| `(.+)` \|$", REFERENCE, re.MULTILINE)
    guard = 'name = "Guard"\nside = "watch"\nhp = 9\nspeed = 1\ndexterity = 1\nendurance = 1\ndefense = 9'
    Path("reserves.toml").write_text(f"[[fighters]]\n{guard}")
    crew = sheet("Mara", "crew", speed=6), sheet("Dex", "crew", speed=1)
    fight = log.start(fight_file("nemisis", *crew, sheet("Thug", "gang", count=2, secret=True)))
    play(
        fight, "Thug 1: roll 4; Thug 2: roll 11; gm: hurt Dex 10; gm: condition Mara dazed; Mara: pass; undo"
    )
    fight.do('dispute r2 wants="bonus +1"')
    assert fight.do(example).status.entry == 9
