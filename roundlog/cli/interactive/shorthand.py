"""From what a hurried game master types to whole commands, by what is on the screen."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile

from msgspec.structs import replace

from roundlog import FighterStatus, Offer, Parameter, Prompt, Refusal, Status, dice, language, limits
from roundlog.cli.asking import in_quotes, question, wants_a_total
from roundlog.cli.viewers import named
from roundlog.commands import Answer, Command, Roll
from roundlog.names import did_you_mean, find_keyword, keyword, listed, quoted, slug

TABLE_WORDS = ("undo", "redo", "dispute", "withdraw", "cut")
_WORDS = [word.verb for word in language.words()]
# `roll` answers a prompt, and a `close` that was meant as `quit` could not be taken back.
GM_WORDS = (*(word for word in _WORDS if word not in ("roll", "close", "unveil", *TABLE_WORDS)), "trigger")

_FACES = re.compile(r"\d[\d\s,]*")
_RESULT = re.compile(r"(total|final|face)=|-\d+$|\d+\s+nat(ural)?\b", re.IGNORECASE)
_NATURAL = re.compile(r"(?<=\d) +nat(?:ural)? ?=? ?([0-9]{1,2})\b", re.IGNORECASE)
_MOST_NAMED = 12  # options, in a hint
_QUOTES = ('"', "“", "„", "«")
_COPY = re.compile(r"(.+)-([0-9]+)")
_SPEAKER = re.compile(r'\s*"?([^:："]+)"?\s*[:：]\s*(.*)', re.DOTALL)


def expand(
    line: str,
    status: Status,
    parse: Callable[[str], Command] = language.parse,
    words: Callable[[], Iterable[language.Word]] = tuple,
) -> Sequence[Command]:
    """An answer comes back naming the prompt that it answers. Only a row of dice makes several commands.

    `words` gives the fight's, among which are those that its rule system adds.
    """
    if len(line) > limits.LINE_LENGTH:
        raise limits.over_limit("That line", limits.LINE_LENGTH, "characters")
    speaker, rest = split_speaker(line, status)
    verb, tail = split_word(rest)
    if speaker == "gm" or (speaker is None and _is_a_word(verb, tail, status)):
        return [parse(_word_in_full(verb, tail, status))]
    if speaker is None and keyword(verb) == "never" and status.prompts:
        return [parse(f"{status.prompts[0].fighter}: {rest}")]
    if answers := _answers(rest, [p for p in status.prompts if speaker in (None, p.fighter)], status):
        return answers
    # The referee says best what is wrong with a line that names someone.
    if speaker:
        return [language.parse(f"{speaker}: {'roll ' if _FACES.fullmatch(rest) else ''}{rest}")]
    if find_keyword(verb, (word.verb for word in words() if word.verb not in _WORDS)):
        return [parse(f"gm: {line}")]
    if _SPEAKER.fullmatch(line):
        return [language.parse(line)]
    raise _not_understood(verb, status)


def split_natural(line: str, status: Status) -> tuple[str, int | None]:
    """`attack Orc 25 nat 20 14` has a natural 20 behind its first total. Any other line is left whole."""
    if found := _NATURAL.search(line[: limits.LINE_LENGTH]):
        rest = f"{line[: found.start()]} {line[found.end() :]}".strip()
        if len(split_faces(rest, status)[1]) == len(line[found.end() :].split()) + 1:
            return rest, int(found[1])
    return line, None


def split_faces(line: str, status: Status) -> tuple[str, tuple[int, ...]]:
    """`attack Goblin 2 14 6` is a choice, and then the faces of the dice that go with it."""
    speaker, said = split_speaker(line[: limits.LINE_LENGTH], status)
    verb, tail = split_word(said)
    decision = next((p for p in status.prompts if p.options and speaker in (None, p.fighter)), None)
    if decision is None or len(line) > limits.LINE_LENGTH or _is_a_word(verb, tail, status):
        return line, ()
    verb, tail = _longest_name(verb, tail, decision)
    offers = _offers_for(verb, tail, decision, status)
    if len(offers) != 1 or any(_takes_numbers(param) for param in offers[0].params):
        return line, ()
    words = tail.split()
    count = len(list(takewhile(lambda word: re.fullmatch("[0-9]{1,4}", word), reversed(words))))
    if count and _ends_a_value(words[: len(words) - count + 1], offers[0], status):
        count -= 1
    if not count:
        return line, ()
    fighter = next(each for each in status.fighters if each.id == decision.fighter)
    if param := _may_be_a_value(words[-count], offers[0], tail):
        if fighter.dice == "engine":
            return line, ()
        hint = f"Write `{param.name}=` with it, or type the dice on the next line."
        raise Refusal("illegal_value", f"{words[-count]} could be the {param.name} or a roll.", hint)
    if fighter.dice == "engine":
        hint = f"Leave out the faces, or first type `dice {fighter.id} table`."
        raise Refusal("illegal_value", f"The engine rolls for {fighter.name}.", hint)
    return line.rsplit(maxsplit=count)[0], tuple(map(int, words[-count:]))


def _takes_numbers(param: Parameter) -> bool:
    return param.required and param.kind in ("number", "text")


def _may_be_a_value(number: str, offer: Offer, typed: str) -> Parameter | None:
    """A choice among numbers, such as a spell's level, that has not been given by its name."""
    unnamed = (param for param in offer.params if f"{param.name}=" not in typed)
    return next((param for param in unnamed if number in param.values and len(param.values) > 1), None)


