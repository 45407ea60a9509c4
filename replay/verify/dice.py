"""Checking dice: their numbers, their counter, their epochs and, once it is revealed, their secret."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec.structs import replace

from roundlog.core.dice.drawing import ALGORITHM, commitment_to, face
from roundlog.core.language.names import keyword
from roundlog.core.referee.actions import Action
from roundlog.events import commands as cmd
from roundlog.events import limits
from roundlog.events import vocabulary as ev
from roundlog.events.actions import aside, is_aside
from roundlog.events.entry import Entry, entry_in
from roundlog.events.migrations import purpose_today
from roundlog.events.refusal import Refusal
from roundlog.events.stores.contract import Store
from roundlog.projections.narration.lists import counted
from roundlog.projections.record import drawn
from roundlog.replay.mixed_secrets import MixedSecrets
from roundlog.replay.snapshots import Moment
from roundlog.replay.timeline import Timeline
from roundlog.replay.verify.chain import stored_rows
from roundlog.replay.verify.findings import Doubt, Unchecked, Unsound

_SECRET = re.compile("[0-9a-f]{64}")
_DOUBTS: dict[Doubt, tuple[str, str]] = {
    "secret_not_revealed": ("engine roll", "from a secret that is not revealed. `gm: close` reveals it."),
    "hidden_secret_kept": ("hidden roll", "from a secret that the GM keeps. `gm: unveil` reveals it."),
    "totals": ("roll", "given as a total, with no faces."),
    "unknown_algorithm": ("engine roll", "by an algorithm that this roundlog does not know."),
    "seeded_dice": ("engine roll", "from a seed: whoever knew it could foresee them."),
    "table_dice": ("roll", "typed in from real dice, which only those at the table saw."),
    "set_by_gm": ("roll", "set by the GM's correction."),
    "secret_changed": (
        "secret",
        "begun before the last was revealed, as after an import. Earlier cuts do not bind a new secret.",
    ),
}


def revealed_secrets(store: Store, fight: str) -> dict[str, bytes]:
    """A look ahead, as a secret comes after its dice. Each is filed by its hash, so none is trusted."""
    secrets = {}
    with suppress(Unsound):
        for row, _, _ in stored_rows(store, fight):
            if isinstance(row.body, bytes) and (b"secret_revealed" in row.body or b"\\u" in row.body):
                with suppress(Refusal):
                    for event in entry_in(row).events:
                        if isinstance(event, ev.SecretRevealed) and (secret := _secret_in(event)):
                            secrets[commitment_to(secret)] = secret
    return secrets


class DiceCheck:
    def __init__(self, timeline: Timeline, secrets: dict[str, bytes]) -> None:
        self._timeline = timeline
        self._secrets = secrets
        self._commitments: set[str] = set()
        self._doubts: Counter[Doubt] = Counter()
        self.confirmed = 0
        self.mixed = MixedSecrets()

    def check(self, moment: Moment, entry: Entry) -> None:
        """The entry that follows a moment."""
        record = moment.record
        epochs, number = self._epochs_for(moment, entry), record.rolls
        counters = {False: record.draws, True: record.hidden_draws}  # each is by whether it is the hidden one
        carried = []
        for event in entry.events:
            if isinstance(event, ev.CarryHeld):
                carried += [replace(r, carried=True) for r in _rolls(event.inputs) if r.roll or r.kept]
            elif isinstance(event, ev.Dropped):
                carried += [roll for roll in _rolls(event.inputs) if not roll.roll and roll.kept]
            elif isinstance(event, ev.Rolled) and event.carried:
                carried.append(event)
            elif isinstance(event, ev.Rolled):
                number += 1
                _check_new(event, number, counters[event.hidden])
                if len(event.kept) > len(event.typed):
                    carried.append(event)
                self._doubts["table_dice"] += bool(event.typed)
                if is_drawn(event):
                    self._check_drawn(event, epochs[event.hidden], record.mix, counters[event.hidden])
                    counters[event.hidden] += len(event.dice) - len(event.kept)
                elif event.is_total and event.source == "table":
                    self._doubts["totals"] += 1
                elif event.dice and len(event.kept) == len(event.dice):
                    continue
                else:
                    self._doubts["table_dice" if event.source == "table" else "set_by_gm"] += 1
        if carried:
            self._check_carried(carried, moment, entry)
        if isinstance(entry.command, cmd.Close):
            _check_revealed(entry, record.unrevealed)

    def unchecked(self) -> Iterator[Unchecked]:
        for doubt, (thing, words) in _DOUBTS.items():
            if doubt == "secret_not_revealed" and self.mixed.commitments - self._secrets.keys():
                words = "from a secret that is not revealed. Hidden rolls share it, so it takes `gm: unveil`."
            if self._doubts[doubt]:
                yield Unchecked(doubt, f"{counted(self._doubts[doubt], thing)} {words}")

    def _epochs_for(self, moment: Moment, entry: Entry) -> dict[bool, ev.EpochOpened | None]:
        epochs, events = {hidden: moment.record.epoch_of(hidden) for hidden in (False, True)}, entry.events
        needed = isinstance(entry.command, cmd.Start | cmd.Cut)
        for place, event in enumerate(events):
            if isinstance(event, ev.EpochOpened):
                is_first = not place or (place == 1 and event.hidden and _is_open_epoch(events[0]))
                if not is_first or not (needed or any(map(is_drawn, events))):
                    raise Unsound("dice", "commits to a dice secret where none is called for")
                if event.commitment in self._commitments:
                    raise Unsound("dice", "commits to a dice secret that was used before")
                self._commitments.add(event.commitment)
                self._doubts["secret_changed"] += epochs[event.hidden] is not None and not event.hidden
                epochs[event.hidden] = event
        if needed and epochs[False] is None:
            raise Unsound("dice", "lacks a commitment to a dice secret")
        return epochs

    def _check_drawn(self, roll: ev.Rolled, epoch: ev.EpochOpened | None, mix: str, counter: int) -> None:
        if epoch is None:
            raise Unsound("dice", f"rolls r{roll.roll} with no secret committed to")
        self._doubts["seeded_dice"] += epoch.seeded
        secret = self._secrets.get(epoch.commitment)
        if epoch.algorithm != ALGORITHM:
            self._doubts["unknown_algorithm"] += 1
        elif secret is None:
            self._doubts["hidden_secret_kept" if roll.hidden else "secret_not_revealed"] += 1
        else:
            due = [face(secret, mix, counter + n, sides) for n, sides in enumerate(drawn(roll.dice, roll))]
            if due != list(drawn(roll.faces, roll)):
                detail = f"It shows {list(roll.faces)}, and the secret gives {due}."
                raise Unsound("dice", f"has faces for r{roll.roll} that the secret does not give", detail)
            self.confirmed += 1

    def _check_carried(self, carried: list[ev.Rolled], moment: Moment, entry: Entry) -> None:
        """Each must be a roll that this entry takes out of play, or one that was waiting, and only once."""
        originals, dropped = [*self._restored(entry), *_rolls(moment.combat.carry)], list[ev.Rolled]()
        for earlier in self._timeline.line(moment.record.head):
            if earlier.seq <= (entry.onto or 0):
                break
            originals += _rolls(earlier.events)
            dropped += (r for e in earlier.events if isinstance(e, ev.Dropped) for r in _rolls(e.inputs))
        # One that waits for the dice of its bonus is known by the number of the roll that it will replace.
        by_number = {roll.roll or roll.replaces: roll for roll in originals}
        numbered = {roll.roll: roll for roll in originals}  # one may return while a stand-in holds its faces
        spare = {roll.roll or roll.replaces: roll for roll in dropped}  # void, but their faces may stand
        corrected = {e.roll for e in entry.events if isinstance(e, ev.Ruled) and e.verdict == "correct"}
        rules = moment.combat.opened.rules
        for roll in carried:
            whole = bool(roll.roll) and not (roll.kept and not roll.carried)
            number = roll.roll if whole else roll.replaces
            if not whole and number in corrected:  # today's rules may add a die to an old roll's new faces
                self._doubts["set_by_gm"] += 1
                continue
            if whole:
                original = by_number.pop(number, None) and numbered.get(roll.roll)
            else:
                original = by_number.get(number) or spare.get(number)
            if not (
                original
                and (_is_same(roll, original) if whole else _keeps(roll, original))
                and (
                    _occasion(roll, rules) == _occasion(original, rules)
                    or _is_a_moved_tick(roll, original, entry)
                )
            ):
                raise Unsound("dice", f"carries over r{number}, but not as it was rolled")

    def _restored(self, entry: Entry) -> list[ev.Rolled]:
        """The void rolls that taking a ruling back may bring into play, as that ruling found them."""
        wanted = {roll for event in entry.events if isinstance(event, ev.Ruled) for roll in event.restored}
        if any(isinstance(event, ev.Ruled) and event.verdict == "lift" for event in entry.events):
            held = [old for e in entry.events if isinstance(e, ev.CarryHeld | ev.Dropped) for old in e.inputs]
            wanted |= {
                r.replaces for r in _rolls([*entry.events, *held]) if r.replaces and r.kept
            }  # with other dice
        found, seq = list[ev.Rolled](), entry.seq
        while wanted and (seq := seq - 1):
            found += [roll for roll in _rolls(self._timeline.entry(seq).events) if roll.roll in wanted]
            wanted -= {roll.roll for roll in found}
        return found


def is_drawn(event: ev.AnyEvent) -> bool:
    """Whether it is a roll that the engine made in this very entry."""
    if not isinstance(event, ev.Rolled) or event.carried:
        return False
    return event.source == "engine" and len(event.kept) < len(event.dice)


def _is_open_epoch(event: ev.AnyEvent) -> bool:
    return isinstance(event, ev.EpochOpened) and not event.hidden


def _check_new(roll: ev.Rolled, number: int, counter: int) -> None:
    if roll.roll != number:
        raise Unsound("dice", f"has r{roll.roll} where r{number} comes next")
    if not _could_show(roll):
        raise Unsound("dice", f"has faces for r{number} that its dice cannot show")
    due = counter if is_drawn(roll) else None
    if roll.draw != due:
        detail = f"Its `draw` is {roll.draw}, and should be {due}."
        raise Unsound("dice", f"has r{number} out of step with the dice counter", detail)


def _could_show(roll: ev.Rolled) -> bool:
    if (
        not (roll.dice or roll.is_total)
        or len(roll.dice) > limits.DICE
        or not set(roll.typed) <= set(roll.kept)
    ):
        return False
    if roll.is_total:
        return roll.source != "engine" and not (roll.faces or roll.kept or roll.summed)
    if roll.summed is not None:
        by_hand = roll.source == "table" and not (roll.faces or roll.kept)
        return by_hand and len(roll.dice) <= roll.summed <= sum(roll.dice)
    return len(roll.dice) == len(roll.faces) and all(
        1 <= shown <= sides <= limits.SIDES for shown, sides in zip(roll.faces, roll.dice, strict=True)
    )


def _check_revealed(entry: Entry, unrevealed: Iterable[str]) -> None:
    revealed = [event for event in entry.events if isinstance(event, ev.SecretRevealed)]
    if not revealed:
        raise Unsound("dice", "closes the dice but reveals no secret")
    for event in revealed:
        secret = _secret_in(event)
        if secret is None or commitment_to(secret) != event.commitment or event.commitment not in unrevealed:
            raise Unsound("dice", "reveals a secret that is not the one committed to")


def _secret_in(event: ev.SecretRevealed) -> bytes | None:
    return bytes.fromhex(event.secret) if _SECRET.fullmatch(event.secret) else None


def _rolls(events: Iterable[ev.AnyEvent]) -> Iterator[ev.Rolled]:
    return (event for event in events if isinstance(event, ev.Rolled))


def _is_same(roll: ev.Rolled, original: ev.Rolled) -> bool:
    """In what a ruling never changes. Bonuses and the total are worked out afresh."""
    essences = [
        (r.dice, r.faces, r.summed, r.final, r.natural, r.source, r.draw, r.hidden, r.kept)
        for r in (roll, original)
    ]
    return essences[0] == essences[1]


def _keeps(roll: ev.Rolled, original: ev.Rolled) -> bool:
    """Whether each face that it says it kept is one of the original's."""
    thrown = list(zip(roll.dice, roll.faces, strict=False))
    if len(set(roll.kept)) != len(roll.kept) or not all(0 <= place < len(thrown) for place in roll.kept):
        return False
    kept = Counter(thrown[place] for place in roll.kept if place not in roll.typed)
    fell = Counter(zip(original.dice, original.faces, strict=False))
    return kept <= fell


