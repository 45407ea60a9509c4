"""Matching what someone typed to fighters, options and their values.

Only fighters whom the sender knows of are matched or named, so an error gives nothing away.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from roundlog.core.kit import Decision, Flag, Number, OneOf, Option, Targets, Text
from roundlog.core.kit.options import Param, Several, TwoWays
from roundlog.core.kit.table import Amount, TableOption
from roundlog.core.language.lexicon import Lexicon
from roundlog.core.language.lexicon import find_fighter as find_fighter
from roundlog.core.language.names import did_you_mean, find_keyword, keyword, listed
from roundlog.core.language.tokens import truth, whole
from roundlog.core.referee.short_names import lengthened
from roundlog.events import limits
from roundlog.events.commands import Answer, Value
from roundlog.events.refusal import Refusal, quoted
from roundlog.projections.sight import Sight

_AMOUNT = re.compile(r"\(?(\d|d[\d%])", re.IGNORECASE)
_CARRY_ON = tuple("+-*/(,")  # after one of these, a number is more of the same


def visible(options: Mapping[str, Option], sight: Sight) -> Mapping[str, Option]:
    """Without those that could only be aimed at someone unknown, or that are not this player's to say."""
    if sight.sees_all:
        return options
    return {
        name: option
        for name, option in options.items()
        if _can_be_aimed(option, sight) and not _is_barred(option, sight)
    }


def _can_be_aimed(option: Option, sight: Sight) -> bool:
    for param in option.params.values():
        if param.required and isinstance(param, Targets) and not any(sight.knows(f.id) for f in param):
            return False
    return True


def check_allowed(typed: str, options: Mapping[str, Option], sight: Sight) -> None:
    name = None if sight.sees_all else find_keyword(typed, options)
    if name and _is_barred(options[name], sight):
        hint = "Ask the GM to send it, to give you real dice, or to say `gm: allow` for your fighter."
        raise Refusal("forbidden", f"While the engine rolls your dice, only the GM can say `{name}`.", hint)


def _is_barred(option: Option, sight: Sight) -> bool:
    if not isinstance(option, TableOption):
        return False
    fighter = sight.combat.fighters[option.fighter]
    return fighter.dice == "engine" and not fighter.allowed


def spelt_out(answer: Answer, names: Collection[str], passing: Sequence[str] = ()) -> Answer:
    """With its first words moved into an option's name of several, as in `cast hold person Orc`.

    Any of a system's words for `passing` stands for the one that is offered.
    """
    if answer.option in passing and answer.option not in names:
        return replace(answer, option=next((name for name in passing if name in names), answer.option))
    if not answer.words:
        return answer
    # A family may have an option of its bare name too, for what it lacks. That one takes named values.
    is_family = any(name.startswith(f"{answer.option} ") for name in names)
    if answer.option in names and not is_family:
        return answer
    for count in range(min(len(answer.words), 8), 0 if is_family and not answer.values else -1, -1):
        if name := find_keyword(" ".join([answer.option, *answer.words[:count]]), names):
            return replace(answer, option=name, words=answer.words[count:])
    if any(keyword(name).startswith(f"{keyword(answer.option)}-") for name in names):
        return replace(answer, option=f"{answer.option} {answer.words[0]}")  # for the refusal to quote
    return answer


def chosen(
    answer: Answer,
    decision: Decision,
    options: Mapping[str, Option],
    sight: Sight,
    passing: Sequence[str] = (),
) -> tuple[Option, dict[str, Value]]:
    """The option that an answer names, and its values. One that the rules forbid needs `free`."""
    name = decision.fighter.name
    try:
        said = spelt_out(answer, options, passing)
        option = find_option(said.option, options, name)
        values = bind(option, said.values, said.words, sight)
    except Refusal as refusal:
        reasons = {each.name: (each, why) for each, why in decision.forbidden()}
        if in_full := lengthened(answer, [*options.values(), *[each for each, _ in reasons.values()]]):
            return chosen(in_full, decision, options, sight, passing)
        said = spelt_out(answer, [*options, *reasons])
        if not (barred := find_keyword(said.option, reasons)):
            raise
        option, why = reasons[barred]
        check_allowed(barred, {barred: option}, sight)
        try:
            values = bind(option, said.values, said.words, sight)
        except Refusal:
            if barred in options:
                raise refusal from None
            if not why:
                raise
            values = {}
        if values.get("free") or not why:
            return option, values
        raise Refusal("illegal_option", f"{name} {why}.", "Add `free` to do it all the same.") from None
    if option.guard:
        option.guard(**arguments(option, values))
    return option, values


