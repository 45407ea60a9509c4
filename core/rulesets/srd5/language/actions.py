"""The four types of the language. An action has parts, and may leave an effect, which makes changes."""

from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta, field

from roundlog.core.kit import Fields, between, described, slug
from roundlog.core.rulesets.srd5.language.words import Ability, Bar, Changed, Cost, Knack, When

Wording = Annotated[str, Meta(max_length=4_000)]
Line = Annotated[str, Meta(max_length=400)]
Positive = Annotated[int, between(1, 100)]
Amount = int | str
Until = Literal["start", "end", "target start", "target end", "turn end"]
Outcome = Literal[
    "success", "failure", "reroll", "reroll one die", "advantage", "disadvantage", "critical", "cancel",
    "half",
]  # fmt: skip
NESTED = Meta(extra={"nested": True})  # a schema says only that it is a table, since these hold one another


class _Term(Fields, frozen=True, dict=True, omit_defaults=True, kw_only=True, eq=False):
    """Each is known by its identity, so that what is worked out from it can be cached."""

    def faults(self) -> Iterable[tuple[str, str]]:
        from roundlog.core.rulesets.srd5.language.checks import faults_in  # it needs these types

        return faults_in(self)


class Change(_Term, frozen=True, kw_only=True):
    """How an effect bears on one kind of roll or number."""

    on: Annotated[Changed, described("What it changes.")]
    by: Annotated[Amount, described('How, as in 2, "-1d4", "1d6 fire", "advantage" or "half".')]
    if_: Annotated[Line, described("A test that must hold.")] = field(default="", name="if")
    name: Annotated[Line, described("What the story calls it. The default is its effect's name.")] = ""


class Effect(_Term, frozen=True, kw_only=True):
    """What lasts on a creature: from one casting or one hit, or for good as a feature."""

    name: Annotated[str, described("The default is its first condition, or else its action's name.")] = ""
    text: Annotated[Wording, described("What it leaves to the GM.")] = ""
    summary: Annotated[Line, described("What it does, for a card, where that would be worded badly.")] = ""
    conditions: Annotated[tuple[str, ...], described("The conditions that it gives.")] = ()
    separate: Annotated[
        tuple[str, ...], described("Those of them that outlast a cure of the first. The others hang on that.")
    ] = ()

    rounds: Annotated[
        Amount | None,
        described("It ends as its user's turn starts, this many on; from ten, the turn in which it began."),
    ] = None
    turns: Annotated[Positive | None, described("It lasts through this many of its bearer's turns.")] = None
    until: Annotated[
        Until | None, described("That point of its user's or its target's next turn, or this turn's end.")
    ] = None
    repeat: Annotated[
        bool | Ability, described("A save at the end of each of its bearer's turns ends it.")
    ] = False
    ends_on: Annotated[tuple[When, ...], described("What happening to its bearer ends it.")] = ()
    once: Annotated[bool, described("It ends with the first roll that it changes.")] = False
    escape: Annotated[Amount | None, described("The DC to break it as an action, or a skill to beat.")] = None
    escape_with: Annotated[
        tuple[str, ...], described("The skills or abilities for that; Athletics or Acrobatics by default.")
    ] = ()
    wake: Annotated[bool, described("Another creature's action ends it.")] = False
    rescue: Annotated[Positive | None, described("The DC for another creature to end it as an action.")] = (
        None
    )
    rescue_with: Annotated[str, described("The skill or ability for that.")] = "athletics"
    apart: Annotated[bool, described("It outlasts the concentration or effect that it came from.")] = False
    inner: Annotated[bool, described("It ends with the effect that its action has just left.")] = False
    held: Annotated[bool, described("It ends when its source is incapacitated, as a grapple does.")] = False
    single: Annotated[bool, described("It ends when its source puts it on someone else.")] = False
    count: Annotated[Amount, described("Where its counter starts. One that falls to 0 ends it.")] = 0

    rolls: Annotated[dict[Changed, Amount], described('Changes with no test, as in attack = "+1d4".')] = {}
    changes: Annotated[tuple[Change, ...], described("Changes, each with its own test.")] = ()
    resist: Annotated[tuple[str, ...], described("Kinds of damage.")] = ()
    vulnerable: Annotated[tuple[str, ...], described("Kinds of damage.")] = ()
    immune: Annotated[
        tuple[str, ...], described('Kinds of damage, conditions, and disease; or as in "magical paralyzed".')
    ] = ()
    max_hp: Annotated[Amount, described("Added to full HP; a gain is added to present HP too.")] = 0
    size: Annotated[int, between(-5, 5), described("Sizes larger, or smaller.")] = 0
    cannot: Annotated[tuple[Bar, ...], described("What its bearer cannot do.")] = ()
    can: Annotated[tuple[Knack, ...], described("What its bearer can do that others cannot.")] = ()
    actions: Annotated[tuple["Action", ...], described("The actions and triggers that it grants.")] = ()
    shape: Annotated[
        Literal["whole", "body", "skin", "mind"] | None,
        described("The form replaces all; all but mind and features; all but those and HP; or all but mind."),
    ] = None
    lends_hp: Annotated[
        bool, described("Its bearer keeps their HP and type, and has the form's HP as temporary HP.")
    ] = False
    helps: Annotated[bool, described("As a zone or an aura, it holds its owner too.")] = False
    each_entry: Annotated[
        bool, described("As a zone, it answers every entering, and not only a turn's first.")
    ] = False
    overtakes: Annotated[
        bool, described("As a zone, it moves in its owner's turn, and those it comes to have not entered it.")
    ] = False
    roams: Annotated[
        bool, described("As a zone, its owner moves it at no cost, so their turn waits to hear who is in it.")
    ] = False
    tags: Annotated[
        tuple[Literal["curse", "disease", "web"], ...],
        described("What it counts as, to whatever ends those or wards against them."),
    ] = ()

    @property
    def is_a_fire(self) -> bool:
        return any(each.name == "douse" for each in self.actions)

    @property
    def keeps_own_hp(self) -> bool:
        return self.lends_hp or self.shape == "skin"


