"""The lines of rulings that hold another line. That one is read later, against the fight as it stood then."""

import re

from roundlog.core.language.grammar import usage
from roundlog.core.language.names import keyword
from roundlog.core.language.tokens import QUOTES, Token, bad_line, split, text_of, whole
from roundlog.events import commands as cmd
from roundlog.events.refusal import Refusal, quoted

_WHERE = re.compile(r"r?\d{1,15}", re.IGNORECASE)
_WHERE_OR_BLOW = re.compile(rf"{_WHERE.pattern}|{cmd.BLOW_ID}", re.IGNORECASE)
_DICE = re.compile(r"[-+−]?\d*d[\d%]\S*", re.IGNORECASE)


def amendment(verb: str, tokens: list[Token]) -> cmd.Amend | cmd.Insert:
    hint = f"Write `{usage(verb)}`, where WHERE is a roll (r5), a blow (1.orc.1) or an entry's number."
    reason = split([token for token in tokens if token.key and keyword(token.key) == "reason"])[1]
    rest = [token for token in tokens if token.key not in reason]
    if not rest or rest[0].key or not _WHERE_OR_BLOW.fullmatch(rest[0].text):
        raise bad_line(f"{quoted(verb)} needs to know where.", hint)
    where, said = rest[0].text.lower(), rest[1:]
    if said and keyword(said[0].text) == "gm" and said[0].text.endswith(":"):
        said = said[1:]
    if not said or said[0].key:
        raise bad_line(f"{quoted(verb)} needs what should have been said.", hint)
    kind = cmd.Amend if verb == "amend" else cmd.Insert
    return kind(where, " ".join(map(_spelled, said)), reason="".join(reason.values()))


def bonus(tokens: list[Token]) -> cmd.Bonus:
    hint = "Write it like `gm: bonus r5 +2`, or `gm: bonus r5 +1d4 name=bless`."
    bare, named = split(tokens)
    values = {keyword(key): text for key, text in named.items()}
    if len(bare) > 2 and bare[1].text in ("+", "-", "−"):
        bare[1:3] = [Token(None, bare[1].text + bare[2].text)]
    if len(bare) < 2 or not _WHERE.fullmatch(bare[0].text):
        raise bad_line("A bonus needs a roll, and what to add to it.", hint)
    plus, rest = whole(bare[1].text), bare[2:]
    if plus is None and not _DICE.fullmatch(bare[1].text):
        raise bad_line(f"{quoted(bare[1].text)} is neither a whole number nor dice.", hint)
    if unknown := values.keys() - {"name", "reason"}:
        raise bad_line(f"A bonus takes no {quoted(min(unknown))}.", hint)
    if rest and ("reason" in values or not (rest[0].in_quotes or rest[0].text[0].isalpha())):
        raise bad_line(f"{quoted(rest[0].text)} is one word too many.", hint)
    roll, dice = int(bare[0].text.lstrip("rR")), bare[1].text.replace("−", "-").lower()
    reason = values.get("reason", text_of(rest))
    return cmd.Bonus(roll, dice if plus is None else plus, values.get("name", ""), reason=reason)


def check_no_sign(tokens: list[Token]) -> None:
    """`correct r3 +2` is a forgotten bonus, and must not turn the die into a 2."""
    bare = [token.text for token in split(tokens)[0] if not token.in_quotes]
    if signed := next((text for text in bare[1:] if text[0] in "+-−" and whole(text) is not None), None):
        message = f"{quoted(signed)} is a bonus, and not a die's face."
        raise Refusal("impossible_face", message, f"Add it with `gm: bonus {bare[0]} {signed}`.")


def _spelled(token: Token) -> str:
    text = '"' + re.sub(rf"([{QUOTES}\\])", r"\\\1", token.text) + '"' if token.in_quotes else token.text
    return f"{token.key}={text}" if token.key else text