def find_option(typed: str, options: Mapping[str, Option], who: str) -> Option:
    name = typed if typed in options else find_keyword(typed, options)
    if name is None:
        hint = f"{did_you_mean(typed, options)}{who} can choose {listed(options, most=30)}."
        raise Refusal("illegal_option", f"{who} cannot {quoted(typed)} now.", hint)
    return options[name]


def bind(option: Option, named: Mapping[str, Value], words: Sequence[str], sight: Sight) -> dict[str, Value]:
    """An option's values, checked, by the names that are typed. Fighters are given by id."""
    params = {name.rstrip("_"): param for name, param in option.params.items()}
    given: dict[str, Value] = {}
    for key, value in named.items():
        name = key if key in params else find_keyword(key, params)
        if name is None or name in given:
            raise _illegal(f"{option.name} takes no {'second ' if name else ''}{quoted(key)}.", option)
        given[name] = value
    if words:
        _place(_less_the_rest_of_names(words, params, given), params, given, option, sight)
    values: dict[str, Value] = {}
    for name, param in params.items():
        if name in given:
            if (value := _checked(name, param, given[name], option, sight)) is not False:
                values[name] = value
        elif param.required:
            raise _illegal(f"{option.name} needs its {name}{_legal(param, sight, ': ')}.", option)
        elif isinstance(param, OneOf) and param.default is not None:
            values[name] = param.default
    for name, value in values.items():
        if value is True and isinstance(param := params[name], Flag):
            for other, barred in param.not_with.items():
                if values.get(other.rstrip("_")) in barred:
                    raise _illegal(f"{name} is not allowed with that {other.rstrip('_')}.", option)
    return values


def without_the_lost(option: Option, values: Mapping[str, Value]) -> dict[str, Value]:
    """Old values, less those among several targets who can no longer be chosen, if any others can."""
    kept = dict(values)
    for name, param in option.params.items():
        if isinstance(param, Several) and isinstance(ids := kept.get(name.rstrip("_")), tuple):
            legal = tuple([id for id in ids if id in param.members and id not in param.excluded])
            kept[name.rstrip("_")] = legal or ids
    return kept


def arguments(option: Option, values: Mapping[str, Value]) -> dict[str, Any]:
    """Bound values as the option's `then` takes them."""
    taken: dict[str, Any] = {}
    for name, param in option.params.items():
        if (value := values.get(name.rstrip("_"))) is not None:
            if not isinstance(param, Targets):
                taken[name] = value
            elif isinstance(value, tuple):
                taken[name] = tuple([param.members[id] for id in value])
            else:
                taken[name] = param.members[str(value)]
    return taken


def wording(option: Option, taken: Mapping[str, Any]) -> str:
    """A choice as it follows the fighter's name: `attacks Cedric (aggressive, charge)`."""
    if not taken:
        return option.says or f"chooses {option.name}"
    says = option.saying(taken) if isinstance(option, TwoWays) else option.says or f"chooses {option.name}"
    shown, extras = {}, []
    for name, value in taken.items():
        param = option.params[name]
        if isinstance(param, Several):
            shown[name] = text = ", ".join([fighter.name for fighter in value])
        else:
            shown[name] = text = value.name if isinstance(param, Targets) else str(value)
        if f"{{{name}}}" not in says + option.says:
            label = name.rstrip("_")
            bare = isinstance(param, OneOf) and param.bare and not name.endswith("_")
            extras.append(label if isinstance(param, Flag) else text if bare else f"{label}: {text}")
    return (says.format_map(shown) if shown else says) + (f" ({', '.join(extras)})" if extras else "")