class Part(_Term, frozen=True, kw_only=True):
    """One thing that an action does. Each has exactly one verb: the fields from `attack` to `say`."""

    to: Annotated[
        Literal["target", "self", "source", "held", "holder", "held or holder"],
        described("Whom it is done to. `held` is those whom the user grapples, and `holder` the reverse."),
    ] = "target"
    if_: Annotated[Line, described("A test, made for each of them.")] = field(default="", name="if")

    attack: Annotated[Amount | None, described('An attack roll with this bonus, or "spell".')] = None
    save: Annotated[Ability | None, described("A saving throw.")] = None
    check: Annotated[tuple[str, ...], described('A check with the best of these skills, or "spell".')] = ()
    roll: Annotated[str, described("Dice, whose total is `amount` in `then`.")] = ""
    weakest: Annotated[str, described("Dice for a pool of HP; `then` is for those whom it covers.")] = ""
    damage: Annotated[Line, described('As in "1d8+3 slashing plus 1d6 fire".')] = ""
    lose: Annotated[Amount, described("HP lost with no damage taken, as by bleeding.")] = ""
    heal: Annotated[Amount, described("HP regained.")] = ""
    temp_hp: Annotated[Amount, described("Temporary HP gained.")] = ""
    hp: Annotated[Amount | None, described("HP are set to this, even for the dead.")] = None
    become: Annotated[
        Literal["dead", "stable", "left"] | None, described("A new status. Stable is for those at 0 HP.")
    ] = None
    apply: Annotated[Effect | None, described("An effect is put on.")] = None
    ends: Annotated[
        tuple[str, ...],
        described(
            'The first of these conditions or effects ends; "this" is its own, "these" all like it, '
            'and "holds" every hold on or by the creature.'
        ),
    ] = ()
    dispel: Annotated[Amount | None, described("Spells up to this level end; higher ones need a check.")] = (
        None
    )
    counter: Annotated[Amount | None, described("The same, for the spell that is being cast.")] = None
    spend: Annotated[str, described("A supply of which `amount` is spent.")] = ""
    regain: Annotated[str, described('A supply of which `amount` comes back; "slots" counts levels.')] = ""
    gain: Annotated[
        tuple[str, ...], described('More to do this turn: "action", "attack", or an attack by name.')
    ] = ()
    use: Annotated[
        str, described('Another action, at no cost; or "weapon", "melee", "ranged" or "same weapon".')
    ] = ""
    adjust: Annotated[Amount, described("Added to the roll or the damage that the trigger answers.")] = ""
    reroll: Annotated[Amount, described("Up to this many low dice of that damage are rolled again.")] = ""
    outcome: Annotated[Outcome | None, described("What becomes of that roll, damage or spell.")] = None
    count: Annotated[Amount, described("Added to the counter of the effect that it belongs to.")] = 0
    summon: Annotated[Amount, described("This many of the chosen form join the user's side.")] = 0
    say: Annotated[Line, described("Words for the story, after the creature's name.")] = ""

    spirit: Annotated[
        str, described("For `summon`, a built-in creature whose figures go by the spell, in place of a form.")
    ] = ""
    ranged: Annotated[bool, described("The attack is from beyond 5 feet.")] = False
    dc: Annotated[Amount | None, described("For a save or check; the spell DC by default.")] = None
    or_save: Annotated[Ability | None, described("A second save; each target makes its better.")] = None
    magical: Annotated[bool, described("The save is against magic, though the action is not.")] = False
    contest: Annotated[str, described("In place of a DC, the user's skill, ability or bonus.")] = ""
    half: Annotated[bool, described("Half of the damage is dealt on a successful save, or a miss.")] = False
    least: Annotated[int, between(0), described("The damage leaves at least this many HP.")] = 0
    shared: Annotated[bool, described("The healing is shared out, the most hurt first.")] = False
    all: Annotated[bool, described("Every one of `ends` ends.")] = False
    up_to: Annotated[Amount, described("Healing or regaining stops at this many.")] = 0
    amount: Annotated[Amount, described("For `spend` and `regain`.")] = 1
    upcast: Annotated[str, described("The dice that each higher slot or cantrip tier adds.")] = ""
    hit: Annotated[tuple["Part", ...], described("What follows a hit.")] = ()
    miss: Annotated[tuple["Part", ...], described("What follows a miss.")] = ()
    fail: Annotated[tuple["Part", ...], described("What follows the target's failure.")] = ()
    fail_by_5: Annotated[tuple["Part", ...], described("What also follows a failure by 5 or more.")] = ()
    instead: Annotated[bool, described("`fail_by_5` takes the place of `fail`.")] = False
    success: Annotated[tuple["Part", ...], described("What follows the target's success.")] = ()
    then: Annotated[tuple["Part", ...], described("What follows a roll, or the damage or loss `dealt`.")] = ()

    @cached_property
    def verbs(self) -> tuple[str, ...]:
        return tuple([verb for verb in VERBS if (given := getattr(self, verb)) or _is_zero(verb, given)])


