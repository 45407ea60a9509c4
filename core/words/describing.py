"""Every word as one fight has it: with its rule system's own, and the values that its rules know."""

from collections.abc import Iterable

from msgspec.structs import replace

from roundlog.core.kit import Flag, MenuItem, Number, OneOf, Option, Targets
from roundlog.core.kit.effects import roll_purposes
from roundlog.core.language import grammar
from roundlog.core.language.grammar import Field, Word
from roundlog.core.referee.procedure import Procedure
from roundlog.events import commands as cmd
from roundlog.projections.sight import Sight

_KINDS = {Targets: "fighter", OneOf: "choice", Number: "number", Flag: "flag"}


def describe(sight: Sight, procedure: Procedure) -> tuple[Word, ...]:
    """Only what can be said of the fighters whose sheets this seat may see."""
    rules = procedure.rules
    fighters = [fighter for fighter in rules.fighters if sight.plays(fighter.id)]
    known: dict[str, Iterable[str]] = {
        "modifier.purpose": (purpose for fighter in fighters for purpose in roll_purposes(rules, fighter)),
        "modifier.plus": rules.modifier_tags,
        "roll.dice": (name for fighter in fighters for name in rules.named_rolls(fighter)),
        "condition.name": procedure.scene.effects if sight.sees_all else (),
        "hurt.kind": rules.damage_kinds,
        "always.options": rules.standing,
    }

    def filled(verb: str, field: Field) -> Field:
        return replace(field, values=tuple(dict.fromkeys(known.get(f"{verb}.{field.name}", field.values))))

    words = {w.verb: replace(w, fields=tuple(filled(w.verb, f) for f in w.fields)) for w in grammar.words()}
    own: dict[str, list[Option]] = {}
    for option in (option for fighter in fighters for option in procedure.turns.gm_words(fighter)):
        own.setdefault(option.name, []).append(option)
    words |= {verb: _own(options) for verb, options in own.items() if verb not in grammar.RESERVED}
    return tuple(words.values())


def _own(options: list[Option]) -> Word:
    """One word, which may offer each fighter different values."""
    fields = {"fighter": Field("fighter", "fighters", required=True, in_order=True)}
    for name, param in (item for option in options for item in option.params.items()):
        kind = next((kind for shape, kind in _KINDS.items() if isinstance(param, shape)), "text")
        field = fields.get(name) or Field(name.rstrip("_"), kind, param.required, param.required)
        values = param.values if isinstance(param, OneOf) else ()
        fields[name] = replace(field, values=tuple(dict.fromkeys([*field.values, *values])))
    verb, described = options[0].name, (*fields.values(), Field("reason", "text"))
    usage = grammar.written(f"gm: {verb}", described)
    shown = options[0].menu() if options[0].menu else None
    meaning = shown.label if isinstance(shown, MenuItem) else "A word of these rules."
    return Word(verb, "special", cmd.Special._topic, usage, meaning, described)
