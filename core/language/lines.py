"""Command lines, parsed into their typed form. Names stay as typed: parsing needs no fight."""

import re
from typing import Any, NamedTuple, get_args

from msgspec import inspect as types

from roundlog.core.language.names import find_keyword, keyword
from roundlog.events import commands as cmd
from roundlog.events import limits
from roundlog.events.refusal import Refusal, quoted

_TABLE_VERBS = {cmd.tag_of(verb): verb for verb in (cmd.Undo, cmd.Redo, cmd.Dispute, cmd.Cut)}
GM_VERBS: dict[str, type[cmd.Command]] = {
    "roll" if verb is cmd.FreeRoll else cmd.tag_of(verb): verb
    for verb in (*get_args(cmd.Ruling), cmd.Close, *get_args(cmd.Word))
    if verb is not cmd.Special
}
# Optional fields that may also be given as a bare word, after the required ones.
_BARE = {cmd.Undo: "to", cmd.Dispute: "reason", cmd.Always: "options", cmd.Revive: "hp", cmd.Copy: "count"}
_BARE |= {cmd.Modifier: "plus"}
_PROSE = ("reason", "text", "words", "name", "dice", "side")

_QUOTES = '"“”„«»'
# A matched pair of marks can hold those of another style. Failing that, any mark closes any other.
_PAIRS = (('"', '"'), ("“", "”"), ("„", "“”"), ("«", "»"), (_QUOTES, _QUOTES))
_PHRASE = "({})".format("|".join(rf"[{start}](?:[^{end}\\]|\\.)*[{end}]" for start, end in _PAIRS))
_TOKEN = re.compile(rf"\s*(?:([\w.-]+)\s*=\s*)?(?:{_PHRASE}|([^\s{_QUOTES}]+))", re.DOTALL)
_SPEAKER = re.compile(rf"\s*(?:{_PHRASE}\s*|([^:：{_QUOTES}]+))[:：]", re.DOTALL)
_WHOLE = re.compile(r"[-+−]?\d{1,30}")
_TRUTH = {"true": True, "yes": True, "false": False, "no": False}


class _Word(NamedTuple):
    key: str | None
    text: str
    in_quotes: bool


def is_blank(line: str) -> bool:
    return line.strip()[:1] in ("", "#")


def parse(line: str) -> cmd.Sendable:
    if len(line) > limits.LINE_LENGTH:
        raise limits.over_limit("That line", limits.LINE_LENGTH, "characters")
    line = line.lstrip("\ufeff")
    speaker = _SPEAKER.match(line)
    if speaker is None or re.match(r"\s*dispute\s+r?\d+\b|\s*cut\s[^:]*$", line, re.IGNORECASE):
        return cmd.checked(_table_command(_words(line), line))
    name = _unescape(speaker[1]) if speaker[1] is not None else speaker[2].strip()
    words = _words(line[speaker.end() :])
    if not words or words[0].key or not name:
        raise _bad(f"{quoted(line.strip())} does not say who does what.")
    verb, rest = words[0].text, words[1:]
    return cmd.checked(_gm_command(verb, rest) if keyword(name) == "gm" else _answer(name, verb, rest))


def whole(text: str) -> int | None:
    text = text.strip()
    return int(text.replace("−", "-")) if _WHOLE.fullmatch(text) else None


def truth(text: str) -> bool | None:
    return _TRUTH.get(text.strip().lower())


def usage(verb: str) -> str:
    """How a table or GM command is written, such as `gm: heal FIGHTER AMOUNT [reason=…]`."""
    command = _TABLE_VERBS.get(verb) or GM_VERBS[verb]
    fields = _fields(command)
    parts = [verb if verb in _TABLE_VERBS else f"gm: {verb}"]
    for name, field in fields.items():
        if name == "values":
            parts.append("FIELD=VALUE…")
        elif name in _positional(command):
            shown = ("to ENTRY" if name == "to" else name.upper()) + ("…" if _is_list(field) else "")
            parts.append(shown if field.required or name == "file" else f"[{shown}]")
        elif not _is_list(field):
            parts.append(f"[{name}]" if _is_flag(field) else f"[{name}=…]")
    return " ".join(parts)


