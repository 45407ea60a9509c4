"""The tables of the GM's words and of the terminal's verbs."""

from collections import defaultdict
from collections.abc import Iterator

import click

from roundlog import language
from roundlog.cli import main

from .markdown import table

_TOPICS = ("The table", "Rulings", "Health", "Effects", "Who is fighting", "Who answers", "More")
# A test plays each of these, as the page has it.
_EXAMPLES = """
    undo to round 1
    redo
    dispute r1 "it was cocked" wants=reroll
    withdraw r2
    cut "blue herring"
    gm: uphold r1
    gm: reroll r1
    gm: correct r1 17
    gm: bonus r1 +2 name=bless
    gm: amend 4 hurt Dex 5
    gm: insert 4 condition Dex prone
    gm: erase 5
    gm: accept r2
    gm: refuse r2
    gm: hurt gang 2d6 from=Mara
    gm: heal Dex 3
    gm: temp crew 5
    gm: stabilise Dex
    gm: revive Dex 4
    gm: kill Dex
    gm: condition Mara poisoned for 2 turns hurt=1d4
    gm: modifier Mara attack +1d4 during=bless
    gm: clear Mara dazed
    gm: roll crew d20+4 perception secret
    gm: edit Mara speed=7 weapons+=axe weapons.axe.damage=1d8
    gm: join reserves.toml Guard count=2 side=gang
    gm: copy Thug 1 2
    gm: reveal Thug 2
    gm: side Thug 2 crew
    gm: rename Thug 2 Big Sal
    gm: order Thug 2, Mara
    gm: flee Thug 2
    gm: surrender gang
    gm: remove Dex
    gm: next
    gm: auto gang
    gm: manual gang
    gm: always Mara block dodge
    gm: dice gang engine
    gm: allow crew
    gm: disallow crew
    gm: note "the door is trapped" secret
    gm: end a truce
    gm: close
    gm: unveil
"""


def words() -> str:
    lines = [line.strip() for line in _EXAMPLES.strip().splitlines()]
    examples = {line.removeprefix("gm: ").split()[0]: line for line in lines}
    topics = defaultdict(list)
    for word in sorted(language.words(), key=lambda word: _TOPICS.index(word.topic)):
        usage = word.usage.replace(" [reason=…]", "")
        topics[word.topic].append((f"`{usage}`", word.meaning, f"`{examples[word.verb]}`"))
    return "\n\n".join(
        f"**{topic}**\n\n{table(('Line', 'Meaning', 'Example'), rows)}" for topic, rows in topics.items()
    )


def verbs() -> str:
    return table(("`roundlog …`", "What it does"), _verbs_of(main))


def _verbs_of(group: click.Group, *lead: str) -> Iterator[tuple[str, str]]:
    context = click.Context(group)
    for name in group.list_commands(context):
        verb = group.get_command(context, name)
        if isinstance(verb, click.Group):
            yield from _verbs_of(verb, name)
        elif verb:
            _, *arguments = verb.collect_usage_pieces(context)  # the first is [OPTIONS]
            yield f"`{' '.join([*lead, name, *arguments])}`", verb.get_short_help_str(200)
