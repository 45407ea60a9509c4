"""Commands of every kind, made from their own types, so that a new one is sent as soon as it is added."""

from typing import get_args

import msgspec
from msgspec import inspect as types

from roundlog import campaign
from roundlog.events import commands as cmd

KINDS = get_args(cmd.Sendable)
PLANTED = "plugh"  # said only of those who are hidden, or in a secret note


def legal_answer(status, chance):
    """One that gives no hidden fighter away: they pass, and nobody aims at them."""
    if not status.prompts:
        return cmd.Undo()
    prompt = chance.choice(status.prompts)
    if prompt.dice:
        return cmd.Roll(prompt.fighter, tuple(chance.randint(1, sides) for sides in prompt.dice))
    hidden = {fighter.id for fighter in status.fighters if fighter.hidden}
    option = chance.choice(prompt.options[: chance.choice((1, 1, None))])
    if prompt.fighter in hidden:
        option = next((each for each in prompt.options if each.name in ("pass", "end")), option)
    values = {}
    for each in (each for each in option.params if each.required or chance.random() < 0.2):
        if each.among:
            values[each.name] = chance.choice(
                [id for id in status.lists[each.among] if id not in hidden] or ["-"]
            )
        else:
            legal = {"choice": each.values, "number": [each.min], "text": ["1d4"], "flag": [True]}
            values[each.name] = chance.choice(legal[each.kind])
    return cmd.Answer(prompt.fighter, option.name, values)


class AnyCommand:
    """A value is chosen by its field's name if that is known here, and otherwise by its type."""

    def __init__(self, fight, sheets, chance):
        self.fight, self.sheets, self.chance = fight, sheets, chance
        self.status = fight.status()
        affected = [each for each in self.status.fighters if each.conditions]
        self.who = chance.choice(affected if affected and chance.random() < 0.3 else self.status.fighters)
        rolls = [each.roll for each in campaign.rolls(fight) if not each.void]
        self.roll = chance.choice(rolls or [None])
        self.wished = [each.roll for each in self.status.disputes if each.wants]

    def of(self, kind):
        if kind in (cmd.Answer, cmd.Roll) and self.status.prompts:
            return msgspec.to_builtins(legal_answer(self.status, self.chance))
        fields = types.type_info(kind).fields
        given = [
            f for f in fields if f.required or f.name in _WANTED.get(kind, ()) or self.chance.random() < 0.25
        ]
        command = {"type": cmd.tag_of(kind)} | {f.encode_name: self._value(kind, f) for f in given}
        about = {each.name for each in fields} & {"fighter", "who"}
        if (about and self.who.hidden and kind is not cmd.Reveal) or (
            kind is cmd.Note and command.get("secret")
        ):
            command["reason"] = PLANTED
        return command

    def _value(self, kind, field):
        who, roll, entry = self.who, self.roll, self.chance.randint(1, self.status.entry)
        in_sight = [each for each in self.status.fighters if not each.hidden]
        by_name = {
            "fighter": [who.id],
            "who": [who.id],
            "from_": [each.id for each in in_sight],
            "where": [entry, self.status.entry, f"r{roll.roll if roll else 1}"],
            "plus": [2, -1, "+1d4"],
            "kind": [""],
            "sender": [""],
            "until": [self.chance.choice(in_sight).id],
            "side": [each.side for each in in_sight],
            "name": ["dazed", *(each.name for each in who.conditions)],
            "purpose": ["any"],
            "dice": ["2d6"],
            "roll": [roll.roll if roll else 1],
            "faces": [[self.chance.randint(1, sides) for sides in roll.dice] if roll else []],
            "to": [entry],
            "entry": [entry, self.status.entry],
            "options": [[]],
            "reason": ["so it goes"],
        }
        by_kind = {
            (cmd.Accept, "roll"): self.wished,
            (cmd.Withdraw, "roll"): [each.roll for each in self.status.disputes],
            (cmd.Order, "fighters"): [[who.id]],
            (cmd.Join, "fighters"): [[self.chance.choice(self.sheets)]],
            (cmd.Join, "file"): [""],
            (cmd.Edit, "values"): [{"hp": who.max_hp + 1}],
            (cmd.Special, "word"): ["level"],
            (cmd.Special, "values"): [{"award": "hit-dice"}],
            (cmd.Special, "words"): [[]],
        }
        known = by_kind.get((kind, field.name)) or by_name.get(field.name)
        return self.chance.choice(known) if known else self._any(field.type)

    def _any(self, shape):
        match shape:
            case types.Metadata():
                return self._any(shape.type)
            case types.UnionType():
                return self._any(self.chance.choice(shape.types))
            case types.StructType():
                return self.of(shape.cls)
            case types.IntType():
                return self.chance.choice([1, 2, 3, max(min(self.who.hp, 99), 1)])
            case types.BoolType():
                return self.chance.random() < 0.5
            case types.LiteralType():
                return self.chance.choice(shape.values)
            case types.StrType():
                return self.chance.choice(["1d4", "2"])
            case types.VarTupleType():
                return []
            case types.DictType():
                return {}
        return None


_WANTED = {
    cmd.Dispute: ("wants",),
    cmd.Join: ("fighters",),
    cmd.Modifier: ("plus",),
    cmd.Special: ("values",),
}