def _words(text: str) -> list[_Word]:
    words, at, text = [], 0, text.rstrip()
    while at < len(text):
        token = _TOKEN.match(text, at)
        if token is None:
            raise _bad("A quotation mark is not closed.", 'Close it, or write \\" for one inside a phrase.')
        key, phrase, bare = token.groups()
        if bare and not key and re.match(r"#(?!\d)", bare):  # "door #3" is no comment
            break
        words.append(_Word(key, bare if phrase is None else _unescape(phrase), phrase is not None))
        at = token.end()
    return words


def _unescape(phrase: str) -> str:
    return re.sub(rf"\\([{_QUOTES}\\])", r"\1", phrase[1:-1])


def _table_command(words: list[_Word], line: str) -> cmd.Command:
    if not words:
        raise _bad("The line is empty.")
    verb = keyword(words[0].text)
    if verb in GM_VERBS and verb != "roll":
        raise _bad(f"{quoted(words[0].text)} is the GM's word.", f"Write `{usage(verb)}`.")
    if verb not in _TABLE_VERBS:
        raise _bad(f"{quoted(line.strip())} does not say who is speaking.")
    rest = words[1:]
    if verb == "undo" and len(rest) > 1 and keyword(rest[0].text) == "to":
        rest = rest[1:]
    return _fill(_TABLE_VERBS[verb], verb, rest)


def _gm_command(verb: str, words: list[_Word]) -> cmd.Command:
    known = keyword(verb)
    if command := GM_VERBS.get(known) or _TABLE_VERBS.get(known):
        if known in _TABLE_VERBS:
            return _table_command([_Word(None, verb, False), *words], verb)
        return _fill(command, known, words)
    bare, values = _split(words)
    fighter = _take_name(bare, spare=len(bare) - 1, greedy=False) if bare else "?"
    reason = values.pop("reason", "")
    return cmd.Special(verb, fighter, dict(values), tuple(word.text for word in bare), reason=reason)


def _answer(fighter: str, option: str, words: list[_Word]) -> cmd.Command:
    bare, values = _split(words)
    said = tuple(word.text for word in bare)
    match keyword(option):
        case "roll" if not values and [keyword(word) for word in said] == ["engine"]:
            return cmd.Roll(fighter, engine=True)
        case "roll" if not values:
            return cmd.Roll(fighter, _faces(said, f"Write `{fighter}: roll` and each die's face."))
        case "always" if not values:
            return cmd.Always(fighter, () if [keyword(word) for word in said] == ["ask"] else said)
        case _:
            return cmd.Answer(fighter, option, dict(values), said)


def _split(words: list[_Word]) -> tuple[list[_Word], dict[str, str]]:
    values: dict[str, str] = {}
    for word in words:
        if word.key is not None:
            if find_keyword(word.key, values):
                raise _bad(f"{quoted(word.key)} is given twice.", "Give it once.")
            values[word.key] = word.text
    return [word for word in words if word.key is None], values


def _fill(command: type[cmd.Command], verb: str, words: list[_Word]) -> cmd.Command:
    """Match words to a command's fields: `key=value` and flags by name, and the rest in order."""
    fields, hint = _fields(command), f"Write `{usage(verb)}`."
    bare, named = _split(words)
    values: dict[str, Any] = {}
    if command is cmd.Edit:
        values["values"] = {key: named.pop(key) for key in list(named) if keyword(key) != "reason"}
    for key, text in named.items():
        name = find_keyword(key, fields)
        if name is None or _is_list(fields[name]) or name == "values":
            raise _bad(f"{quoted(verb)} takes no {quoted(key)}.", hint)
        values[name] = _convert(fields[name], [text], hint)
    if command in (cmd.Heal, cmd.Hurt) and "reason" not in values:
        values["reason"] = _take_reason(bare)
    wanted = [fields[name] for name in _positional(command) if name not in values]
    while len(bare) > max(sum(field.required for field in wanted), 1) and not bare[-1].in_quotes:
        flag = fields.get(keyword(bare[-1].text))
        if flag is None or not _is_flag(flag):
            break
        if command is cmd.Note and not bare[0].in_quotes:
            raise _bad("It is not clear whether `secret` is part of the note.", "Put the note in quotes.")
        values[flag.name] = bool(bare.pop())
    for place, field in enumerate(wanted):
        if bare:
            values[field.name] = _convert(field, _take(field, wanted[place + 1 :], bare), hint)
        elif field.required:
            raise _bad(f"{quoted(verb)} needs its {field.name}.", hint)
    if bare:
        raise _bad(f"{quoted(bare[0].text)} is one word too many.", hint)
    return command(**values)


