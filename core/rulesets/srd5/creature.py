"""A creature in a fight: what it has left, and how it stands."""

from typing import TYPE_CHECKING

from roundlog.core.kit import ActiveEffect, Fact, Fighter, remembered, slug
from roundlog.core.rulesets.srd5.forms import shaped
from roundlog.core.rulesets.srd5.language.words import ABILITIES, SIZES
from roundlog.core.rulesets.srd5.repertoire import Repertoire, repertoire_of, slots_of, whole_sheet
from roundlog.core.rulesets.srd5.sheet import Sheet
from roundlog.core.rulesets.srd5.standing import CONCENTRATING, Standing, terms_of
from roundlog.core.rulesets.srd5.use import Use

if TYPE_CHECKING:
    from roundlog.core.rulesets.srd5.rules import Srd5

HOLDS = frozenset({"grappled", "attached", "swallowed", "engulfed"})
_HALTING_EXHAUSTION = 5
# What each kind of metamagic leaves on a sorcerer until the spell is cast.
_METAMAGIC = frozenset({
    "careful", "distant", "extended", "heightening", "quickened", "subtle", "transmuted", "twinned",
})  # fmt: skip


class Creature(Fighter[Sheet]):
    rules: "Srd5"

    left: Fact[dict[str, int]] = Fact({}, gauge="left", lasting=True)  # of each of its repertoire's supplies
    # Of the spent slots at the level of its pact slots, those known to be another class's.
    beyond_pact: Fact[dict[str, int]] = Fact({}, lasting=True)
    exhaustion: Fact[int] = Fact(0, gauge="exhaustion", lasting=True)
    successes: Fact[int] = Fact(0, gauge="death saves made")
    failures: Fact[int] = Fact(0, gauge="death saves failed")

    initiative: Fact[int | None] = Fact(None)
    arrived: Fact[int] = Fact(0)  # the round, for a latecomer
    died: Fact[int] = Fact(0)  # the round
    fell: Fact[str] = Fact("")  # the turn in which it last dropped while it bore a mark
    was_surprised: Fact[bool] = Fact(False)  # it has lost a turn to that
    follows: Fact[bool] = Fact(False)  # it shares its summoner's initiative, and acts after them

    actions: Fact[int] = Fact(1)
    surges: Fact[int] = Fact(0)  # further actions gained in a turn that has no room for a bonus action too
    made: Fact[tuple[str, ...]] = Fact(())  # so far, of an Attack action that can go on
    extra: Fact[tuple[str, ...]] = Fact(())  # attacks granted for this turn, by name or as "attack"
    hastened: Fact[str] = Fact("")  # the weapon of haste's attack, if the Attack action could take that over
    attacked: Fact[str] = Fact("")  # the last weapon of this turn's Attack action, if anything turns on it
    light_weapon: Fact[str] = Fact("")  # the last light one among them, which an off-hand attack can follow
    assailed: Fact[tuple[str, ...]] = Fact(())  # whom it has attacked in this turn, if it can follow through
    cleft: Fact[dict[str, str]] = Fact({})  # those of them whom it hit with a weapon that cleaves, and which
    sweep: Fact[tuple[str, str]] = Fact(("", ""))  # the turn and weapon of its last volley, in the same case
    lately: Fact[tuple[str, ...]] = Fact(())  # of `LATELY`, if anything turns on it
    bonus_spent: Fact[bool] = Fact(False)
    reacted: Fact[bool] = Fact(False)
    spell_cast: Fact[str] = Fact("")  # what a spell this turn cost, unless it was an action's cantrip
    results: Fact[dict[str, str]] = Fact({})  # of its saves and checks that wait for others' to be made
    used: Fact[tuple[str, ...]] = Fact(())  # the names of its own actions that have had a part in this fight
    has_struggled: Fact[bool] = Fact(False)  # in this turn, in a zone that it would want to leave
    drawn_in: Fact[tuple[str, ...]] = Fact(())  # the zones whose members it has named in this turn

    _bare: Standing | None = None
    _last: tuple[Sheet, object, bool, Standing] | None = None

    # How it stands.

    @property
    def own_sheet(self) -> Sheet:
        """Its whole sheet, in its true form."""
        return whole_sheet(self.written, self.rules.options.edition)

    @remembered
    def sheet(self) -> Sheet:
        return self.repertoire.sheet

    @remembered
    def repertoire(self) -> Repertoire:
        return self.standing.repertoire

    @remembered
    def standing(self) -> Standing:
        written, effects, up, last = self.written, self.effects, self.up, self._last
        if not (last and last[0] is written and last[1] is effects and last[2] == up):
            last = self._last = written, effects, up, self._stand()
        return last[3]

    def _stand(self) -> Standing:
        sheet = self.own_sheet
        if shape := self.shape:
            terms = terms_of(shape)
            assert terms.shape
            sheet = shaped(sheet, terms.shape.form, terms.effect.shape, terms.effect.keeps_own_hp)
        if self._bare is None or self._bare.repertoire.sheet is not sheet:
            self._bare = Standing(self, repertoire_of(sheet, self.rules.book))
        return self._bare if self.up and not self.effects else self._bare.under(self.effects)

    @property
    def shape(self) -> "ActiveEffect[Creature] | None":
        return next((each for each in self.effects if terms_of(each).shape), None)

    @property
    def concentration(self) -> "ActiveEffect[Creature] | None":
        return self.condition(CONCENTRATING)

    @property
    def is_present(self) -> bool:
        return self.status not in ("dead", "left")

    @property
    def can_act(self) -> bool:
        return "act" not in self.standing.cannot

    @property
    def can_react(self) -> bool:
        cannot = self.standing.cannot
        return not self.reacted and "act" not in cannot and "react" not in cannot

    @property
    def can_move(self) -> bool:
        is_worn_out = self.exhaustion >= _HALTING_EXHAUSTION and not self.rules.is_revised
        return "move" not in self.standing.cannot and not is_worn_out

    def needs_no_eyes(self, *, adjacent: bool = False) -> bool:
        can = self.standing.can
        if "sense by ear" in can and "hear" in self.standing.cannot:
            return False
        return "sense the unseen" in can or (adjacent and "sense the adjacent" in can)

    def can_see(self, other: "Creature", *, adjacent: bool = False) -> bool:
        mine, theirs = self.standing, other.standing
        if mine.can and self.needs_no_eyes(adjacent=adjacent):
            return self.up
        if ("be lit" in mine.cannot or "be lit" in theirs.cannot) and "see in darkness" not in mine.can:
            return False
        if "see" in mine.cannot or "be seen" in theirs.cannot:
            return False
        is_invisible = "invisible" in theirs.conditions and "be invisible" not in theirs.cannot
        return not is_invisible or "see invisible" in mine.can

    def figure(self, name: str) -> int:
        """One of the figures that an amount or a test can name."""
        match name:
            case "hp":
                return self.hp
            case "max_hp":
                return self.max_hp
            case "temp_hp":
                return self.temp_hp
            case "size":
                return min(max(self.standing.size, 0), len(SIZES) - 1)
            case "round" | "began":  # an effect keeps the second as it was
                return self.rules.round
            case "dead_for":
                return self.rules.round - self.died
            case "watch":  # the best passive Perception among its foes
                return 10 + max([foe.sheet.check_bonus("perception") for foe in self.foes()], default=0)
        return self.repertoire.figure(name)

    def score(self, name: str) -> float:
        """As a test compares it: an ability by its score, and a rating with its fraction."""
        if name in ABILITIES:
            return self.sheet.abilities.get(name, 10)
        return self.sheet.rating if name == "cr" else self.figure(name)

    def held(self, by: str = "") -> "list[Creature]":
        """Those whom it grapples or has swallowed; or, with `by`, whom that action of its holds."""
        holds = [each for other in self.rules.fighters for each in other.effects if each.source is self]
        return [
            each.bearer
            for each in holds
            if not HOLDS.isdisjoint((each.name, *each.gives)) and by in ("", each.cause)
        ]

    def casts_unnoticed(self, words: tuple[str, ...]) -> bool:
        """Whether the spell of which these are true has no components, and so makes no sound or sign."""
        return "cast unnoticed" in self.standing.can or any(
            f"named {slug(name)}" in words for name in self.sheet.no_components
        )

    def is_now(self, word: str) -> bool:
        """Whether a word of a test is true of it, where that does not depend on who is asking."""
        match word:
            case "hero":
                return self.sheet.hero
            case "up" | "dead":
                return self.status == word
            case "down":
                return self.hp <= 0 or not self.up
            case "hurt":
                return self.hp < self.max_hp
            case "bloodied":
                return 2 * self.hp <= self.max_hp
            case "grappling":
                return bool(self.held())
            case "acting" | "charging":  # with no map, it may have charged on any turn of its own
                return self is self.rules.whose_turn
            case "acted":
                return self.rules.has_acted(self)
            case "ambushed":  # the rules of 2024 have no condition for it
                is_named = self.rules.is_revised and self in self.rules.surprised()
                return is_named or self.was_surprised or "surprised" in self.standing.conditions
            case "attacked":
                return bool(self.attacked) and self is self.rules.whose_turn
            case "swept":
                return bool(self.swept_with)
            case "transformed":
                return self.shape is not None
            case "summoned":
                return self.summoner is not None
            case "rated":
                return bool(self.sheet.cr)
            case "bonus spent":
                return self.bonus_spent
            case "metamagic spent":
                takes_two = {"sorcery-incarnate", "unleashed"} <= self.standing.names
                return len(_METAMAGIC & self.standing.names) > takes_two
            case "immobile":
                return not self.can_move
            case "quarry just fell":
                marks = held.children if (held := self.concentration) else ()
                return any(each.bearer.fell == self.rules.this_turn for each in marks)
            case "sustaining":
                held = self.concentration
                return any(each.bearer.up for each in held.children) if held else False
        return word in self.standing.conditions or word in self.lately

    @property
    def swept_with(self) -> str:
        """The weapon with which it has attacked a whole area in this turn."""
        turn, weapon = self.sweep
        return weapon if turn == self.rules.this_turn else ""

    def note(self, word: str) -> None:
        """Remember one of `LATELY` until the end of its next turn."""
        if self.repertoire.minds_the_past and word not in self.lately:
            self.lately += (word,)

    # What it has left.

    def spend(self, supply: str, count: int = 1) -> None:
        self.left = self.left | {supply: max(self.left.get(supply, 0) - count, 0)}

    def regain(self, *supplies: str, count: int | None = None) -> None:
        """All of each, unless there is a `count`."""
        full, left = self.repertoire.supplies, self.left
        regained = {s: min(left.get(s, 0) + (count or full[s]), full[s]) for s in supplies if s in full}
        if regained:
            self.left = left | regained
            if owed := self.beyond_pact:  # those come back first, since a short rest will restore the others
                back = {supply: now - left.get(supply, 0) for supply, now in regained.items()}
                self.beyond_pact = {s: n - back.get(s, 0) for s, n in owed.items() if n > back.get(s, 0)}

    def regain_pact_slots(self) -> None:
        """Pact slots are taken to be spent first. Another class's stay spent until a long rest."""
        owed = {}
        for level, count in self.sheet.pact.items():
            supply = slots_of(level)
            spent = self.repertoire.supplies.get(supply, 0) - self.left.get(supply, 0)
            if back := self._pact_share(supply, spent, count):
                self.left = self.left | {supply: self.left.get(supply, 0) + back}
            if spent > back:
                owed[supply] = spent - back
        if owed != self.beyond_pact:
            self.beyond_pact = owed

    def _pact_share(self, supply: str, spent: int, count: int) -> int:
        return max(min(spent - max(self.beyond_pact.get(supply, 0), 0), count), 0)

    def take_stock(self, before: Repertoire | None = None) -> None:
        """What was spent stays spent when its supplies change. Those of its true form are always kept."""
        own = repertoire_of(self.own_sheet, self.rules.book)
        now = own.supplies | self.repertoire.supplies
        had = (before and before.supplies) or now
        spent = {supply: max(full - self.left.get(supply, full), 0) for supply, full in had.items()}
        # A new number of potions is a count of those in hand, which leaves out any that were drunk.
        spent |= {supply: 0 for supply in own.restored_by("never") if had.get(supply) != now.get(supply)}
        if before:
            self._move_pact(spent, before.sheet.pact, self.sheet.pact)
        self.left = {supply: max(full - spent.get(supply, 0), 0) for supply, full in now.items()}

    def _move_pact(self, spent: dict[str, int], was: dict[int, int], now: dict[int, int]) -> None:
        """A warlock's slots all rise in level together, and those that were spent are still spent."""
        if len(was) == len(now) == 1 and was.keys() != now.keys():
            old, new = slots_of(max(was)), slots_of(max(now))
            moved = self._pact_share(old, spent.get(old, 0), was[max(was)])
            owed = {new: spent[new]} if spent.get(new) else {}
            spent |= {old: spent.get(old, 0) - moved, new: spent.get(new, 0) + moved}
            if owed != self.beyond_pact:
                self.beyond_pact = owed

    def needs_slot(self, use: Use) -> bool:
        action = use.action
        if action.is_limited:
            return action.key in self.repertoire.also_from_slots and not self.left.get(action.supply)
        return bool(action.level) and "slot" not in use.figures

    def slots_for(self, use: Use) -> list[int]:
        """The levels at which it could be cast now."""
        left = self.left
        return [n for n in range(use.action.level or 1, len(self.sheet.slots) + 1) if left.get(slots_of(n))]

    def has(self, use: Use) -> bool:
        """Whether a use of it is left, or a slot for it."""
        action = use.action
        if self.needs_slot(use):
            return bool(self.slots_for(use))
        if not action.is_limited:
            return True
        needed = 1 if action.cost == "legendary" or action.points == "any" else action.points
        if action.supply not in self.repertoire.supplies:  # one that an effect grants is counted once spent
            return bool(use.effect) and self.left.get(action.supply, needed) >= needed
        return self.left.get(action.supply, 0) >= needed
