"""Wounds and fates."""

from typing import Any

from msgspec.structs import replace

from roundlog.core.kit import Fighter, Next
from roundlog.core.language.names import did_you_mean, find_keyword, listed
from roundlog.core.referee import dealing
from roundlog.core.referee.agenda import in_turn
from roundlog.core.words.speaking import LIVING, Eligible, Gm, each, leading, once, refines, rollable
from roundlog.events import commands as cmd
from roundlog.events.purposes import Gift
from roundlog.events.refusal import impossible

_DOWN = Eligible(("coma", "stable", "out", "dead", "left"), "Use `gm: heal` for a fighter who is up.")


@refines(cmd.Hurt)
def _with_its_kind(word: cmd.Hurt, gm: Gm) -> cmd.Hurt:
    """In `hurt Ana 7 fire`, the reason is a kind of damage if the rules have such a kind."""
    kinds = gm.rules.damage_kinds
    typed, reason = (word.kind, word.reason) if word.kind else leading(word.reason, kinds)
    if kind := find_keyword(typed, kinds):
        return replace(word, kind=kind, reason=reason)
    if word.kind and kinds:
        hint = f"{did_you_mean(word.kind, kinds)}The kinds are {listed(kinds, 'and', 30)}."
        raise impossible(f"There is no such kind of damage in {gm.rules.name}.", hint)
    return word


@once(cmd.Hurt, LIVING)
def hurt(word: cmd.Hurt, gm: Gm) -> Next:
    return _deal("harm", word.amount, word.from_, gm, word.kind)


@once(cmd.Heal, LIVING)
def heal(word: cmd.Heal, gm: Gm) -> Next:
    return _deal("healing", word.amount, word.from_, gm)


@once(cmd.Temp, LIVING)
def temp(word: cmd.Temp, gm: Gm) -> Next:
    return _deal("temporary HP", word.amount, word.from_, gm)


@once(cmd.Revive, _DOWN)
def revive(word: cmd.Revive, gm: Gm) -> Next:
    if word.hp:
        return _deal("revival", word.hp, None, gm)
    return in_turn([dealing.revive(fighter, fighter.hp) for fighter in gm.fighters])


@each(cmd.Stabilise, Eligible(("coma",), "Only someone who is dying can be stabilised."))
def stabilise(word: cmd.Stabilise, fighter: Fighter[Any], gm: Gm) -> None:
    fighter.become("stable")


@each(cmd.Kill, LIVING)
def kill(word: cmd.Kill, fighter: Fighter[Any], gm: Gm) -> None:
    fighter.become("dead")


def _deal(what: Gift, amount: int | str, by: str | None, gm: Gm, kind: str = "") -> Next:
    dealer = gm.fighter(by) if by else gm.fighters[0]
    deal = dealing.Deal(what, tuple(fighter.id for fighter in gm.fighters), by, kind)
    if isinstance(amount, int):
        return deal.of(amount, dealer)
    return dealing.DealtRoll(dealer, rollable(amount), deal)
