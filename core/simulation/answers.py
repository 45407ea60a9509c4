"""Legal answers to a decision in any rule system: one at random, or a short list worth comparing."""

from collections.abc import Iterator, Mapping
from itertools import islice, zip_longest
from random import Random

from roundlog.core.kit import (
    Choice,
    Decision,
    Flag,
    Number,
    OneOf,
    Option,
    TableFlag,
    TableOption,
    Targets,
    Text,
)
from roundlog.core.kit.options import Param, Several
from roundlog.core.referee import binding
from roundlog.events.commands import Value
from roundlog.projections.sight import GM, Sight

_ANY_WORDS = "something"
_FEW_NUMBERS = 5

Values = dict[str, Value]


def at_random(options: Mapping[str, Option], chance: Random) -> Choice:
    """Each option is as likely as any other. So is each value, and an optional one is given half the time."""
    option = chance.choice(list(options.values()))
    values: Values = {}
    for name, param in _params(option).items():
        if isinstance(param, Number):
            values[name] = chance.randint(param.low, param.high)
        elif isinstance(param, Several) and (param.required or chance.random() < 0.5) and param:
            count = chance.randint(1, min(len(param), param.most or len(param)))
            values[name] = tuple(chance.sample([fighter.id for fighter in param], count))
        elif (param.required or chance.random() < 0.5) and (legal := _legal(param)):
            values[name] = chance.choice(legal)
    return Choice(option.name, **_without_barred_flags(option, values))


def check_legal(choice: object, decision: Decision, options: Mapping[str, Option]) -> None:
    if not isinstance(choice, Choice):
        raise TypeError(f"it gave {choice!r:.60}")
    fighter = decision.fighter
    option = binding.find_option(choice.option, options, fighter.name)
    binding.bind(option, choice._as_sent(), (), Sight(GM, fighter._scene.combat))


def answers_to(
    decision: Decision, options: Mapping[str, Option], usual: tuple[str, Values], most: int
) -> list[tuple[str, Values]]:
    """The `usual` answer and every option; then, up to `most`, each with one value changed."""
    answers = [usual]
    # A blow that the table settles costs nothing and always lands, so it is no choice to weigh.
    options = {name: option for name, option in options.items() if not isinstance(option, TableOption)}
    for name, option in options.items():
        tried = [(name, values) for values in _at_foe_and_friend(option, usual[1], decision.fighter.side)]
        answers += [each for each in tried if each not in answers]
    variants = [_variants(option, usual[1]) for option in options.values()]
    for layer in zip_longest(*variants):
        for name, values in zip(options, layer, strict=True):
            if len(answers) >= most:
                return answers
            if values is not None and (name, values) not in answers:
                answers.append((name, values))
    return answers


def _at_foe_and_friend(option: Option, preferred: Values, side: str) -> Iterator[Values]:
    """Nothing says whether an option helps or harms, so one that can be aimed at either is tried on both."""
    plain = _plain(option, preferred)
    yield plain
    for name, param in _params(option).items():
        if isinstance(param, Targets) and param.required:
            is_a_friend = dict(zip(_legal(param), [each.side == side for each in param], strict=True))
            other = (value for value, friend in is_a_friend.items() if friend != is_a_friend[plain[name]])
            yield from (plain | {name: value} for value in islice(other, 1))


def _plain(option: Option, preferred: Values) -> Values:
    plain: Values = {}
    for name, param in _params(option).items():
        if param.required:
            plain[name] = preferred[name] if preferred.get(name) in _legal(param) else _legal(param)[0]
        elif isinstance(param, OneOf) and param.default is not None:
            plain[name] = param.default
    return plain


def _variants(option: Option, preferred: Values) -> Iterator[Values]:
    params, plain = _params(option), _plain(option, preferred)
    # The parameters take turns, so that a crowd of foes does not push out the stances.
    changes = [
        [{name: value} for value in _legal(param)]
        for name, param in params.items()
        if not isinstance(param, Text)
    ]
    for layer in zip_longest(*changes):
        for change in filter(None, layer):
            yield _without_barred_flags(option, plain | change)


def _params(option: Option) -> dict[str, Param]:
    """Those that are the fighter's own to choose."""
    return {name.rstrip("_"): param for name, param in option.params.items() if not _is_granted(param)}


def _is_granted(param: Param) -> bool:
    return isinstance(param, TableFlag) or (
        isinstance(param, Text) and bool(param.example) and not param.required
    )


def _legal(param: Param) -> list[Value]:
    """Its values; of a long range of numbers, the ends and the middle."""
    match param:
        case Several():
            return [(fighter.id,) for fighter in param]
        case Targets():
            return [fighter.id for fighter in param]
        case OneOf():
            return list(param.values)
        case Number() if param.high - param.low < _FEW_NUMBERS:
            return list(range(param.low, param.high + 1))
        case Number():
            return [param.low, param.high, (param.low + param.high) // 2]
        case Text():
            return [param.example or _ANY_WORDS]
        case Flag():
            return [True]


def _without_barred_flags(option: Option, values: Values) -> Values:
    params = _params(option)

    def is_barred(param: Param) -> bool:
        bars = param.not_with.items() if isinstance(param, Flag) else ()
        return any(values.get(other.rstrip("_")) in barred for other, barred in bars)

    return {name: value for name, value in values.items() if not is_barred(params[name])}
