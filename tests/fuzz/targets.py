"""The parsers that we wrote, as functions of bytes. Only a refusal may come out of any of them."""

import io
import re
import zipfile
from collections import Counter
from functools import cache
from pathlib import Path
from random import Random

import msgspec
import openpyxl

import roundlog
from roundlog import audit, campaign, importers, language, rules
from roundlog.audit.lines import End, EntryLine, FightLine, Header
from roundlog.core.dice import notation
from roundlog.core.rulesets import srd5
from roundlog.events.entry import FORMAT, GENESIS, chain_hash, digest_of
from roundlog.library.log import store_of
from roundlog.loading.files import parse_table
from roundlog.testing.answers import legal_answer

STAT_BLOCKS = Path(__file__).parents[1] / "importers" / "stat_blocks"
CHARACTERS = STAT_BLOCKS.with_name("characters")
FIGHTS = sorted((Path(roundlog.__file__).parent / "fights").glob("*.toml"))
PACKS = Path(srd5.__file__).with_name("packs")
TAB = "xl/worksheets/sheet1.xml"


def accepts(attempt):
    """A refusal that blames the rules is a crash by another name, and every refusal must be printable."""
    try:
        attempt()
    except roundlog.Refusal as refusal:
        if refusal.code in ("broken_rules", "store_fault"):
            raise
        assert refusal.message.encode() and refusal.hint.encode()
        return False
    return True


def dice(data):
    def attempt():
        expression = notation.parse_labelled(data.decode(errors="surrogateescape"))
        assert notation.parse(expression.text).dice == expression.dice
        for face in (max, min):
            faces = [face(1, sides) for sides in expression.dice]
            while wanted := expression.read(faces).wanted:
                faces += [face(1, sides) if len(faces) < 20 else len(faces) % sides + 1 for sides in wanted]
                if len(faces) > 40:
                    return
            assert (
                expression._term.low <= expression.total(expression.checked(faces)) <= expression._term.high
            )

    return accepts(attempt)


@cache
def fights():
    log = roundlog.open(":memory:")
    started = [log.start(file, seed=1) for file in FIGHTS]
    for fight in started:
        if fight.status().rules != "tracker":
            fight.play_out(rounds=1)
    return started


def line(data):
    """The first byte picks a fight. A preview takes the line all the way through the referee."""
    fight = fights()[sum(data[:1]) % len(FIGHTS)]
    text = data[1:].decode(errors="surrogateescape")
    return accepts(lambda: fight.preview(text, seat=roundlog.Seat("gm", "gm")))


def fight_file(data):
    def attempt():
        written = parse_table(data, "fight")
        with roundlog.open(":memory:") as log:
            log.start(written, seed=1).status()

    return accepts(attempt)


def sheets(data):
    """The first byte picks a rule system. Whatever is read can be written as a table."""
    system = FIGHTS[sum(data[:1]) % len(FIGHTS)].stem

    def attempt():
        read = importers.read_sheets(data[1:], rules=system)
        importers.write_table([each.sheet for each in read], rules=system)

    return accepts(attempt)


def stat_blocks(data):
    return accepts(lambda: importers.read_sheets(data, rules="srd5"))


def characters(data):
    """Whoever is read can be put on a roster, which works their whole sheet out."""

    def attempt():
        with roundlog.open(":memory:") as log:
            campaign.Party(log).add(data, rules="srd5")

    return accepts(attempt)


def pack_entry(data):
    """A GM's own spell or feature, which both sides have and use at every chance."""

    def attempt():
        entry = parse_table(data, "fight")
        kind = "spells" if "level" in entry else "features"
        hero = {"class": "fighter", "level": 9, "hp": 40, "ac": 12, "weapons": ["mace"], kind: ["own"]}
        hero |= {"slots": [2] * 9, "spell_dc": 14, "spell_attack": 6, "hero": True}
        fighters = [hero | {"name": name, "side": name[0]} for name in ("Ana", "Abe", "Bo")]
        luck, chosen = Random(1), Counter()
        with roundlog.open(":memory:") as log:
            fight = log.start({"rules": "srd5", kind: {"own": entry}, "fighters": fighters}, seed=1)
            for _ in range(6):
                if (status := fight.status()).prompts:
                    prompt = status.prompts[0]
                    own = [each for each in prompt.options if "own" in each.name.split()]
                    prompt = msgspec.structs.replace(prompt, options=own or prompt.options)
                    answer = legal_answer(prompt, status.lists, luck, chosen)
                    accepts(lambda answer=answer: fight.do(answer))
            accepts(lambda: fight.play_out(rounds=2))
            assert fight.story().blows and fight.stat_blocks()

    return accepts(attempt)


def pack_entries():
    files = sorted(PACKS.glob("2014/[sft]*.toml"))
    texts = [file.read_bytes() for file in files if file.stem != "spells-by-name"]
    return [body for text in texts for body in re.split(rb"(?m)^\[.*\]\r?$", text)[1:] if body.strip()]