def _less_the_rest_of_names(
    words: Sequence[str], params: Mapping[str, Param], given: dict[str, Value]
) -> list[str]:
    """A named choice takes back the bare words that complete it, as in `with=light crossbow`."""
    left = list(words)
    for name, begun in given.items():
        if isinstance(param := params[name], OneOf) and not find_keyword(str(begun), param.values):
            runs = ((n, n + count) for count in range(8, 0, -1) for n in range(min(len(left), 50)))
            for start, end in runs:
                if choice := find_keyword(" ".join([str(begun), *left[start:end]]), param.values):
                    given[name] = choice
                    del left[start:end]
                    break
    return left


def _place(
    words: list[str], params: Mapping[str, Param], given: dict[str, Value], option: Option, sight: Sight
) -> None:
    """Bare words: the required values in order, then flags and optional choices in any order.

    Optional fighters can be bare too, where the option takes no others.
    """
    target_lists = [name for name, param in params.items() if isinstance(param, Targets)]
    needed = [name for name, param in params.items() if param.required and name not in given]
    while words:
        flag = _flag_for(words, params, given) if len(words) > len(needed) else None
        if not needed and flag is None and len(target_lists) == 1 and target_lists[0] not in given:
            needed = target_lists[:]
        if needed and (flag is None or _leading(words, params[needed[0]], sight)):
            name = needed.pop(0)
            param = params[name]
            last_text = isinstance(param, Text) and not needed
            own = words[: len(words) - len(needed)]
            if isinstance(param, Several) and needed and isinstance(params[needed[0]], Amount):
                count = _until_an_amount(words, sight)
            elif isinstance(param, Several):
                count = _until_a_flag(own, params, given)
            elif isinstance(param, Amount):
                count = next((n for n in range(len(words), 1, -1) if param.accepts(" ".join(words[:n]))), 1)
            else:
                count = len(words) if last_text else _leading(own, param, sight) or 1
            given[name] = " ".join(words[:count])
        elif flag is not None:
            name, count = flag
            given[name] = True if isinstance(params[name], Flag) else " ".join(words[:count])
        elif name := _text_after_an_amount(params, given):
            given[name], count = " ".join(words), len(words)
        else:
            near = did_you_mean(words[0], _bare_words(params, given))
            raise _illegal(f"{quoted(words[0])} does not go with {option.name} here. {near}".strip(), option)
        del words[:count]


def _until_an_amount(words: list[str], sight: Sight) -> int:
    """How many words a list of names takes: in `hit Goblin 2 14`, all before the last number or dice."""
    starts = [
        n for n in range(1, len(words)) if _AMOUNT.match(words[n]) and not words[n - 1].endswith(_CARRY_ON)
    ]
    if not starts:
        return len(words)
    last_name = " ".join(words[: starts[-1] + 1]).rpartition(",")[2]
    return starts[-1] + bool(Lexicon(sight).exactly(last_name))  # `hit Goblin 2` lacks its amount


def _text_after_an_amount(params: Mapping[str, Param], given: Mapping[str, Value]) -> str:
    """The name of the optional words that can follow an amount, such as its kind, if there are any."""
    if not any(isinstance(param, Amount) for param in params.values()):
        return ""
    return next((name for name, param in params.items() if type(param) is Text and name not in given), "")


def _until_a_flag(words: list[str], params: Mapping[str, Param], given: Mapping[str, Value]) -> int:
    """How many words a list of names takes. After a comma there is always another name."""
    ends = (
        n for n in range(1, len(words)) if words[n - 1][-1:] != "," and _flag_for(words[n:], params, given)
    )
    return next(ends, max(len(words), 1))


def _flag_for(
    words: list[str], params: Mapping[str, Param], given: Mapping[str, Value]
) -> tuple[str, int] | None:
    for name, param in params.items():
        if param.required or name in given:
            continue
        if isinstance(param, Flag) and keyword(words[0]) == keyword(name):
            return name, 1
        if isinstance(param, Number) and whole(words[0]) is not None:
            return name, 1
        if isinstance(param, OneOf) and param.bare and (count := _leading(words, param, None)):
            return name, count
    return None


def _bare_words(params: Mapping[str, Param], given: Mapping[str, Value]) -> Iterator[str]:
    for name, param in params.items():
        if name not in given and isinstance(param, Flag | OneOf):
            yield from param.values if isinstance(param, OneOf) else [name]


