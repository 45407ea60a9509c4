"""Command lines, parsed into their typed form. Names stay as typed."""

import re
from collections.abc import Callable
from typing import get_args

from msgspec.structs import replace

from roundlog.core.language import amendments, filling, grammar, naming
from roundlog.core.language.grammar import GM_VERBS, TABLE_VERBS, usage
from roundlog.core.language.lexicon import Lexicon
from roundlog.core.language.names import find_keyword, keyword
from roundlog.core.language.tokens import (
    PHRASE,
    QUOTES,
    Token,
    bad_line,
    split,
    tokens_of,
    unescape,
    with_commas_apart,
)  # fmt: skip
from roundlog.core.language.tokens import truth as truth
from roundlog.core.language.tokens import whole as whole
from roundlog.events import commands as cmd
from roundlog.events import limits
from roundlog.events.refusal import quoted

_SPEAKER = re.compile(rf"\s*(?:{PHRASE}\s*|([^:：{QUOTES}]+))[:：]", re.DOTALL)


def is_blank(line: str) -> bool:
    return line.strip()[:1] in ("", "#")


def parse(line: str, lexicon: Callable[[], Lexicon] = Lexicon) -> cmd.Sendable:
    """The `lexicon` says where a name ends. With nobody in it, that goes by capitals and numbers."""
    if len(line) > limits.LINE_LENGTH:
        raise limits.over_limit("That line", limits.LINE_LENGTH, "characters")
    line = line.lstrip("\ufeff")
    speaker = _SPEAKER.match(line)
    if speaker is None or re.match(r"\s*dispute\s+r?\d+\b|\s*cut\s[^:]*$", line, re.IGNORECASE):
        return cmd.checked(_table_command(tokens_of(line), line))
    name = unescape(speaker[1]) if speaker[1] is not None else speaker[2].strip()
    tokens = tokens_of(line[speaker.end() :])
    if not tokens or tokens[0].key or not name:
        raise bad_line(f"{quoted(line.strip())} does not say who does what.")
    verb, rest = tokens[0].text, tokens[1:]
    return cmd.checked(
        gm_command(verb, rest, lexicon()) if keyword(name) == "gm" else answer(name, verb, rest)
    )


def gm_command(verb: str, tokens: list[Token], lexicon: Lexicon) -> cmd.Command:
    known = keyword(verb)
    if known in TABLE_VERBS and (known in grammar.RESERVED or not find_keyword(known, lexicon.own_words())):
        return _table_command([Token(None, verb), *tokens], verb)
    if known not in GM_VERBS or (known not in grammar.RESERVED and find_keyword(known, lexicon.own_words())):
        return _own_word(verb, tokens, lexicon)
    if known in ("amend", "insert"):
        return amendments.amendment(known, tokens)
    if known == "bonus":
        return amendments.bonus(tokens)
    if known == "correct":
        amendments.check_no_sign(tokens)
    return _filled(known, tokens, lexicon)


def answer(fighter: str, option: str, tokens: list[Token]) -> cmd.Command:
    bare, values = split(tokens)
    said = tuple(token.text for token in bare)
    match keyword(option):
        case "roll" if not values and [keyword(word) for word in said] == ["engine"]:
            return cmd.Roll(fighter, engine=True)
        case "roll" if not values:
            hint = f"Write `{fighter}: roll` and each die's face."
            return cmd.Roll(fighter, filling.faces(" ".join(said), hint))
        case "roll" if [keyword(key) for key in dict(values)] == ["total"]:
            hint = f"Write `{fighter}: roll total=28`, with the sum of the dice before any bonus."
            summed = filling.faces("".join(dict(values).values()), hint)
            if said or len(values) > 1 or len(summed) != 1:
                raise bad_line("A total is one number, with no faces beside it.", hint)
            return cmd.Roll(fighter, total=summed[0])
        case "roll" if {keyword(key) for key in dict(values)} <= {"final", "natural", "face"}:
            return _result(fighter, said, {keyword(key): text for key, text in values.items()})
        case "never" if said and not values:
            return cmd.Always(fighter, (" ".join(["never", *said]),))
        case "always" if not values:
            return cmd.Always(fighter, () if [keyword(word) for word in said] == ["ask"] else said)
        case _:
            return cmd.Answer(fighter, option, dict(values), said)


