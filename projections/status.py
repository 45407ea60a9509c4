"""The status: a fight at one entry, as one viewer sees it. `presenter.py` builds it."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from msgspec import Struct

from roundlog.events import vocabulary as ev
from roundlog.events.commands import DiceMode
from roundlog.events.stored import doc
from roundlog.projections.descriptions import Chip, Figure, MenuItem, Reminder, Resource
from roundlog.projections.narration.lines import sender
from roundlog.projections.narration.rulings import tell_request
from roundlog.projections.sight import Health

OUT_OF_TURN = "out-of-turn"  # the id of every prompt in `Status.out_of_turn`

Ids = tuple[str, ...]
Lists = dict[str, Ids]


class Parameter(Struct, frozen=True, omit_defaults=True):
    """A value that an option takes, described fully enough to build a form.

    - `fighter`: an id from `Status.lists[among]`, but none of `without`.
    - `fighters`: a list of one or more such ids, and at most `max` if that is set.
    - `choice`: one of `values`; `default` applies if it is left out.
    - `number`: a whole number from `min` to `max`.
    - `text`: any words, up to `max` characters.
    - `flag`: true or false, and never true while another parameter has a value in `not_with`.
    """

    name: Annotated[str, doc("The key that its value is sent under.")]
    kind: Annotated[Literal["fighter", "choice", "number", "text", "flag", "fighters"], doc("What it takes.")]
    required: Annotated[bool, doc("Whether it must be given.")]
    among: Annotated[str | None, doc("The key in `Status.lists` of the fighters that it can be.")] = None
    without: Annotated[Ids, doc("Those of that list that it cannot be.")] = ()
    values: Annotated[tuple[str, ...], doc("A choice's values, or an example of a text.")] = ()
    default: Annotated[str | None, doc("The choice that applies if none is given.")] = None
    min: Annotated[int | None, doc("The least that a number can be.")] = None
    max: Annotated[int | None, doc("The most for a number, a text's length or a list's length.")] = None
    amount: Annotated[bool, doc("Whether a text is a number or dice, such as `14` or `2d6+1`.")] = False
    not_with: Annotated[Lists, doc("The values of other parameters that rule a flag out.")] = {}


class Offer(Struct, frozen=True):
    """An option at a prompt. In a past status it has its name alone."""

    name: Annotated[str, doc("What is sent to choose it.")]
    params: Annotated[tuple[Parameter, ...], doc("The values that it takes.")] = ()
    common: Annotated[bool, doc("Whether the engine adds it to any system's turn, as with `delay`.")] = False
    items: Annotated[tuple[MenuItem, ...], doc("How a menu prints it: once, or once for each weapon.")] = ()


class Prompt(Struct, frozen=True):
    """A question that the fight is waiting on."""

    id: Annotated[str, doc("Send it back as `prompt`, so that a late answer is refused.")]
    fighter: Annotated[str, doc("The id of whoever is asked.")]
    kind: Annotated[Literal["decision", "roll"], doc("Whether it asks for a choice or for real dice.")]
    purpose: Annotated[str, doc("What it is for, such as `turn` or `attack`.")]
    options: Annotated[tuple[Offer, ...], doc("What can be chosen, most usual first.")]
    dice: Annotated[tuple[int, ...], doc("The sides of each die to roll.")]
    context: Annotated[str, doc("What it is about, such as what a save is against.")] = ""
    question: Annotated[str, doc("All of it in words, put to the fighter.")] = ""
    title: Annotated[str, doc("A heading for it, such as `Your attack, at Goblin 2`.")] = ""
    detail: Annotated[str, doc("What to print under that heading.")] = ""
    sealed: Annotated[bool, doc("Whether the answer is kept from others until all have answered.")] = False
    takes_total: Annotated[bool, doc("Whether a roll can be given as its total.")] = False
    has_natural: Annotated[bool, doc("Whether a natural 1 or 20 should be given with that total.")] = False


class FighterStatus(Struct, frozen=True):
    """A fighter's card. Of a secret fighter, players see `health` and no numbers."""

    id: Annotated[str, doc("What commands and events call them.")]
    name: Annotated[str, doc("What people call them.")]
    side: Annotated[str, doc("Fighters of other sides are foes.")]
    hp: Annotated[int | None, doc("Hit points now.")]
    max_hp: Annotated[int | None, doc("Hit points when unhurt.")]
    health: Annotated[Health, doc("How hurt they look.")]
    status: Annotated[ev.CombatantStatus, doc("Whether they are up, for programs. People read `standing`.")]
    conditions: Annotated[tuple[ev.Condition, ...], doc("Their conditions as data. People read `chips`.")]
    modifiers: Annotated[tuple[ev.Modifier, ...], doc("The changes to their rolls, as data.")]
    gauges: Annotated[dict[str, int], doc("What the rule system counts, such as attacks left.")]
    dice: Annotated[DiceMode, doc("Who rolls for them.")]
    auto: Annotated[bool, doc("Whether the tactics answer for them.")]
    always: Annotated[tuple[str, ...], doc("Their standing answers, for whoever plays them.")]
    hidden: Annotated[bool, doc("Whether players do not know of them.")]
    secret: Annotated[bool, doc("Whether players see none of their numbers.")]
    temp_hp: Annotated[int | None, doc("Temporary hit points.")] = 0
    trigger: Annotated[str, doc("What their held turn is waiting for.")] = ""
    standing: Annotated[str, doc("The table's word for `status`, such as `dying`. Empty if up.")] = ""
    vitality: Annotated[str, doc("Their HP in print, such as `23/44 +5`, or else their `health`.")] = ""
    initiative: Annotated[int | None, doc("What put them where they are in the order.")] = None
    defence: Annotated[Figure | None, doc("The number that attacks on them must reach.")] = None
    chips: Annotated[tuple[Chip, ...], doc("One for each effect on them.")] = ()
    resources: Annotated[tuple[Resource, ...], doc("What they can run out of.")] = ()
    sheet: Annotated[str, doc("Changes whenever their stat block does. Empty if it may not be seen.")] = ""
    allowed: Annotated[bool, doc("Whether the GM lets their player settle blows with engine dice.")] = False

    @property
    def notes(self) -> list[str]:
        """The rest of the card, after the name and `vitality`, for faces that have only text."""
        habits = [each for each in self.always if not each.startswith("never ")]
        marks = {
            f"always {'/'.join(habits)}": habits,
            **dict.fromkeys([each for each in self.always if each not in habits], True),
            "auto": self.auto,
            "hidden": self.hidden,
            "secret": self.secret and self.hp is not None,
        }
        notes = [self.standing, *(chip.text for chip in self.chips), *filter(marks.get, marks)]
        return list(filter(None, notes))