def tables():
    for number, file in enumerate(FIGHTS):
        written = importers.write_table(parse_table(file.read_bytes())["fighters"], rules=file.stem)
        yield from (bytes([number]) + text.encode() for text in (written, rules.starter_table(file.stem)))


@cache
def workbook_parts():
    book = openpyxl.Workbook()
    for row in (["name", "hp", "weapon", "damage"], ["Ana", 5, "axe", "1d8"]):
        book.active.append(row)
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as packed:
        return {name: packed.read(name) for name in packed.namelist() if "theme" not in name}


def workbook(data):
    """The XML of a tab, so that mutations get past the zip file's checksums."""
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as packed:
        for name, part in (workbook_parts() | {TAB: data}).items():
            packed.writestr(name, part)
    return sheets(b"\0" + saved.getvalue())


def chained(bodies):
    """An export whose hashes are right whatever its entries hold, so that mutations get past the chain."""
    lines, hash = [Header(FORMAT), FightLine("fight", "0" * 32, "main")], GENESIS
    for seq, body in enumerate(bodies, 1):
        hash = chain_hash("0" * 32, seq, hash, digest_of(body.encode()))
        lines.append(EntryLine("fight", seq, hash, body))
    return msgspec.json.Encoder().encode_lines([*lines, End(1, len(bodies), ())])


def export(data):
    """An export as it is, or the bodies of one fight's entries."""
    if data.startswith(b'{"seq"'):
        data = chained(data.decode(errors="replace").split("\n"))

    def attempt():
        with roundlog.open(":memory:") as log:
            audit.import_(log, io.BytesIO(data))
            for fight in log.fights():
                list(fight.entries())
            audit.verify(log)

    return accepts(attempt)


def lines():
    said = ["undo", "undo to 2", 'dispute r1 "why"', 'cut "words"', "gm: correct r1 2", "gm: reroll r2"]
    words = [
        "heal {} 3",
        "hurt {} 30",
        "copy {} count=2",
        "side {} other",
        "roll {} 2d6+1 secret",
        "order {}",
    ]
    words += ["condition {} prone rounds=2", "modifier {} any +2 steps=1 during=x", "level {} hit-dice"]
    words += ["edit {} hp=3 weapons.1.name=x", """edit {} weapons="[{{name='a'}}]" """, "dice {} table"]
    for number, fight in enumerate(fights()):
        status = fight.status()
        name, foe = status.prompts[0].fighter, status.fighters[-1].name
        own = [f"{name}: {option.name} {foe}" for option in status.prompts[0].options]
        every = [*said, *own, *(f"gm: {word.format(name)}" for word in words)]
        every += [word.usage for word in language.words()]
        yield from (bytes([number]) + text.encode() for text in every)


DUEL = {
    "rules": "srd5",
    "fighters": [
        {
            "name": name,
            "side": name,
            "hp": 30,
            "ac": 9,
            "actions": [{"name": "axe", "to_hit": 4, "damage": "1d8"}],
        }
        for name in ("Ana", "Orc")
    ],
}
PUT_RIGHT = [
    "gm: order Ana",
    "Ana: attack Orc",
    "gm: condition Orc poison hurt=1d4",
    "gm: bonus r3 +2",
    "gm: insert r3 hurt Orc 1d6",
    "gm: erase 4",
]


def exports():
    with roundlog.open(":memory:") as log:
        fight = log.start(FIGHTS[0], seed=1)
        for text in ("gm: note x", "gm: reroll r1", "undo", "gm: close"):
            fight.do(text)
        yield b"".join(audit.export(log))
        yield b"\n".join(row.body for row in store_of(log).rows(fight.id))
        fight = log.start(DUEL, seed=1)
        for text in PUT_RIGHT:
            fight.do(text)
        yield b"\n".join(row.body for row in store_of(log).rows(fight.id))


TYPED = [b"3d6!>4ro<2mi2k2", b"d20+5 adv [to hit]", b"12 (2d6 + 5) fire"]
# Each target, and what makes the sound inputs that fuzzing starts from.
TARGETS = {
    "dice": (dice, lambda: [b"2d6+1", b"(4d6kh3-d%)*2/3", b"-1d8dl1 / (1d2-1)", *TYPED]),
    "line": (line, lines),
    "fight_file": (fight_file, lambda: [file.read_bytes() for file in FIGHTS]),
    "sheets": (sheets, tables),
    "stat_blocks": (stat_blocks, lambda: [file.read_bytes() for file in sorted(STAT_BLOCKS.iterdir())]),
    "characters": (characters, lambda: [file.read_bytes() for file in sorted(CHARACTERS.iterdir())]),
    "pack_entry": (pack_entry, pack_entries),
    "workbook": (workbook, lambda: [workbook_parts()[TAB]]),
    "export": (export, exports),
}