def _ends_a_value(words: list[str], offer: Offer, status: Status) -> bool:
    """Whether the last word, a number, is part of a name. That of a copy who has fallen is no face either."""
    *before, number = words
    stem = slug(before[-1].rpartition("=")[2]) if before and not before[-1].endswith(",") else ""
    values = (slug(value) for param in offer.params for value in param.values)
    if any(f"-{value}".endswith(f"-{stem}-{number}") for value in values):
        return True
    legal = {id for param in offer.params for id in status.lists.get(param.among or "", ())}
    sides = {fighter.side for fighter in status.fighters if fighter.id in legal}
    copies = [numbered for f in status.fighters if f.side in sides and (numbered := _COPY.fullmatch(f.id))]
    if not stem:
        return any(copy[2] == number for copy in copies)
    return any(f"-{stem}" in f"-{copy[1]}" for copy in copies) and (
        stem not in legal or any(copy[2] == number for copy in copies)
    )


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


def names_a_fighter(text: str, status: Status) -> bool:
    first = slug(split_word(text)[0])
    return bool(first) and any(
        first in fighter.id.split("-") or _fighter(text, [fighter]) for fighter in status.fighters
    )


def _fighter(typed: str, fighters: Sequence[FighterStatus]) -> FighterStatus | None:
    """As `named`, and `g2` or `2` for Goblin 2."""
    short = re.fullmatch(r"(\D*?)-?(\d+)", slug(typed))
    copies = [f for f in fighters if short and f.id.startswith(short[1]) and f.id.endswith(f"-{short[2]}")]
    return named(typed, fighters) or (copies[0] if len(copies) == 1 else None)


def _is_a_word(verb: str, tail: str, status: Status) -> bool:
    """Whether it is the GM's or the table's, and no answer. `reroll` and `roll` can be either."""
    word, (first, rest) = keyword(verb), split_word(tail)
    if word == "end" and not tail:  # far more often it is meant for a turn than for the fight
        return False
    if word == "roll":
        starts = any(fighter.id.startswith(slug(first)) for fighter in status.fighters)
        return bool(rest) and not first[0].isdecimal() and (starts or bool(_fighter(first, status.fighters)))
    offered = find_keyword(verb, (offer.name for prompt in status.prompts for offer in prompt.options))
    return word in (*GM_WORDS, *TABLE_WORDS) and (not offered or bool(re.fullmatch(r"[rR]\d+", first)))


def _word_in_full(verb: str, tail: str, status: Status) -> str:
    word, (first, rest) = keyword(verb), split_word(tail)
    if word == "always" and status.prompts:
        ids = [fighter.id for fighter in status.fighters if fighter.id.startswith(slug(first))]
        sides = [slug(fighter.side) for fighter in status.fighters]
        if not (slug(first) in ids + sides or (rest and (ids or re.search(r"\d", first)))):
            # It names nobody, so it is for whoever is asked.
            return f"{status.prompts[0].fighter}: always {tail}"
    return f"gm: {verb} {tail}"


def _answers(said: str, prompts: list[Prompt], status: Status) -> Sequence[Command]:
    """Faces go to the first rolls among the prompts, and an option to the first decision."""
    (verb, tail), numbers = split_word(said), bool(_FACES.fullmatch(said))
    rolls = [prompt for prompt in prompts if prompt.kind == "roll"]
    if rolls and (numbers or _RESULT.match(said)):
        return _rolls(said, rolls, status)
    if rolls and keyword(verb) == "roll":
        return _rolls(tail, rolls, status)
    decision = next((prompt for prompt in prompts if prompt.kind == "decision"), None)
    if decision is None:
        return ()
    if numbers and len(decision.options) == 1:
        return [_answer(decision, decision.options[0], said, status)]
    verb, tail = _longest_name(verb, tail, decision)
    fitting = _offers_for(verb, tail, decision, status)
    if len(fitting) > 1:
        names = listed(offer.name for offer in fitting)
        raise Refusal("illegal_option", f"{quoted(verb)} could be {names}.", "Type more of it.")
    return [_answer(decision, offer, tail, status) for offer in fitting]


