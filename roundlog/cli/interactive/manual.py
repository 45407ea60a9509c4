"""What `help` says at the table."""

from collections.abc import Iterable

from roundlog import Refusal, language
from roundlog.cli.output import say, table
from roundlog.names import did_you_mean, keyword, quoted

OWN_WORDS = ("help", "options", "status", "sheet", "log", "preview", "auto", "quit")

_WORDS = {word.verb: word for word in language.words()}
_BASICS = (
    ("punch Thug 2", "Answer. `pu t2` will do, and a sole target can go unsaid."),
    ("options [NAME]", "Show how each option is written, and what it does."),
    ("15", "Give real dice's faces. A row of them answers several rolls."),
    ("a t2 14 6", "Attack, with the faces for the attack and its damage."),
    ("Dex: dodge", "Answer for someone further down, when several are asked."),
    ("auto", "Let the tactics, or the engine's dice, answer this prompt."),
    ("auto gang", "Hand over a fighter or a side, until `manual gang`."),
    ("dice gang engine", "Let the engine roll for them, until `dice gang table`."),
    ("always block", "Stop asking this fighter that, until `always ask`."),
    ("undo, redo", "Step back and forward; or `undo to 1.orc.1`, `undo to round 2`."),
    ("dispute r4 WHY", "Doubt a roll, until `withdraw r4`. `by=Ann` says who does."),
    ("correct r4 17", "Rule on a roll; or `uphold r4`, or `reroll r4`."),
    ("bonus last +2", "Or `amend last kick t2`, `insert last WORD`, `erase last`."),
    ("correct Mara 17", "A name is that fighter's last blow, and `last` anyone's."),
    ("heal Mara 3", "Give the GM's word: see `help gm`, or `help heal` for one."),
    ("preview LINE", "See what a line would change, and write nothing."),
    ("status, log [N]", "Show everyone, or the last N blows. `log all` has undos."),
    ("sheet [NAME]", "Show a sheet. `edit Mara weapons+=axe` and `-=` change one."),
    ("quit", "Leave, as does Ctrl-C. Every line is saved as it is sent."),
)


def print_help(topic: str, known: Iterable[language.Word]) -> None:
    verb, words = keyword(topic).removeprefix("gm-"), {keyword(word.verb): word for word in known}
    if not verb or verb in set(OWN_WORDS) - {"auto"}:
        table(("Type", "To"), _BASICS)
    elif verb == "gm":
        _print_words(word for word in words.values() if word.usage.startswith("gm:"))
    elif verb in words:
        say(words[verb].usage, hang=4, bold=True)
        say(words[verb].meaning, indent=2)
    else:
        hint = f"{did_you_mean(topic, words)}`help gm` lists the GM's words; `options` lists what can be "
        raise Refusal("bad_line", f"There is no help on {quoted(topic)}.", hint + "chosen now.")


def reminder(line: str) -> str | None:
    """How the word that a half-typed line starts with is written, if it is one of these."""
    words = [keyword(word) for word in line.replace(":", ": ").split()[:3]]
    word = next((word for word in words if word not in ("preview", "gm")), "")
    return _WORDS[word].usage if word in _WORDS and (word != "roll" or "gm" in words) else None


def _print_words(words: Iterable[language.Word]) -> None:
    rows = [(word.usage.removeprefix("gm: ").replace(" [reason=…]", ""), word.meaning) for word in words]
    table(("Word", "Does"), rows)
    say("FIGHTERS is a name, several with commas, a side, or copies as `Goblin 1-3`.")
    say("Words left over are the reason. Only `gm: close` and a bare `gm: end` need the `gm:`.")
