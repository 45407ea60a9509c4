"""Random answers, made as a client would make them: from what the status describes, and nothing else."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from random import Random

from roundlog.events.commands import Value
from roundlog.projections.status import Lists, Offer, Parameter, Prompt, Status

_WORDS = ("over the bar", 'a "feint" at {foe}', "Zoë’s trick: #2", "7")


def answerable(status: Status) -> list[Prompt]:
    """Of a fighter's prompts of one kind, a line answers the first."""
    return list({(p.fighter, p.kind): p for p in reversed(status.prompts)}.values())[::-1]


def unasked(status: Status) -> list[Prompt]:
    """The offers out of turn that a line reaches: an option at a fighter's own prompt comes first."""
    asked = {(prompt.fighter, offer.name) for prompt in status.prompts for offer in prompt.options}
    return [p for p in status.out_of_turn if all((p.fighter, offer.name) not in asked for offer in p.options)]


def legal_answer(prompt: Prompt, lists: Lists, luck: Random, chosen: Counter[str]) -> str:
    """Options that have seldom been `chosen` are favoured, so that rare ones get their chance."""
    if prompt.kind == "roll":
        return f"{prompt.fighter}: roll {'engine' if luck.random() < 0.1 else faces_for(prompt.dice, luck)}"
    counts = [chosen[offer.name] * (5 if offer.common else 1) for offer in prompt.options]
    [offer] = luck.choices(prompt.options, [1 / (1 + count) ** 2 for count in counts])
    chosen[offer.name] += 1
    return answer_with(prompt, offer, legal_values(offer, lists, luck))


def faces_for(dice: tuple[int, ...], luck: Random) -> str:
    """Rules turn on the lowest and highest faces, and on ties, so the extremes come up often."""
    return " ".join(str(_between(1, sides, luck)) for sides in dice)


def legal_values(offer: Offer, lists: Lists, luck: Random) -> dict[str, Value]:
    given = [param for param in offer.params if param.required or luck.random() < 0.4]
    values = {param.name: _legal_value(param, lists, luck) for param in given}
    in_effect = {param.name: param.default for param in offer.params} | values
    for param in given:
        if any(in_effect.get(other) in barred for other, barred in param.not_with.items()):
            del values[param.name]
    return values


def answer_with(prompt: Prompt, offer: Offer, values: Mapping[str, Value]) -> str:
    return f"{prompt.fighter}: {written(offer.name)} {spelled(values)}".rstrip()


def spelled(values: Mapping[str, Value]) -> str:
    return " ".join(f"{name}={written(value)}" for name, value in values.items())


def written(value: Value) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return text if re.fullmatch(r"[\w-]+", text) else '"' + re.sub(r'(["“”„«»\\])', r"\\\1", text) + '"'


def illegal_answers(status: Status, luck: Random) -> Iterator[str]:
    """Lines that the status rules out."""
    yield from ("gm: heal nobody-at-all 1", "gm: correct r999999 1", f"undo to {status.entry + 1}")
    may_act = {*status.waiting, *(prompt.fighter for prompt in status.out_of_turn)}
    yield from (f"{fighter.id}: pass" for fighter in status.fighters if fighter.id not in may_act)
    for prompt in [*answerable(status), *unasked(status)]:
        yield f"{prompt.fighter}: no-such-option"
        if prompt.kind == "roll":
            yield f"{prompt.fighter}: roll {' '.join(str(sides + 1) for sides in prompt.dice)}"
            yield f"{prompt.fighter}: roll {faces_for((*prompt.dice, 4), luck)}"
        for offer in prompt.options:
            values = legal_values(offer, status.lists, luck)
            for param in offer.params:
                for wrong in _illegal_values(param, status):
                    yield answer_with(prompt, offer, {**values, **wrong})
                if param.required:
                    yield answer_with(prompt, offer, {k: v for k, v in values.items() if k != param.name})


def _legal_value(param: Parameter, lists: Lists, luck: Random) -> Value:
    match param.kind:
        case "fighter":
            return luck.choice(_fighters_for(param, lists))
        case "fighters":
            legal = _fighters_for(param, lists)
            return ",".join(luck.sample(legal, luck.randint(1, min(len(legal), param.max or 3))))
        case "choice":
            return luck.choice(param.values)
        case "number":
            return _between(param.min or 0, param.max or 0, luck)
        case "text":
            return luck.choice(param.values or _WORDS)
        case "flag":
            return True


def _illegal_values(param: Parameter, status: Status) -> Iterator[Mapping[str, Value]]:
    match param.kind:
        case "fighter" | "fighters":
            legal = _fighters_for(param, status.lists)
            if param.max and len(legal) > param.max:
                yield {param.name: ",".join(legal)}
            yield from ({param.name: fighter.id} for fighter in status.fighters if fighter.id not in legal)
        case "choice":
            yield {param.name: "no-such-value"}
        case "number":
            yield from ({param.name: number} for number in ((param.min or 0) - 1, (param.max or 0) + 1))
        case "text":
            yield {param.name: " "}
        case "flag":
            for other, barred in param.not_with.items():
                yield {param.name: True, other: barred[0]}


def _fighters_for(param: Parameter, lists: Lists) -> list[str]:
    return [id for id in lists[param.among or ""] if id not in param.without]


def _between(low: int, high: int, luck: Random) -> int:
    return luck.choice((low, high)) if luck.random() < 0.25 else luck.randint(low, high)