def _longest_name(verb: str, tail: str, prompt: Prompt) -> tuple[str, str]:
    """Take in the words that go on with an option's name, as in `cast hold person Orc` or `cast fireb g2`."""
    if tail[:1] in _QUOTES:  # a value of the bare option, as in `cast "acid rain"`
        return verb, tail
    while tail:
        word, rest = split_word(tail)
        if not (keyword(word) and offers_like(f"{verb} {word}", prompt)):
            break
        verb, tail = f"{verb} {word}", rest
    return verb, tail


def offers_like(typed: str, prompt: Prompt) -> list[Offer]:
    """The option of that name, or else all that start so: the system's own, before common moves."""
    wanted = keyword(typed)
    starting = [offer for offer in prompt.options if wanted and keyword(offer.name).startswith(wanted)]
    exact = [offer for offer in starting if keyword(offer.name) == wanted]
    return exact or [offer for offer in starting if not offer.common] or starting


def _offers_for(verb: str, tail: str, prompt: Prompt, status: Status) -> list[Offer]:
    """Where a fighter or a number comes next, `a` is `attack`, and neither `aim` nor `act`."""
    fitting, first = offers_like(verb, prompt), split_word(tail)[0]
    named = first and (first.isdecimal() or _fighter(first, status.fighters))
    if not (named or any(slug(first) == each.id.partition("-")[0] for each in status.fighters)):
        return fitting
    return [offer for offer in fitting if any(param.among for param in offer.params)] or fitting


def _rolls(typed: str, prompts: list[Prompt], status: Status) -> list[Roll]:
    """Faces for the first prompt, or for several in a row if there are exactly enough of them."""
    typed = re.sub(r"\bnat(?:ural)?\s*=?\s*", "natural=", typed, flags=re.IGNORECASE)  # as in `25 nat 20`
    said = language.parse(f"{prompts[0].fighter}: roll {typed}")
    if not isinstance(said, Roll):
        raise Refusal("impossible_face", f"{quoted(typed)} is not a die's face.", "Type each die's face.")
    answers, used = [], 0
    for prompt in prompts if said == Roll(said.fighter, said.faces) else ():
        count = 1 if wants_a_total(prompt, status) else len(prompt.dice)
        faces, used = said.faces[used : used + count], used + count
        answers.append(Roll(prompt.fighter, faces, prompt=prompt.id))
        if used == len(said.faces):
            for answer, asked in zip(answers, prompts, strict=False):
                if not wants_a_total(asked, status):
                    _check(answer, asked, status)
            return answers
    return [replace(said, prompt=prompts[0].id)]


def _check(roll: Roll, prompt: Prompt, status: Status) -> None:
    """Before any of a row is sent, so that one slip sends none of it."""
    try:
        dice.as_shown(prompt.dice, roll.faces)
    except Refusal as refusal:
        raise Refusal(refusal.code, f"{_asked(prompt, status)}: {refusal.message}", refusal.hint) from None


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
    if keyword(verb) in ("close", "unveil"):
        hint = f"Type `gm: {keyword(verb)}` to do that, or `quit` to leave."
        return Refusal("bad_line", "That reveals the dice secret, and cannot be undone.", hint)
    if keyword(verb) == "end" and status.prompts:
        hint = "Answer that first, or type `next` to end the turn or `gm: end` to end the fight."
        return Refusal("illegal_option", f'{_asked(status.prompts[0], status)}: "end" is no answer.', hint)
    if not status.prompts:
        why = "The fight is over" if status.phase == "ended" else "Nothing is asked of you"
        hint = f"{did_you_mean(verb, [*TABLE_WORDS, *GM_WORDS, 'quit'])}`help` lists what can be typed."
        return Refusal("bad_line", f"{why}, and {quoted(verb)} is no command.", hint)
    prompt = status.prompts[0]
    options = [offer.name for offer in prompt.options]
    figures = "the total" if not options and wants_a_total(prompt, status) else "each die's face"
    way = f"Choose {listed(options)}" if options else f"Type {figures}, or `roll engine`"
    if len(options) > _MOST_NAMED:
        way = "Type `options` to see what can be chosen"
    hint = f"{did_you_mean(verb, [*options, *TABLE_WORDS, *GM_WORDS])}{way}; or type `help`."
    return Refusal("illegal_option", f"{_asked(prompt, status)}: {quoted(verb)} is no answer.", hint)


def _asked(prompt: Prompt, status: Status) -> str:
    return question(prompt, status).rstrip(".?")
