"""From what a hurried game master types to whole commands, by what is on the screen."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from roundlog import FighterStatus, Offer, Parameter, Prompt, Refusal, Status
from roundlog.cli.asking import in_quotes, question
from roundlog.cli.viewers import named
from roundlog.commands import Answer, Command, Roll
from roundlog.core import language, notation
from roundlog.core.names import did_you_mean, find_keyword, keyword, listed, slug
from roundlog.events.refusal import quoted

TABLE_WORDS = ("undo", "redo", "dispute", "cut")
# `roll` answers a prompt, and a `close` that was meant as `quit` could not be taken back.
GM_WORDS = tuple(word for word in language.GM_VERBS if word not in ("roll", "close"))

_FACES = re.compile(r"\d[\d\s,]*")
_SPEAKER = re.compile(r'\s*"?([^:："]+)"?\s*[:：]\s*(.*)', re.DOTALL)


def expand(line: str, status: Status) -> list[Command]:
    """An answer comes back naming the prompt that it answers. Only a row of dice makes several commands."""
    speaker, rest = split_speaker(line, status)
    verb, tail = split_word(rest)
    if speaker == "gm":
        return [language.parse(line)]
    prompts = [prompt for prompt in status.prompts if speaker in (None, prompt.fighter)]
    if speaker and not prompts:
        return [language.parse(f"{speaker}: {'roll ' if _FACES.fullmatch(rest) else ''}{rest}")]
    rolls = [prompt for prompt in prompts if prompt.kind == "roll"]
    decision = next((prompt for prompt in prompts if prompt.kind == "decision"), None)
    if rolls and (_FACES.fullmatch(rest) or (keyword(verb) == "roll" and not _names_someone(tail, status))):
        return _rolls(rest if _FACES.fullmatch(rest) else tail, rolls)
    offers = {offer.name: offer for offer in decision.options} if decision else {}
    option = find_keyword(verb, offers)
    if speaker is None and (option is None or re.match(r"r\d+\b", tail, re.IGNORECASE)):
        if whole := _table_or_gm(verb, tail, status):
            return [language.parse(whole)]
        if option is None and re.search("[:：]", line) and not _starting(verb, offers):
            return [language.parse(line)]  # the referee will say what is wrong with the name
    if decision is None:
        if speaker:
            return [language.parse(f"{speaker}: {rest}")]
        raise _not_understood(verb, status)
    if len(offers) == 1 and _FACES.fullmatch(rest):
        option, tail = next(iter(offers)), rest
    fitting = [option] if option else _starting(verb, offers)
    if len(fitting) == 1:
        return [_answer(decision, offers[fitting[0]], tail, status)]
    if fitting:
        raise Refusal("illegal_option", f"{quoted(verb)} could be {listed(fitting)}.", "Type more of it.")
    if speaker:
        return [language.parse(f"{speaker}: {rest}")]
    raise _not_understood(verb, status)


def split_word(text: str) -> tuple[str, str]:
    first, *rest = text.split(maxsplit=1) or [""]
    return first, "".join(rest)


def split_speaker(line: str, status: Status) -> tuple[str | None, str]:
    """The id of whoever the line names before its colon, if that is the GM or a fighter, and the rest."""
    found = _SPEAKER.fullmatch(line)
    if found and slug(found[1]) == "gm":
        return "gm", found[2]
    if found:
        asked = [fighter for fighter in status.fighters if fighter.id in status.waiting]
        fitting = [_fighter(found[1], among) for among in (status.fighters, asked)]
        if fighter := next(filter(None, fitting), None):
            return fighter.id, found[2]
    return None, line.lstrip()


def _fighter(typed: str, fighters: Sequence[FighterStatus]) -> FighterStatus | None:
    """As `named`, and `g2` or `2` for Goblin 2."""
    short = re.fullmatch(r"(\D*?)-?(\d+)", slug(typed))
    copies = [f for f in fighters if short and f.id.startswith(short[1]) and f.id.endswith(f"-{short[2]}")]
    return named(typed, fighters) or (copies[0] if len(copies) == 1 else None)


def _starting(typed: str, offers: dict[str, Offer]) -> list[str]:
    return [name for name in offers if keyword(typed) and keyword(name).startswith(keyword(typed))]


def _table_or_gm(verb: str, tail: str, status: Status) -> str | None:
    word = keyword(verb)
    if word == "always" and status.prompts and not any(slug(tail).startswith(f.id) for f in status.fighters):
        return f"{status.prompts[0].fighter}: always {tail}"
    if word == "close":
        hint = "Type `gm: close` to do that, or `quit` to leave."
        raise Refusal("bad_line", "Closing reveals the dice secret, and cannot be undone.", hint)
    if word in GM_WORDS or word in TABLE_WORDS or (word == "roll" and _names_someone(tail, status)):
        return f"gm: {verb} {_spelled_out(word, tail, status)}"
    return None


def _names_someone(tail: str, status: Status) -> bool:
    """Which tells the GM's `roll Mara 1d6` from an answer."""
    first, rest = split_word(tail)
    starts = any(fighter.id.startswith(slug(first)) for fighter in status.fighters)
    return bool(rest) and not first[0].isdecimal() and (starts or bool(_fighter(first, status.fighters)))