def _take(field: types.Field, later: list[types.Field], bare: list[_Word]) -> list[str]:
    """Remove and return the words that belong to a field. Names and prose need no quotes if it is clear."""
    if field.name in ("fighter", "who"):
        spare = len(bare) - 1 - sum(other.required for other in later)
        spare -= any(other.name == "plus" for other in later) and whole(bare[-1].text) is not None
        return [
            _take_name(
                bare, spare, greedy=not any(other.name in _PROSE or _is_list(other) for other in later)
            )
        ]
    rest = _is_list(field) or (field.name in _PROSE and not later)
    texts = [bare.pop(0).text for _ in range(len(bare) if rest else 1)]
    if field.name == "fighters":
        return _join_numbers([text.strip(",") for text in texts])
    return texts


def _take_reason(bare: list[_Word]) -> str:
    """Whatever follows the amount, as in `hurt Thug 2 falling rock`."""
    numbers = [place for place, word in enumerate(bare) if place and whole(word.text) is not None]
    after = numbers[-1] + 1 if numbers else len(bare)
    return " ".join([bare.pop(after).text for _ in bare[after:]])


def _take_name(bare: list[_Word], spare: int, *, greedy: bool) -> str:
    """A number after a name is part of it (`Goblin 2`), if the other fields can do without."""
    name = [bare.pop(0)]
    while spare > 0 and not name[0].in_quotes and not bare[0].in_quotes:
        if not greedy and (len(name) > 1 or not bare[0].text.isdecimal()):
            break
        name.append(bare.pop(0))
        spare -= 1
    return " ".join(word.text for word in name)


def _join_numbers(texts: list[str]) -> list[str]:
    names: list[str] = []
    for text in filter(None, texts):
        if names and text.isdecimal():
            names[-1] += f" {text}"
        else:
            names.append(text)
    return names


def _convert(field: types.Field, texts: list[str], hint: str) -> object:
    text, kind = " ".join(texts), _kind(field)
    if field.name == "faces":
        return _faces(texts, hint)
    if isinstance(kind, types.VarTupleType):
        return tuple(texts)
    if isinstance(kind, types.LiteralType):
        return keyword(text)
    if not isinstance(kind, types.IntType | types.BoolType):
        return text
    value = truth(text) if _is_flag(field) else whole(text.lstrip("rR") if field.name == "roll" else text)
    if value is None:
        expected = "true or false" if _is_flag(field) else "a whole number"
        raise _bad(
            f"{quoted(text)} is not {'a roll, such as r4' if field.name == 'roll' else expected}.", hint
        )
    return value


def _faces(texts: list[str] | tuple[str, ...], hint: str) -> tuple[int, ...]:
    faces = []
    for text in " ".join(texts).replace(",", " ").split():
        if (face := whole(text)) is None:
            raise Refusal("impossible_face", f"{quoted(text)} is not a die's face.", hint)
        faces.append(face)
    return tuple(faces)


_FIELDS: dict[type[cmd.Command], dict[str, types.Field]] = {}


def _fields(command: type[cmd.Command]) -> dict[str, types.Field]:
    if command not in _FIELDS:
        described = types.type_info(command)
        assert isinstance(described, types.StructType)
        _FIELDS[command] = {field.name: field for field in described.fields}
    return _FIELDS[command]


def _positional(command: type[cmd.Command]) -> list[str]:
    if command is cmd.Join:
        return ["file", "name"]
    fields = _fields(command).values()
    return [f.name for f in fields if (f.required and f.name != "values") or f.name == _BARE.get(command)]


def _kind(field: types.Field) -> types.Type:
    return field.type.types[0] if isinstance(field.type, types.UnionType) else field.type


def _is_list(field: types.Field) -> bool:
    return isinstance(field.type, types.VarTupleType)


def _is_flag(field: types.Field) -> bool:
    return isinstance(field.type, types.BoolType)


def _bad(
    message: str, hint: str = "Write it like `Mara: punch Thug`, `gm: heal Mara 3` or `undo`."
) -> Refusal:
    return Refusal("bad_line", message, hint)