class Status(Struct, frozen=True):
    """A fight at one entry, as one viewer sees it."""

    fight: Annotated[str, doc("The fight's id.")]
    title: Annotated[str, doc("The fight's name.")]
    campaign: Annotated[str, doc("The id of its campaign.")]
    rules: Annotated[str, doc("The name of its rule system.")]
    entry: Annotated[int, doc("The number of the latest entry that this takes in.")]
    round: Annotated[int, doc("The round. A surprise round is 0.")]
    phase: Annotated[ev.Phase, doc("Where the round has got to.")]
    winner: Annotated[str | None, doc("The side that has won.")]
    seconds: Annotated[int | None, doc("Game time as this round began, where the rules keep it.")]
    order: Annotated[Ids, doc("The ids of those who have a place in this round, first to last.")]
    turn: Annotated[str | None, doc("The id of whoever's turn it is.")]
    fighters: Annotated[tuple[FighterStatus, ...], doc("Everyone whom this viewer knows of.")]
    prompts: Annotated[tuple[Prompt, ...], doc("The prompts that this viewer may answer.")]
    waiting: Annotated[Ids, doc("The ids of everyone whom the table is waiting for.")]
    lists: Annotated[Lists, doc("The lists of fighters that parameters name.")]
    disputes: Annotated[tuple[ev.Disputed, ...], doc("The open requests as data. The story words them.")]
    carrying: Annotated[bool, doc("Whether a ruling has later play still to carry over.")]
    can_undo: Annotated[bool, doc("Whether this viewer's undo would work.")]
    can_redo: Annotated[bool, doc("Whether this viewer's redo would work.")]
    sealed: Annotated[Ids, doc("Those whose sealed choice this viewer may still `retract`.")] = ()
    out_of_turn: Annotated[tuple[Prompt, ...], doc("What this viewer may send unasked, in the present.")] = ()
    reminders: Annotated[tuple[Reminder, ...], doc("What this viewer is likely to forget just now.")] = ()
    next: Annotated[str | None, doc("The id of whoever's turn is next in this round.")] = None

    def request(self, dispute: ev.Disputed) -> str:
        """One of `disputes` in words, for faces that have only text."""
        names = {fighter.id: fighter.name for fighter in self.fighters}
        about = f"{names.get(dispute.fighter, dispute.fighter)}'s roll (r{dispute.roll})"
        return tell_request(dispute, sender(dispute.by), about, lambda id: names.get(id, id))


def gauges_of(facts: Mapping[str, Any], labels: Mapping[str, str]) -> dict[str, int]:
    gauges: dict[str, int] = {}
    for key, label in labels.items():
        value = facts.get(key)
        if isinstance(value, dict):
            gauges |= {f"{name} {label}": count for name, count in value.items()}
        elif value is not None:
            gauges[label] = value
    return gauges