VERBS = Part.__struct_fields__[
    Part.__struct_fields__.index("attack") : Part.__struct_fields__.index("spirit")
]


def _is_zero(verb: str, given: object) -> bool:
    return given == 0 and verb in ("attack", "hp", "dispel", "counter")


class Action(_Term, frozen=True, kw_only=True):
    """A weapon, a breath, a spell, a feature or a trait. Most of its fields are shorthand for parts."""

    name: Annotated[str, described("What it is called.", "longsword")]
    text: Annotated[Wording, described("Its wording, or the part of it that is left to the GM.")] = ""
    summary: Annotated[Line, described('What it does, for a menu, as in "heals [1d10+level]".')] = ""

    # Its price.
    cost: Annotated[Cost, described("What it takes. One that costs `hit` is added to a weapon's hit.")] = (
        "action"
    )
    points: Annotated[
        Positive | Literal["any"], described('The legendary actions or uses that it takes; "any" is asked.')
    ] = 1
    uses: Annotated[Positive | str | None, described("How often it can be used.")] = None
    per: Annotated[
        Literal["turn", "round", "short", "long", "never"],
        described("The turn, round or rest that restores them."),
    ] = "long"
    recharge: Annotated[
        Annotated[int, between(2, 6)] | None, described("The least on a d6 that brings it back.")
    ] = None
    pool: Annotated[str, described("Actions that name the same pool share their uses or recharge.")] = ""
    level: Annotated[
        Annotated[int, between(0, 9)] | None, described("It is a spell of this level; 0 is a cantrip.")
    ] = None
    school: Annotated[str, described("A spell's school.")] = ""
    concentration: Annotated[bool, described("What it leaves lasts only while the user concentrates.")] = (
        False
    )

    instant: Annotated[
        bool, described("What it leaves cannot be dispelled, as when its magic is over at once.")
    ] = False

    personal: Annotated[bool, described("Its zone or repeated use is a spell on its user, to dispel.")] = (
        False
    )

    as_attack: Annotated[bool, described("It can take the place of one attack of the Attack action.")] = False
    by_hand: Annotated[
        bool, described("The tactics never use it, as when it takes a minute to cast or needs metal to heat.")
    ] = False

    # When it can be used, and on whom.
    when: Annotated[When | tuple[When, ...], described("It is a trigger, which answers this.")] = ()
    whose: Annotated[
        Literal["own", "ally", "foe", "any"], described("To whom that must happen, or who must do it.")
    ] = "own"
    ask: Annotated[bool, described("A trigger that costs no reaction is asked about all the same.")] = False
    if_: Annotated[Line, described("A test that must hold for it to be used.")] = field(default="", name="if")
    targets: Annotated[
        Annotated[int, between(0, 100)] | str, described("The most targets; 0 is oneself.")
    ] = 1
    area: Annotated[bool, described("It takes any number of targets.")] = False
    only: Annotated[Line, described('A test of each target, as in "not undead". Others are passed over.')] = (
        ""
    )
    catches: Annotated[
        Line, described("For a trigger with an area, a test of who is in it though unnamed.")
    ] = ""
    needs_sight: Annotated[bool, described("Its user must see each target but themselves.")] = False
    rays: Annotated[Positive, described("Rays or darts, shared out among the targets.")] = 1
    choices: Annotated[tuple[str, ...], described("The user picks one; the first is the default.")] = ()
    forms: Annotated[Line, described('A test of the form to summon or take, as in "beast, cr <= 2".')] = ""

    # What kind of attack it is.
    ranged: Annotated[bool, described("It is made from beyond 5 feet.")] = False
    magical: Annotated[bool, described("It counts as magical, as every spell does.")] = False
    silvered: Annotated[bool, described("The weapon is silvered.")] = False
    adamantine: Annotated[bool, described("The weapon is adamantine.")] = False
    finesse: Annotated[bool, described("It is a finesse weapon.")] = False
    properties: Annotated[
        tuple[str, ...], described('Such as "light". One that is "thrown" is melee or ranged.')
    ] = ()
    versatile: Annotated[str, described("Its damage in two hands.")] = ""
    ability: Annotated[Ability | None, described("The ability that the attack uses.")] = None
    mastery: Annotated[str, described("The weapon's mastery, if its wielder has that.")] = ""
    wields: Annotated[
        tuple[str, ...], described("Kinds of weapon. It has the magic and mastery of its user's first such.")
    ] = ()
    spell_attack: Annotated[bool, described("It is a spell attack, though not a spell.")] = False
    no_spell: Annotated[bool, described("It takes a slot of its `level`, though it is not a spell.")] = False

    # What it does, in short.
    does: Annotated[
        str, described("An action or spell to make at this one's cost, and with its `rounds` or `effect`.")
    ] = ""
    to_hit: Annotated[Amount | None, described('The attack\'s bonus, or "spell".', 5)] = None
    damage: Annotated[Line, described('As in "1d8+3 slashing plus 1d6 fire".', "1d8+3 slashing")] = ""
    heal: Annotated[str, described("The HP that it restores: a number or dice.")] = ""
    temp_hp: Annotated[str, described("The temporary HP that it gives: a number or dice.")] = ""
    add_bonus: Annotated[bool, described("`spell_bonus` is added to its damage or healing.")] = False
    upcast: Annotated[
        str, described('What each higher slot or cantrip tier adds: dice, "ray" or "target".')
    ] = ""
    save: Annotated[Ability | None, described("The saving throw, which follows any hit.")] = None
    dc: Annotated[Positive | str | None, described("What the save must reach. A spell's is `spell_dc`.")] = (
        None
    )
    save_damage: Annotated[Line, described("Damage from failing the save that follows a hit.")] = ""
    half: Annotated[bool, described("A successful save takes half the damage, and not none.")] = False
    condition: Annotated[
        str | tuple[str, ...], described("What it leaves on a target who is hit, and fails any save.")
    ] = ()
    rounds: Annotated[
        Annotated[int, between(1)] | str | None,
        described("How long that, or its concentration, lasts. Under ten, it counts the target's turns."),
    ] = None
    until: Annotated[Until | None, described("It lasts until this point of the user's next turn.")] = None
    repeat: Annotated[bool, described("The target saves again at the end of each of its turns.")] = False
    escape: Annotated[Positive | str | None, described("The DC to break free; `dc` for a grapple.")] = None
    once: Annotated[bool, described("It ends with the first attack or save that it changes.")] = False
    rolls: Annotated[
        dict[Changed, Amount], described('What it changes meanwhile, as in attack = "+1d4" or defence = 2.')
    ] = {}
    resist: Annotated[tuple[str, ...], described("The kinds of damage that it resists meanwhile.")] = ()
    mark: Annotated[str, described("Damage added meanwhile to the user's hits on the target.")] = ""
    ends: Annotated[tuple[str, ...], described("The conditions of which it ends one.")] = ()
    extra_action: Annotated[bool, described("Its target has another action, now or in their next turn.")] = (
        False
    )

    # What it does, in full.
    effect: Annotated[
        Effect | None, NESTED, described("What it leaves, in more detail than `condition`.")
    ] = None
    do: Annotated[
        tuple[Annotated[Part, NESTED], ...], described("Further parts, for those hit or who fail its save.")
    ] = ()
    changes: Annotated[
        tuple[Annotated[Change, NESTED], ...], described("Changes to its own rolls, as for an effect.")
    ] = ()
    zone: Annotated[Effect | None, NESTED, described("It leaves a zone, which has this effect.")] = None
    again: Annotated[Cost | None, described("While it lasts, its user can repeat it at this cost.")] = None
    again_if: Annotated[Line, described("A test that must hold for that.")] = ""
    again_at: Annotated[Line, described("A test of whom it can be repeated at.")] = ""
    precast: Annotated[bool, described("A spell with `again` can be cast at nobody, for later use.")] = False
    passive: Annotated[Effect | None, NESTED, described("An effect that its owner always has.")] = None
    aura: Annotated[Effect | None, NESTED, described("A zone that its owner always has about them.")] = None

    @cached_property
    def key(self) -> str:
        return slug(self.name)

    @cached_property
    def triggers(self) -> tuple[When, ...]:
        if isinstance(self.when, str):
            return (self.when,)
        return self.when or (("hit",) if self.cost == "hit" else ())

    @cached_property
    def is_spell(self) -> bool:
        """A smite takes a slot too, but is not cast."""
        return self.level is not None and self.cost != "hit" and not self.no_spell

    @cached_property
    def is_attack(self) -> bool:
        return self.to_hit is not None or any(part.attack is not None for part in self.do[:1])

    @cached_property
    def is_weapon(self) -> bool:
        """Whether it is one of the attacks that an Attack action is made of."""
        bonus = self.do[0].attack if self.to_hit is None and self.do else self.to_hit
        return self.is_attack and self.level is None and self.cost == "action" and bonus != "spell"

    @cached_property
    def is_limited(self) -> bool:
        return bool(self.uses or self.recharge or self.pool)

    @cached_property
    def supply(self) -> str:
        """What a use of it is taken from, if it is limited."""
        return self.pool or self.name