def _is_a_moved_tick(roll: ev.Rolled, original: ev.Rolled, entry: Entry) -> bool:
    """An effect's first roll comes with the word that put it on, or else as its bearer's turn begins."""
    called, in_turn = (roll, original) if is_aside(roll.action) else (original, roll)
    if (roll.fighter, roll.purpose) != (original.fighter, original.purpose):
        return False
    began = re.fullmatch(rf"(\d+):{re.escape(roll.fighter)}:(\d+)\.0\.0\.0(/[^:]*)?::", in_turn.action)
    for word in entry.events:
        if (
            began
            and isinstance(word, ev.Intervened)
            and called.action.removesuffix(":*") == aside(word.entry)
        ):
            turn, given = Action.of(in_turn.action).turn, Action.of(word.action).turn
            # It moves to the word only in that very turn, and from it only to a later turn of that round.
            is_due = turn == given if roll is called else turn.round == given.round and turn != given
            names_it = isinstance(word.command, cmd.Condition) and keyword(word.command.name) == keyword(
                roll.purpose
            )
            return is_due and names_it
    return False


def _occasion(roll: ev.Rolled, rules: str) -> tuple[object, ...]:
    """An amendment may give a roll another option and target, or the GM's word another fighter.

    A side's initiative may pass to another fighter too. Playing the ruling again shows whether it should.
    """
    when = roll.action.split(":")
    if when[0] == "gm" or (roll.purpose == "initiative" and when[1:2] == [""]):
        return roll.purpose, when[:2]
    return purpose_today(rules, roll.purpose), roll.fighter, when[:2], "".join(when[2:3]).partition(".")[0]