def _spelled_out(word: str, tail: str, status: Status) -> str:
    """With a leading `g2` as Goblin 2's id, where the word is said of a fighter."""
    first, rest = split_word(tail)
    if re.match(rf"gm: {word} (FIGHTER|WHO)", language.usage(word)) and re.fullmatch(r"\D+\d+", first):
        fighter = _fighter(first, status.fighters)
        return f"{fighter.id} {rest}" if fighter else tail
    return tail


def _rolls(typed: str, prompts: list[Prompt]) -> list[Command]:
    """Faces for the first prompt, or for several in a row if there are exactly enough of them."""
    said = language.parse(f"{prompts[0].fighter}: roll {typed}")
    if not isinstance(said, Roll):
        raise Refusal("impossible_face", f"{quoted(typed)} is not a die's face.", "Type each die's face.")
    answers, used = [], 0
    for prompt in prompts:
        faces, used = said.faces[used : used + len(prompt.dice)], used + len(prompt.dice)
        answers.append(Roll(prompt.fighter, faces, prompt=prompt.id))
        if used == len(said.faces):
            for answer, asked in zip(answers, prompts, strict=False):
                notation.check_faces(asked.dice, answer.faces)  # so that one slip sends none of them
            return [*answers]
    return [replace(said, prompt=prompts[0].id)]


def _answer(prompt: Prompt, offer: Offer, tail: str, status: Status) -> Command:
    said = language.parse(f"{prompt.fighter}: {in_quotes(offer.name)} {tail}")
    if not isinstance(said, Answer):
        return said
    needed = [param for param in offer.params if param.required and not find_keyword(param.name, said.values)]
    if needed and (value := _first_value(needed[0], offer, said.words, status)):
        said = replace(said, values=said.values | {needed[0].name: value[0]}, words=value[1])
    return replace(said, prompt=prompt.id)


def _first_value(
    param: Parameter, offer: Offer, words: tuple[str, ...], status: Status
) -> tuple[str, tuple[str, ...]] | None:
    """A value that was left out because nothing else is legal, or was shortened; and the other words."""
    ids = [id for id in status.lists.get(param.among or "", ()) if id not in param.without]
    extras = {
        part
        for other in offer.params
        if not other.required
        for name in (other.name, *other.values)
        for part in (keyword(name), *keyword(name).split("-"))
    }
    if len(legal := ids or param.values) == 1 and all(keyword(word) in extras for word in words):
        return legal[0], words
    if words and re.fullmatch(r"\D*\d+", words[0]):
        fighter = _fighter(words[0], [fighter for fighter in status.fighters if fighter.id in ids])
        return (fighter.id, words[1:]) if fighter else None
    return None


def _not_understood(verb: str, status: Status) -> Refusal:
    if not status.prompts:
        why = "The fight is over" if status.phase == "ended" else "Nothing is asked of you"
        hint = f"{did_you_mean(verb, [*TABLE_WORDS, *GM_WORDS, 'quit'])}`help` lists what can be typed."
        return Refusal("bad_line", f"{why}, and {quoted(verb)} is no command.", hint)
    prompt = status.prompts[0]
    options = [offer.name for offer in prompt.options]
    way = f"Choose {listed(options, most=30)}" if options else "Type each die's face, or `roll engine`"
    hint = f"{did_you_mean(verb, [*options, *TABLE_WORDS, *GM_WORDS])}{way}; or type `help`."
    return Refusal("illegal_option", f"{question(prompt, status)}: {quoted(verb)} is no answer.", hint)