def _leading(words: Sequence[str], param: Param, sight: Sight | None) -> int:
    """How many of the first words spell a whole name, so that `Thug 2` needs no quotes."""
    for count in range(min(len(words), 8), 0, -1):
        name = " ".join(words[:count])
        if isinstance(param, Targets) and sight and Lexicon(sight).exactly(name):
            return count
        if isinstance(param, OneOf) and find_keyword(name, param.values):
            return count
    return 0


def _checked(name: str, param: Param, value: Value, option: Option, sight: Sight) -> Value:
    match param:
        case Several() if isinstance(value, str | tuple) and value:
            return _several(name, param, (value,) if isinstance(value, str) else value, option, sight)
        case Targets() if isinstance(value, str):
            targets = param
            if value in targets.members and value not in targets.excluded and sight.knows(value):
                return value

            def is_legal(id: str) -> bool:
                return id in targets.members and id not in targets.excluded

            id = find_fighter(value, sight, is_legal)
            if is_legal(id):
                return id
            value = sight.combat.fighters[id].name
        case OneOf() if not isinstance(value, bool | tuple):
            if chosen := value in param.values or find_keyword(str(value), param.values):
                return value if chosen is True else chosen
            if len(fitting := _starting(str(value), param.values)) == 1:
                return fitting[0]
        case Number():
            number = whole(value) if isinstance(value, str) else value
            if type(number) is int and param.low <= number <= param.high:
                return number
        case Text() if isinstance(value, str) and value.strip():
            if len(value) > limits.NOTE_LENGTH:
                raise limits.over_limit(f"That {name}", limits.NOTE_LENGTH, "characters")
            if param.accepts(value):
                return value.strip()
        case Flag():
            flag = truth(value) if isinstance(value, str) else value
            if isinstance(flag, bool):
                return flag
    legal = _legal(param, sight, "; it can be ")
    raise _illegal(f"{quoted(value)} cannot be the {name} for {option.name}{legal}.", option)


def _several(name: str, param: Several[Any], typed: Sequence[str], option: Option, sight: Sight) -> Value:
    """Of a side or a range, those who can be named. Anyone named outright must be one of them."""

    def is_legal(id: str) -> bool:
        return id in param.members and id not in param.excluded

    lexicon, ids = Lexicon(sight), list[str]()
    for each in typed if all(map(sight.knows, typed)) else lexicon.group(typed, is_legal):
        if not (legal := [each] if is_legal(each) else list(filter(is_legal, lexicon.members([each])))):
            wrong = sight.combat.fighters[each].name if each in sight.combat.fighters else each
            could = _legal(param, sight, "; they can be ")
            raise _illegal(f"{quoted(wrong)} cannot be among the {name} for {option.name}{could}.", option)
        ids += legal
    ids = ids if param.repeats else list(dict.fromkeys(ids))
    if param.most is not None and len(ids) > param.most:
        raise _illegal(f"{option.name} takes at most {param.most} {name}, and that is {len(ids)}.", option)
    return tuple(ids)


def _starting(typed: str, values: Iterable[str]) -> list[str]:
    return [value for value in values if keyword(typed) and keyword(value).startswith(keyword(typed))]


def _legal(param: Param, sight: Sight, lead: str) -> str:
    match param:
        case Targets():
            legal = listed(fighter.name for fighter in param if sight.knows(fighter.id))
        case OneOf():
            legal = listed(param.values)
        case Number():
            legal = f"{param.low} to {param.high}"
        case Flag():
            legal = "true or false"
        case Amount():
            legal = "a number or dice"
        case Text():
            legal = f'written like "{param.example}"' if param.example else "any words"
    return lead + legal if legal else ""


def _illegal(message: str, option: Option) -> Refusal:
    parts = [option.name]
    for name, param in option.params.items():
        label = name.rstrip("_")
        if param.required:
            parts.append(label.upper() + (", …" if isinstance(param, Several) else ""))
        elif isinstance(param, OneOf) and param.bare and label == name:
            parts.append(f"[{'|'.join(param.values)}]")
        else:
            parts.append(f"[{label}]" if isinstance(param, Flag) else f"[{label}=…]")
    return Refusal("illegal_value", message[0].upper() + message[1:], f"Write `{' '.join(parts)}`.")
