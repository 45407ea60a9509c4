"""What `help` says at the table."""

from collections.abc import Iterable

from roundlog import Refusal, commands, language
from roundlog.cli.output import say, table
from roundlog.names import did_you_mean, keyword, quoted

OWN_WORDS = ("help", "status", "log", "preview", "auto", "quit")

_WORDS: dict[str, type[commands.Command]] = {
    "undo": commands.Undo,
    "redo": commands.Redo,
    "dispute": commands.Dispute,
    "cut": commands.Cut,
    **language.GM_VERBS,
}
_BASICS = (
    ("punch Thug 2", "Answer. `pu t2` will do, and a sole target can go unsaid."),
    ("15", "Give real dice's faces. A row of them answers several rolls."),
    ("Dex: dodge", "Answer for someone further down, when several are asked."),
    ("auto", "Let the tactics, or the engine's dice, answer this prompt."),
    ("auto gang", "Hand over a fighter or a side, until `manual gang`."),
    ("dice gang engine", "Let the engine roll for them, until `dice gang table`."),
    ("always block", "Stop asking this fighter that, until `always ask`."),
    ("undo, redo", "Step back and forward. `undo to 12` goes to an entry."),
    ("dispute r4 WHY", "Challenge a roll. Add `by=Ann` to say whose doubt it is."),
    ("correct r4 17", "Rule on a roll; or `uphold r4`, or `reroll r4`."),
    ("heal Mara 3", "Give the GM's word: see `help gm`, or `help heal` for one."),
    ("preview LINE", "See what a line would change, and write nothing."),
    ("status, log [N]", "Show everyone, or the last N entries with their numbers."),
    ("quit", "Leave, as does Ctrl-C. Every line is saved as it is sent."),
)


def print_help(topic: str) -> None:
    word = keyword(topic).removeprefix("gm-")
    if not word or word in set(OWN_WORDS) - {"auto"}:
        table(("Type", "To"), _BASICS)
    elif word == "gm":
        _print_words(language.GM_VERBS)
    elif word in _WORDS:
        say(language.usage(word), hang=4, bold=True)
        say(meaning(word), indent=2)
    else:
        hint = f"{did_you_mean(topic, _WORDS)}`help gm` lists the GM's words; the rule system's options are "
        raise Refusal("bad_line", f"There is no help on {quoted(topic)}.", hint + "in `roundlog rules`.")


def meaning(word: str) -> str:
    return (_WORDS[word].__doc__ or "").split(". Programs")[0].removesuffix(".") + "."


def reminder(line: str) -> str | None:
    """How the word that a half-typed line starts with is written, if it is one of these."""
    words = [keyword(word) for word in line.replace(":", ": ").split()[:3]]
    word = next((word for word in words if word not in ("preview", "gm")), "")
    return language.usage(word) if word in _WORDS and (word != "roll" or "gm" in words) else None


def _print_words(words: Iterable[str]) -> None:
    usages = {word: language.usage(word).removeprefix("gm: ").replace(" [reason=…]", "") for word in words}
    table(("Word", "Does"), [(usage, meaning(word)) for word, usage in usages.items()])
    say('Each takes reason="…". Only `gm: close` and a rule system\'s own words need the `gm:`.')
