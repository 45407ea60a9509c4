"""A prompt in words: who is asked, for what, and what to type."""

import re
from collections.abc import Iterable

from roundlog import Offer, Parameter, Prompt, Status, dice
from roundlog.cli.output import packed, plain
from roundlog.cli.wording import names_in
from roundlog.commands import Answer, Roll
from roundlog.names import listed, slug, with_ranges


def question(prompt: Prompt, status: Status) -> str:
    """Such as `Mara's turn` or `Mara: Roll 1d20 for attack on Dex.`"""
    name = names_in(status)[prompt.fighter]
    if prompt.kind == "decision" and prompt.purpose == "turn":
        return f"{name}'s turn" + (prompt.context and f", {prompt.context}")
    return f"{name}: {prompt.question}"


def wants_a_total(prompt: Prompt, status: Status) -> bool:
    """Whether a roll is answered with one number, however many dice it has."""
    return prompt.takes_total and any(f.id == prompt.fighter and f.dice == "totals" for f in status.fighters)


def out_of_turn(status: Status) -> list[str]:
    """Each option that can be sent unasked, and by whom. What few can do comes first."""
    names, who = names_in(status), dict[str, list[str]]()
    for prompt in status.out_of_turn:
        for offer in prompt.options:
            who.setdefault(offer.name, []).append(names[prompt.fighter])
    options = sorted(who, key=lambda option: len(who[option]))
    return [f"{option} ({listed(who[option], most=3)})" for option in options]


def briefly(prompt: Prompt, like: Prompt, status: Status) -> str:
    """Only what tells a prompt from another that is open with it."""
    if (prompt.kind, prompt.purpose) != (like.kind, like.purpose):
        return question(prompt, status)
    return f"{names_in(status)[prompt.fighter]} {dice.describe(prompt.dice)}".rstrip()


def choices(prompt: Prompt, status: Status, cells: int) -> list[str]:
    """A decision's options, those that take the same values together; and then what each name can be."""
    legend: dict[str, tuple[str, ...]] = {}
    grouped: dict[tuple[str, ...], list[str]] = {}
    for offer in prompt.options:
        syntax = tuple(filter(None, (_syntax(param, status, legend) for param in offer.params)))
        if offer.common and any(param.among for param in offer.params):  # on every turn, so it is kept short
            syntax = ("[FIGHTER]",)
        grouped.setdefault(syntax, []).append(offer.name)
    forms: list[str] = []
    for syntax, names in grouped.items():
        forms += [" ".join(["|".join(names), *syntax])] if syntax else names
    meanings = [f"{label}: {listed(with_ranges(values))}" for label, values in legend.items()]
    return packed(forms, cells) + packed(meanings, cells)


def usage(offer: Offer, status: Status) -> str:
    """How one option is written, such as `cast bless TARGETS, … [level=1|2]`."""
    return " ".join(filter(None, [offer.name, *(_syntax(param, status, {}) for param in offer.params)]))


def legal(param: Parameter, status: Status) -> tuple[str, ...]:
    """The names that a fighter or a choice can be given."""
    if param.among is None:
        return param.values
    names = names_in(status)
    return tuple(names[id] for id in status.lists[param.among] if id not in param.without)


def example(prompt: Prompt, status: Status) -> str:
    """A line that would answer it."""
    name = as_word(names_in(status)[prompt.fighter])
    if wants_a_total(prompt, status):
        return f"{name}: roll TOTAL"
    if prompt.kind == "roll":
        return f"{name}: roll {' '.join(['FACE'] * len(prompt.dice)) if len(prompt.dice) < 4 else 'FACE…'}"
    return f"{name}: {' '.join(_sample(prompt.options[0], status))}"


def line_of(answer: Answer | Roll, status: Status) -> str:
    """An answer to an open prompt, as someone would have typed it."""
    names = names_in(status)
    words = [f"{as_word(names[answer.fighter])}:"]
    if isinstance(answer, Roll):
        return " ".join([*words, "roll", *(map(str, answer.faces) if answer.faces else ["engine"])])
    prompt = next(prompt for prompt in status.prompts if prompt.id == answer.prompt)
    offer = next(offer for offer in prompt.options if offer.name == answer.option)
    words.append(offer.name)
    for param in offer.params:
        if (value := answer.values.get(param.name, param.default)) != param.default:
            ids = value if isinstance(value, tuple) else (value,)
            text = ", ".join(names[str(id)] for id in ids) if param.among else str(value)
            if param.required:
                words.append(as_word(text))
            else:
                words.append(param.name if param.kind == "flag" else f"{param.name}={in_quotes(text)}")
    return " ".join(words)


def as_word(name: str) -> str:
    """A name as it goes in a line, where plain words need no quotes."""
    if plain(name) != name:
        return slug(name)
    return name if re.fullmatch(r"[\w'’.-]+( [\w'’.-]+){0,3}", name) else in_quotes(name)


def in_quotes(text: str) -> str:
    """Text as one word of a line."""
    if re.fullmatch(r"[\w'’./+-]+", text):
        return text
    return '"' + re.sub(r'(["“”„«»\\])', r"\\\1", text) + '"'


def _syntax(param: Parameter, status: Status, legend: dict[str, tuple[str, ...]]) -> str:
    """Nothing, if there is no choice to make."""
    values, label = legal(param, status), param.name.upper()
    if param.kind == "flag":
        return f"[{param.name}]"
    if param.amount:
        return label
    if param.kind == "number":
        return f"{param.min}–{param.max}"
    if param.among and param.required and legend.setdefault(label, values) == values:
        return f"{label}, …" if param.kind == "fighters" else label
    if param.among and not param.required and len(values) > 2:
        return f"[{param.name}=FIGHTER{'S' if param.kind == 'fighters' else ''}]"
    if values == (param.default,):
        return ""
    if param.kind == "text":  # its values are only examples
        if param.required and values:
            return label
        values = tuple(map(in_quotes, values))
    form = "|".join([*values[:5], "…"] if len(values) > 6 else values) or '"…"'
    if param.required:
        return form
    is_bare = param.kind == "choice" and not form[0].isdecimal()  # a bare number reads as a roll
    return f"[{form}]" if is_bare else f"[{param.name}={form}]"


def _sample(offer: Offer, status: Status) -> Iterable[str]:
    yield offer.name
    for param in offer.params:
        if param.required:
            values = legal(param, status)
            yield as_word(values[0]) if values else param.name.upper()
