"""The moments that a trigger can answer, and which triggers do."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from roundlog.core.rulesets.srd5 import economy
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.d20 import ONE_DIE
from roundlog.core.rulesets.srd5.language.amounts import Harm, maximum
from roundlog.core.rulesets.srd5.language.shorthand import Parts, parts_of
from roundlog.core.rulesets.srd5.language.words import When
from roundlog.core.rulesets.srd5.use import Use, Words, is_asked

OUT_OF_REACH = 99  # the margin of a natural 1 or 20, which no bonus or penalty changes
LIFT = "lift"  # among a hit's figures: how much of the AC comes only of a floor, such as barkskin's


class Moment(Struct, frozen=True, omit_defaults=True):
    """Something that happens to a creature, or that it does."""

    when: When
    subject: Creature
    other: Creature | None = None
    words: Words = ()
    figures: dict[str, int] = {}
    attack_number: int = 0
    about: str = ""  # the action that brought it about
    part: str = ""  # that of the roll which it follows, so that a ruling keeps each answer with its roll

    @property
    def key(self) -> str:
        return f"{self.subject.id}:{self.when}"


class Rider(Struct, frozen=True):
    """Parts that wait until a hit's damage is dealt."""

    use: Use
    parts: Parts
    target: Creature


class Answer(Struct, frozen=True, omit_defaults=True):
    """What triggers have made of a moment so far. The step that waits on them takes it."""

    plus: int = 0
    outcomes: Words = ()
    harms: tuple[Harm, ...] = ()
    riders: tuple[Rider, ...] = ()
    taken: Words = ()  # the triggers that were chosen, none of which answers one roll twice
    by: str = ""  # the trigger that gave the latest outcome


NO_ANSWER = Answer()
VEILED = "veiled"  # among its outcomes: `plus` comes of a secret sheet


def answer(use: Use, more: Answer) -> None:
    """Add to the answer to the moment that a trigger is for."""
    rules = use.me.rules
    if use.answers:
        was = rules.answers.get(use.answers, NO_ANSWER)
        whole = was.plus + more.plus, was.outcomes + more.outcomes, was.harms + more.harms
        now = Answer(*whole, was.riders + more.riders, was.taken + more.taken, more.by or was.by)
        rules.answers = rules.answers | {use.answers: now}


def take_answer(subject: Creature, when: When) -> Answer:
    rules, key = subject.rules, f"{subject.id}:{when}"
    if key not in (answers := rules.answers):
        return NO_ANSWER
    rules.answers = {each: answer for each, answer in answers.items() if each != key}
    return answers[key]


def may_be_answered(when: When, subject: Creature) -> bool:
    """Whether any trigger might answer, which spares most moments from being described at all."""
    if when in subject.standing.triggers:
        return True
    onlookers = subject.rules.onlookers
    return bool(onlookers) and any(when in each.standing.triggers for each in onlookers)


def triggered(moment: Moment) -> Iterator[tuple[Use, Creature]]:
    """Each trigger that can answer now, with its target."""
    subject = moment.subject
    for owner in (subject, *[each for each in subject.rules.onlookers if each is not subject]):
        done = set()
        for use in owner.standing.triggers.get(moment.when, ()):
            if _concerns(use, moment) and (kind := _does_not_add_up(use)) not in done:
                use, target = _aimed(use, moment)
                if _can_answer(use, moment):
                    done |= {kind} if kind else set()
                    yield use, target


def _does_not_add_up(use: Use) -> tuple[object, ...]:
    """What two triggers share if only one counts: a spell, or the harm that one creature's action leaves."""
    action = use.action
    verbs = [part.verbs[0] for part in parts_of(action)]
    if "spell" in use.words:
        return (action.name,) if action.targets and verbs != ["ends"] else ()  # each spell ends by itself
    return (action.name, use.source) if use.effect and verbs == ["damage"] else ()


def _concerns(use: Use, moment: Moment) -> bool:
    me, subject = use.me, moment.subject
    if moment.when.startswith("source"):
        return (use.source or me) is subject
    if moment.when == "casting" and me is not subject and subject.casts_unnoticed(moment.words):
        return False
    match use.action.whose:
        case "own":
            return me is subject
        case "ally":
            return me is not subject and me.side == subject.side
        case "foe":
            return me.side != subject.side
    return True


def _other_party(use: Use, moment: Moment) -> Creature | None:
    return moment.other or (None if use.action.whose == "own" else moment.subject)


def _aimed(use: Use, moment: Moment) -> tuple[Use, Creature]:
    figures, number, key = use.figures | moment.figures, moment.attack_number, moment.key
    if LIFT in figures and any(part.apply for part in parts_of(use.action)):
        figures["margin"] += figures[LIFT]  # a bonus to AC has that to make up before it counts
    aimed = replace(
        use, figures=figures, attack_number=number, answers=key, event=moment.words, event_part=moment.part
    )
    return aimed, (_other_party(use, moment) if use.action.targets else None) or use.me


def _can_answer(use: Use, moment: Moment) -> bool:
    me, action = use.me, use.action
    if not (me.is_present or moment.when == "death" or _passes_on(use, moment)):
        return False
    if action.cost == "hit" and "weapon" not in moment.words:
        return False
    if not use.holds(action.if_, _other_party(use, moment), moment.words):
        return False
    if not is_asked(action):
        return me.has(use)
    if _falls_short(use, moment) or _is_cut_off(use, moment):
        return False
    if f"never {option_name(use)}" in me.always or (action.cost == "bonus" and me is not me.rules.whose_turn):
        return False
    return not economy.why_not(use)


def _passes_on(use: Use, moment: Moment) -> bool:
    """Whether it hands its bearer's wound to its source, which it does even with one that kills."""
    return moment.when == "damaged" and all(part.to == "source" for part in parts_of(use.action))


def _is_cut_off(use: Use, moment: Moment) -> bool:
    """Whether it would be wasted on someone whom it cannot reach."""
    other = _other_party(use, moment) if use.action.targets else None
    pair = (use.me, other) if other and other is not use.me else ()
    return any("be reached" in each.standing.cannot for each in pair)


def _falls_short(use: Use, moment: Moment) -> bool:
    """Whether it only changes a roll, and could not change the outcome."""
    parts = parts_of(use.action)
    first, margin = next(iter(parts), None), moment.figures.get("margin", 0)
    if margin > OUT_OF_REACH and any(part.outcome in ("reroll", ONE_DIE) for part in parts):
        return True  # it failed with no roll
    if first and first.reroll:
        return not low_faces(moment.figures)
    if not (first and first.adjust and moment.when in ("would miss", "would be hit", "would fail")):
        return False
    return abs(use.number(maximum(use.dice(first.adjust)))) < margin + (moment.when == "would be hit")


def as_figures(faces: Sequence[int], sides: int) -> dict[str, int]:
    """The dice of a roll, for a moment: how many show each face."""
    return {"sides": sides} | {f"face {face}": faces.count(face) for face in faces}


def low_faces(figures: dict[str, int]) -> list[int]:
    """Those of `as_figures` that are under the average, the lowest first."""
    low = range(1, figures.get("sides", 0) // 2 + 1)
    return [face for face in low for _ in range(figures.get(f"face {face}", 0))]


def option_name(trigger: Use) -> str:
    name = trigger.action.key.replace("-", " ")
    return f"add {name}" if "hit" in trigger.action.triggers else _SHORTER.get(name, name)


_SHORTER = {"legendary resistance": "resist"}
