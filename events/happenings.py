"""What rules record for the story alone: saves, spells, immunities and the like. They change no state.

Each class says what happened, who may see which part of it, and how it is worded. To add a kind of line to
the story, add a class here and name it in `AnyHappening`. Rule code then calls `fighter.record(Saved(…))`.
"""

from collections.abc import Callable
from typing import Annotated, ClassVar, Literal, NamedTuple

from roundlog.events.stored import Event, doc

Name = Callable[[str], str]  # gives a fighter's name for their id

_Passed = Annotated[bool, doc("Whether it succeeded.")]
_By = Annotated[str | None, doc("The other fighter's id, if there is one and the viewer knows of them.")]
_Dc = Annotated[int | None, doc("The number to reach, which is from the sheet of `by`.")]
_What = Annotated[str, doc("What it is called, in the game's words.")]
_Amount = Annotated[int, doc("How many.")]
_Left = Annotated[int | None, doc("How many the fighter now has.")]


class Words(NamedTuple):
    """`deed` follows the fighter's name, and `detail` holds the figures behind it."""

    deed: str
    detail: str = ""


class Happening(Event, frozen=True, kw_only=True):
    """Something that a fighter did, or that befell them.

    A field is from the fighter's own sheet unless it is listed as `public` or as `from_other`. Whoever may
    not read a sheet is given the defaults of its fields, so `words` must do without them.
    """

    fighter: Annotated[str, doc("The id of the fighter whom it is about.")] = ""

    public: ClassVar[tuple[str, ...]] = ()  # with none, only those who read the sheet learn of it at all
    from_other: ClassVar[tuple[str, ...]] = ()  # from the sheet of the fighter named in `other`
    other: ClassVar[str] = ""  # the field that holds another fighter's id
    settles_a_roll: ClassVar[bool] = False  # `words` is given the total that the fighter has just rolled
    minor: ClassVar[bool] = False  # it goes in a blow's small print

    def words(self, name: Name, total: int | None) -> Words:
        raise NotImplementedError


LOSING_CONCENTRATION = "losing concentration"  # what a save is against when it follows from a wound


class Saved(Happening, frozen=True, tag="saved"):
    """A saving throw was made or failed."""

    save: Annotated[str, doc("Which save it was, such as `Wisdom`.")]
    passed: _Passed
    dc: _Dc = None
    by: _By = None
    against: Annotated[str, doc("What it was against, such as `hold person`.")] = ""
    why: Annotated[str, doc("What settled it in place of the roll, such as `paralysed`.")] = ""

    public = ("save", "passed", "against", "why")
    other, from_other, settles_a_roll = "by", ("dc",), True

    def words(self, name: Name, total: int | None) -> Words:
        deed = f"{'makes' if self.passed else 'fails'} {_a(f'{self.save} save'.lstrip())}"
        return Words(_joined(deed, "against", self.against), self.why or _against(total, self.dc))


class Checked(Happening, frozen=True, tag="checked"):
    """A check against a fixed number was passed or failed."""

    check: Annotated[str, doc("Which check it was, such as `Athletics`.")]
    passed: _Passed
    dc: Annotated[
        int | None, doc("The number to reach: from the sheet of `by`, or else the fighter's own.")
    ] = None
    by: _By = None
    aim: Annotated[str, doc("What it was for, such as `to escape`.")] = ""
    under: Annotated[bool, doc("Whether the roll had to be no more than `dc`.")] = False

    public = ("check", "passed", "aim", "under")
    other, from_other, settles_a_roll = "by", ("dc",), True

    def words(self, name: Name, total: int | None) -> Words:
        deed = f"{'passes' if self.passed else 'fails'} {_a(f'{self.check} check')} {self.aim}"
        return Words(deed.rstrip(), _against(total, self.dc, "at most " if self.under else "DC "))


class Contested(Happening, frozen=True, tag="contested"):
    """Two fighters' rolls were set against each other."""

    contest: Annotated[str, doc("What was at stake, such as `grapple`.")]
    by: _By
    won: Annotated[bool, doc("Whether the fighter won.")]
    against: Annotated[int | None, doc("The other fighter's total.")] = None

    public = ("contest", "won")
    other, from_other, settles_a_roll = "by", ("against",), True

    def words(self, name: Name, total: int | None) -> Words:
        deed = f"{'wins' if self.won else 'loses'} the {self.contest}"
        return Words(_joined(deed, "against", self.by and name(self.by)), _against(total, self.against, ""))


class DeathSaved(Happening, frozen=True, tag="death_saved"):
    """A dying fighter came a step nearer to life or to death."""

    passed: _Passed
    successes: Annotated[int | None, doc("How many they have passed so far.")] = None
    failures: Annotated[int | None, doc("How many they have failed so far.")] = None

    public, settles_a_roll = ("passed",), True

    def words(self, name: Name, total: int | None) -> Words:
        tally = "" if self.successes is None else f"{self.successes} passed, {self.failures} failed"
        detail = _joined("" if total is None else f"rolled {total}", "·", tally)
        return Words(f"{'makes' if self.passed else 'fails'} a death save", detail)


