"""An effect's name as it follows "is": `poisoned`, `in wolf form`, `affected by Leadership`."""

from roundlog.events import vocabulary as ev

Effect = ev.Condition | ev.ConditionRemoved

_METAMAGIC = "careful", "distant", "quickened", "subtle", "twinned"
# Names that suit a chip, but in a sentence are no state or the wrong one.
_STATES = {
    **{kind: f"shaping a {kind} spell" for kind in _METAMAGIC},
    "extended": "shaping an extended spell",
    "heightening": "shaping a heightened spell",
    "heightened": "the target of a heightened spell",
    "antimagic field": "in an antimagic field",
    "attacked already": "one of those already attacked",
    "bursting ice": "making the ice burst",
    "changed shape": "in another shape",
    "exhaustion": "exhausted",
    "half cover": "behind half cover",
    "hovering weapon": "directing a hovering weapon",
    "not regenerating": "unable to regenerate",
    "other form": "in another form",
    "read": "easy to read",
    "stunning": "trying a stunning strike",
    "sunlight": "in sunlight",
    "three-quarters cover": "behind three-quarters cover",
    "unleashed": "unleashing innate sorcery",
}


def is_named_for_its_cause(effect: Effect) -> bool:
    """As a spell's is. A stat block's capitals make no difference."""
    return effect.name.casefold() == effect.cause.casefold()


def is_only_a_cause(effect: Effect) -> bool:
    """Whether its name only says where its conditions are from."""
    return not effect.cause or is_named_for_its_cause(effect)


def state(effect: Effect) -> str:
    told = worded(effect.name)
    return f"affected by {effect.cause}" if told == effect.name and is_named_for_its_cause(effect) else told


def states(effect: Effect) -> dict[str, str]:
    """Each condition that it gives, in words."""
    given = effect.gives if isinstance(effect, ev.Condition) else effect.gave
    own = {} if given and is_only_a_cause(effect) else {effect.name: state(effect)}
    return own | {name: worded(name) for name in given}


def worded(name: str) -> str:
    is_a_form = name.endswith(" form") and not name.startswith("in ")
    return _STATES.get(name) or (f"in {name}" if is_a_form else name)
