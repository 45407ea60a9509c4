"""Chat text: pieces that fit, and words that do nothing."""

import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roundlog import chat
from roundlog.commands import Note

from support import bundled, fight_file, play, refused, sheet

MISCHIEF = [
    "@everyone",
    "@here",
    "<@123>",
    "<@&123>",
    "<#123>",
    "<!channel>",
    "<https://example.com|a sword>",
    "[a sword](https://example.com)",
    "example.com/free",
    "www.example.com",
    "mailto:gm",
    "**bold** _slant_ ~~gone~~",
    "||spoiler||",
    "```",
    ":skull:",
    "&lt;!here&gt;",
    "\\",
    "# heading",
    "> quote",
    "- list",
    "1. list",
    "!ban",
]
LIVE = re.compile(r"[@<>#*_~`|\\]|\]\(|:[/\w]|\w\.\w|&\w+;|^\s*([-+!/]|\d+\. )", re.MULTILINE)


def units(text):
    return len(text.encode("utf-16-le")) // 2


@pytest.mark.parametrize("words", MISCHIEF)
def test_mischief_is_disarmed_but_still_reads_the_same(words):
    assert LIVE.search(words)
    assert not LIVE.search(chat.harmless(words))
    assert unicodedata.normalize("NFKC", chat.harmless(words)) == words


def test_ordinary_narration_is_left_alone():
    line = "r3 Zoë O'Hara punches Thug 2: d20 [11] + 2 karate - 1 = 12, a hit (auto). 22 → 19 👩‍🚀 & more"
    assert chat.pieces([line]) == [line]


def test_the_status_of_a_60_fighter_battle_comes_in_harmless_pieces_that_fit(log):
    names = [f"{MISCHIEF[n % len(MISCHIEF)]} {'🐉' * 20} no{n}x" for n in range(60)]
    sheets = [sheet(name, ("@here", "**them**")[n % 2]) for n, name in enumerate(names)]
    fight = log.start(fight_file("chimera", *sheets, title="@everyone"))
    assert not LIVE.search("\n".join(chat.narration(fight.entries()) + chat.recap(fight.recap())))
    working = (line.text for blow in fight.blows() for line in blow.working)
    for pieces in (chat.status(fight.status()), chat.pieces(working)):
        assert len(pieces) > 1
        assert all(0 < units(piece) <= 2000 and not LIVE.search(piece) for piece in pieces)
        assert all(name in unicodedata.normalize("NFKC", "\n".join(pieces)) for name in names)


def test_a_name_copied_from_chat_still_names_the_fighter(log):
    fight = log.start(fight_file("nemisis", sheet("Dr.No_@home*", "gang"), sheet("Mara", "crew")))
    assert fight.do(f"gm: hurt {chat.harmless('Dr.No_@home*')} 3").status.fighters[0].hp == 7


def test_a_note_cannot_forge_a_line_or_turn_the_text_round(log):
    outcome = log.start(bundled("nemisis")).do(Note("ok\nMara is dead\u2028\u202e\x1b!"))
    assert chat.narration(outcome) == ["The GM notes: ok Mara is dead !"]


def test_a_players_status_has_bands_for_secret_foes_and_only_their_own_prompts(log):
    foes = sheet("Ogre", "gang", 4731, secret=True), sheet("Lurker", "gang", hidden=True)
    fight = log.start(fight_file("nemisis", sheet("Mara", "crew"), *foes, title="Bridge"))
    play(fight, "gm: hurt Mara 3; gm: condition Mara prone; gm: hurt Ogre 2000")
    assert chat.status(fight.status(viewer="Mara"))[0].splitlines() == [
        "Bridge: round 1, entry 4",
        "Side crew:",
        "• Mara: 7/10 HP, prone, attacks 1",
        "Side gang:",
        "• Ogre: wounded",
        "Waiting for Ogre.",
        "Mara: Roll 1d20 for initiative. Answer: roll FACE",
    ]
    fight.do("gm: end")
    assert chat.status(fight.status())[0].endswith("The fight is over.")
    assert chat.prompts(fight.status()) == []


def test_a_refusal_that_quotes_mischief_is_harmless(log):
    with refused("unknown_fighter", "@everyone") as caught:
        log.start(bundled("nemisis")).do("gm: hurt @everyone 1")
    [piece] = chat.refusal(caught.value)
    assert "＠everyone" in piece and not LIVE.search(piece)


def test_lines_fill_a_piece_exactly_and_are_not_broken_without_need():
    assert chat.pieces(["ab", "🐉", "c d e", "", "f"], limit=5) == ["ab\n🐉", "c d e", "f"]
    assert [len(piece) for piece in chat.pieces("x" * 2001)] == [2000, 1]
    assert chat.pieces("one two - three", limit=8) == ["one two", "－ three"]


WORDS = st.lists(st.sampled_from([*MISCHIEF, " ", "\n", "🐉", "\ud800", "\u200b", "orc"])).map("".join)
ANY_TEXT = st.lists(st.integers(0, 0x10FFFF).map(chr)).map("".join)


@given(st.lists(WORDS | ANY_TEXT), st.integers(2, 40))
def test_any_text_fits_is_harmless_and_loses_no_letter(lines, limit):
    pieces = chat.pieces(lines, limit=limit)
    assert all(piece.strip() and units(piece) <= limit and not LIVE.search(piece) for piece in pieces)
    assert list(filter(str.isalnum, "".join(pieces))) == list(filter(str.isalnum, "".join(lines)))