class SpellCast(Happening, frozen=True, tag="cast"):
    """A spell was cast. The caster's choice says at whom."""

    spell: _What
    level: Annotated[int, doc("The level that it was cast at; 0 for a cantrip.")] = 0
    slot: Annotated[bool, doc("Whether it took a slot of that level.")] = True

    public = ("spell",)

    def words(self, name: Name, total: int | None) -> Words:
        return Words(f"casts {self.spell}", f"level {self.level}{' slot' * self.slot}" if self.level else "")


class Countered(Happening, frozen=True, tag="countered"):
    """The fighter tried to stop a spell that was cast `by` another."""

    spell: _What
    by: _By
    stopped: Annotated[bool, doc("Whether the spell was stopped.")] = True
    dc: _Dc = None

    public = ("spell", "stopped")
    other, from_other, settles_a_roll = "by", ("dc",), True

    def words(self, name: Name, total: int | None) -> Words:
        whose = f"{name(self.by)}'s" if self.by else "the"
        deed = f"{'counters' if self.stopped else 'fails to counter'} {whose} {self.spell}"
        return Words(deed, _against(total, self.dc))


class Used(Happening, frozen=True, tag="used"):
    """A rider, a reaction or a trait came into play."""

    feature: _What
    on: _By = None

    public, other = ("feature",), "on"

    def words(self, name: Name, total: int | None) -> Words:
        return Words(_joined(f"uses {self.feature}", "on", self.on and name(self.on)))


class Spent(Happening, frozen=True, tag="spent"):
    """Something that is counted was used up, such as a point of ki."""

    what: _What
    amount: _Amount = 1
    left: _Left = None

    minor = True

    def words(self, name: Name, total: int | None) -> Words:
        return Words(f"spends {_counted(self.amount, self.what)}", _left(self.left))


class Regained(Happening, frozen=True, tag="regained"):
    """Something that is counted came back, such as a breath that recharges."""

    what: _What
    amount: _Amount = 1
    left: _Left = None

    def words(self, name: Name, total: int | None) -> Words:
        return Words(f"regains {_counted(self.amount, self.what)}", _left(self.left))


class Immune(Happening, frozen=True, tag="immune"):
    """A condition or a spell did not take."""

    to: _What

    public = ("to",)

    def words(self, name: Name, total: int | None) -> Words:
        return Words(f"is unaffected, being immune to {self.to}")


class Resisted(Happening, frozen=True, tag="resisted"):
    """Damage of one kind was changed by what the fighter is."""

    kind: Annotated[str, doc("The kind of damage.")]
    how: Annotated[Literal["resistant", "immune", "vulnerable"], doc("What the fighter is to it.")]
    before: Annotated[int | None, doc("The damage as it was dealt.")] = None
    after: Annotated[int | None, doc("The damage as it was taken.")] = None

    minor = True

    def words(self, name: Name, total: int | None) -> Words:
        change = "" if self.before is None or self.after is None else f"{self.before} becomes {self.after}"
        return Words(f"is {self.how} to {self.kind}", change)


class PassedOver(Happening, frozen=True, tag="passed_over"):
    """The fighter is not someone whom a spell or a power can affect, so nothing was rolled."""

    what: _What
    why: Annotated[str, doc("What spares them, such as `not a humanoid`.")] = ""

    public = ("what",)

    def words(self, name: Name, total: int | None) -> Words:
        return Words(f"is not affected by {self.what}", self.why)


class Prevented(Happening, frozen=True, tag="prevented"):
    """Something that would have happened to the fighter did not."""

    what: Annotated[str, doc("What follows `cannot`, such as `regain HP`.")]
    why: Annotated[str, doc("What prevents it, such as `chill touch`.")] = ""

    public = ("what", "why")

    def words(self, name: Name, total: int | None) -> Words:
        return Words(f"cannot {self.what}", self.why)


AnyHappening = (
    Saved | Checked | Contested | DeathSaved | SpellCast | Countered | Used | Spent | Regained | Immune
    | Resisted | PassedOver | Prevented
)  # fmt: skip


def _a(noun: str) -> str:
    return f"{'an' if noun[0] in 'AEIOUaeiou' else 'a'} {noun}"


def _joined(first: str, joint: str, second: str | None) -> str:
    return f"{first} {joint} {second}" if first and second else first or second or ""


def _against(total: int | None, number: int | None, label: str = "DC ") -> str:
    if number is None:
        return "" if total is None else f"rolled {total}"
    return f"{'' if total is None else f'{total} '}against {label}{number}"


def _counted(amount: int, what: str) -> str:
    return what if amount == 1 else f"{amount} {what}"


def _left(left: int | None) -> str:
    return "" if left is None else f"{left} left"
