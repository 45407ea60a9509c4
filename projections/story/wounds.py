"""The words for an attack's figures, and for HP that are lost or gained."""

from msgspec import Struct

from roundlog.events import vocabulary as ev
from roundlog.projections.narration.lines import bracketed
from roundlog.projections.story.clauses import Clause

_NO_HARM = " but does no harm"


class Hit(Struct):
    """An attack that hit, whose damage may come in several parts."""

    clause: Clause
    spoken: str
    attacker: str
    names_weapon: bool  # as its headline does in `with their sword`
    wounds: list[ev.HpChanged] = []
    resisted: str = ""
    has_rider: bool = False

    def join(self, rider: str) -> None:
        """Such as a smite. It is named before the damage, which it may be part of."""
        harm, clause = self.clause.spoken.removeprefix(self.spoken), self.clause
        self.spoken += f" {'and' if self.has_rider else 'with'} {rider}"
        clause.spoken = self.spoken + harm
        clause.brief += f" {'and' if self.names_weapon or self.has_rider else 'with'} {rider}"
        self.has_rider = True

    def accounts_for(self, event: ev.HpChanged, *, has_saved: bool) -> bool:
        """A save may come between two wounds, or a change of shape that gives the target other HP."""
        is_apart = self.wounds and (has_saved or self.wounds[-1].hp != event.hp - event.change)
        return event.change <= 0 and event.by in (self.attacker, None) and not is_apart

    def add(self, event: ev.HpChanged, resisted: str, kind: str) -> None:
        self.wounds.append(event)
        was, absorbed = (
            self.wounds[0].hp - self.wounds[0].change,
            sum([part.absorbed for part in self.wounds]),
        )
        dealt = was - event.hp + absorbed + sum([part.excess for part in self.wounds])
        self.resisted = resisted or self.resisted
        how = bracketed(
            ", ".join(filter(None, [self.resisted, f"{absorbed} to temporary HP" * bool(absorbed)]))
        )
        harm = f" for {dealt} {kind}".rstrip() if dealt else _NO_HARM
        self.clause.brief = self.clause.brief.replace(_NO_HARM, "") + _NO_HARM * (not dealt)
        self.clause.spoken = self.spoken + harm + how
        self.clause.hp = f"{was} → {event.hp}" if dealt > absorbed else ""


def change(event: ev.HpChanged, why: str, *, is_harm: bool) -> str:
    """Such as `loses 4 HP`. A change of nothing may be healing at full HP, unless it is known to be harm."""
    amount = abs(event.change) + event.excess
    temporary = f"{event.absorbed} temporary HP" if event.absorbed else ""
    if event.excess:
        return f"takes {amount + event.absorbed} damage{why}"
    if amount or temporary:
        lost = " and ".join(filter(None, [temporary, f"{amount} HP" if amount else ""]))
        return f"{'gains' if event.change > 0 else 'loses'} {lost}{why}"
    return f"is unharmed{why}" if is_harm else f"stays at {event.hp} HP{why}"


def figures(attack: ev.AttackResolved, total: int | None, defence: str) -> str:
    """Such as `17 against AC 14`. Where something else settled it, the numbers would only mislead."""
    if attack.why and not attack.hit:
        return attack.why
    against = " ".join(str(part) for part in (defence, attack.number) if part not in ("", None))
    numbers = " ".join(
        filter(None, ["" if total is None else str(total + attack.plus), against and f"against {against}"])
    )
    return ", ".join(filter(None, [attack.why, numbers]))