def _result(fighter: str, said: tuple[str, ...], named: dict[str, str]) -> cmd.Roll:
    """`roll final=23`, `roll 25 natural=20`, or `roll face=14` from someone who usually gives totals."""
    hint = f"Write `{fighter}: roll final=23`, and `natural=20` if its d20 showed a 1 or a 20."
    numbers = {key: whole(text) for key, text in named.items()}
    if None in numbers.values():
        raise bad_line("A result is a whole number.", hint)
    if (face := numbers.get("face")) is not None:
        if said or len(numbers) > 1:
            raise bad_line("`face=` gives the face of one die, with nothing beside it.", hint)
        return cmd.Roll(fighter, (face,), by_face=True)
    faces = filling.faces(" ".join(said), hint)
    return cmd.Roll(fighter, faces, final=numbers.get("final"), natural=numbers.get("natural"))


def _table_command(tokens: list[Token], line: str) -> cmd.Command:
    if not tokens:
        raise bad_line("The line is empty.")
    verb, rest = keyword(tokens[0].text), tokens[1:]
    if verb in GM_VERBS and verb != "roll":
        raise bad_line(f"{quoted(tokens[0].text)} is the GM's word.", f"Write `{usage(verb)}`.")
    if verb not in TABLE_VERBS:
        raise bad_line(f"{quoted(line.strip())} does not say who is speaking.")
    if verb == "undo" and len(rest) > 1 and keyword(rest[0].text) == "to":
        rest = rest[1:]
    if verb == "undo" and len(rest) > 1 and keyword(rest[0].text) == "round":
        rest = [rest[1]._replace(key="round"), *rest[2:]]
    if verb == "undo" and rest and not rest[0].key and re.fullmatch(cmd.BLOW_ID, rest[0].text.lower()):
        rest = [rest[0]._replace(key="blow", text=rest[0].text.lower()), *rest[1:]]
    command = _filled(verb, rest, Lexicon())
    if isinstance(command, cmd.Dispute) and isinstance(command.wants, str):
        return replace(command, wants=_wish(command.wants, command.roll))
    return command


def _wish(text: str, roll: int) -> cmd.Wish:
    """A ruling's line, which need not name the roll again."""
    verb, *rest = tokens_of(re.sub(r"^\s*gm\s*:", "", text, flags=re.IGNORECASE)) or [Token(None, "")]
    if not (rest and re.fullmatch(r"[rR]\d+", rest[0].text)):
        rest.insert(0, Token(None, f"r{roll}"))
    if GM_VERBS.get(keyword(verb.text)) not in get_args(cmd.Wish):
        hint = "A dispute can ask for reroll, correct, bonus, amend or insert."
        raise bad_line(f"{quoted(text)} is not a ruling.", hint)
    wish = gm_command(verb.text, rest, Lexicon())
    assert isinstance(wish, cmd.Wish)
    return wish


def _filled(verb: str, tokens: list[Token], lexicon: Lexicon) -> cmd.Command:
    values = filling.fill(grammar.word(verb), tokens, lexicon)
    command = TABLE_VERBS.get(verb) or GM_VERBS[verb]
    return command(**{"from_" if key == "from" else key: value for key, value in values.items()})


def _own_word(verb: str, tokens: list[Token], lexicon: Lexicon) -> cmd.Special:
    """Only its fighters are read here. The rest is matched to its parameters as an answer's words are."""
    bare, values = split(tokens)
    reason = values.pop(find_keyword("reason", values) or "", "")
    if not bare:
        if lexicon.ids and not find_keyword(verb, lexicon.own_words()):
            raise grammar.no_such_word(verb, lexicon.own_words())
        raise bad_line(f"{quoted(verb)} needs its fighter.", f"Write `gm: {verb} FIGHTERS`.")
    names, rest = next(naming.readings(with_commas_apart(bare), lexicon, spaces=False))
    words: list[str] = []
    for token in rest:
        words += [token.text if token.spaced or not words else words.pop() + token.text]
    fighters = names[0] if len(names) == 1 else tuple(names)
    return cmd.Special(verb, fighters, dict(values), tuple(words), reason=reason)
