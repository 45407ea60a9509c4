"""Playing the GM's word: finding who is meant, and calling its handler in the middle of the fight."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from roundlog.core.dice import notation
from roundlog.core.kit import Fighter, Next
from roundlog.core.language import grammar
from roundlog.core.language.lexicon import Lexicon
from roundlog.core.language.names import closest, find_keyword, keyword
from roundlog.core.referee.actions import action_now
from roundlog.core.referee.agenda import in_order, in_turn
from roundlog.core.referee.procedure import Procedure
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.actions import aside
from roundlog.events.refusal import Refusal, impossible, quoted
from roundlog.projections.sight import Sight

W = TypeVar("W", bound=cmd.Word)
_STATES = {"coma": "in a coma", "left": "gone from the fight"}


class Eligible(NamedTuple):
    """The statuses of those whom a word can be said of, and the way out for anyone else."""

    statuses: tuple[ev.CombatantStatus, ...]
    hint: str = ""


ANYONE = Eligible(("up", "coma", "stable", "out", "dead", "left"))
LIVING = Eligible(("up", "coma", "stable", "out"), "Bring them back with `gm: revive {id}`.")


class Gm:
    """What a handler works with. `fighters` are those that its word names and can be said of."""

    def __init__(self, procedure: Procedure) -> None:
        self.procedure = procedure
        self.scene = procedure.scene
        self.combat = procedure.scene.combat
        self.rules = procedure.rules
        self.fighters: list[Fighter[Any]] = []
        self.insisted: set[str] = set()  # named one by one, so that a refusal for any refuses the word
        self.text = self.gist = ""  # how a rule system tells its own word: see `ev.Intervened`

    def fighter(self, id: str) -> Fighter[Any]:
        if id not in self.combat.fighters:  # a ruling has taken away their joining
            raise Refusal("unknown_fighter", f"Nobody here is called {quoted(id)}.", "Check the name.")
        return self.scene.fighter(id)

    def for_each(self, ids: Iterable[str], handler: Callable[[Fighter[Any]], Any]) -> list[Any]:
        """Those of a side whom the word does not fit are passed over, unless that is all of them."""
        results, refusals = [], []
        for id in ids:
            told = len(self.scene.events)
            try:
                results.append(handler(self.fighter(id)))
            except Refusal as refusal:
                if id in self.insisted or len(self.scene.events) != told:
                    raise
                refusals.append(refusal)
        if refusals and not results:
            raise refusals[0]
        return results

    def must_be_running(self) -> None:
        if self.combat.phase == "ended":
            raise fight_over()


class Handler(NamedTuple):
    do: Callable[[Any, Gm], Next]
    who: Eligible


HANDLERS: dict[type, Handler] = {}
_REFINERS: dict[type, Callable[[Any, Gm], Any]] = {}


def once(
    word: type[W], who: Eligible = ANYONE
) -> Callable[[Callable[[W, Gm], Next]], Callable[[W, Gm], Next]]:
    """The handler of a word that is done once, whoever it names."""

    def register(handler: Callable[[W, Gm], Next]) -> Callable[[W, Gm], Next]:
        HANDLERS[word] = Handler(handler, who)
        return handler

    return register


def each(word: type[W], who: Eligible = ANYONE) -> Callable[[Callable[[W, Fighter[Any], Gm], Next]], Any]:
    """The handler of a word that is done to each of its fighters in turn."""

    def register(handler: Callable[[W, Fighter[Any], Gm], Next]) -> Callable[[W, Fighter[Any], Gm], Next]:
        def to_all(said: W, gm: Gm) -> Next:
            return in_turn(
                gm.for_each([f.id for f in gm.fighters], lambda fighter: handler(said, fighter, gm))
            )

        HANDLERS[word] = Handler(to_all, who)
        return handler

    return register


def refines(word: type[W]) -> Callable[[Callable[[W, Gm], W]], None]:
    """For a word that only the rules can finish reading. What this gives is what the log keeps."""
    return lambda read: _REFINERS.update({word: read})


def resolve(word: cmd.Word, sight: Sight, procedure: Procedure) -> cmd.Word:
    """The same word with every fighter given by id, and every side by its name."""
    lexicon, fighters, who = Lexicon(sight), sight.combat.fighters, HANDLERS[type(word)].who
    gm = Gm(procedure)
    if isinstance(word, cmd.Special):
        _check_own(word.word, procedure)
    if word._group:
        word = word._naming(lexicon.group(word._named(), lambda id: fighters[id].status in who.statuses))
        gm.fighters = list(map(gm.fighter, lexicon.members(word._named())))
    for name in grammar.fighter_fields(type(word)):
        if typed := getattr(word, name):
            word = replace(word, **{name: lexicon.fighter(typed)})
    read = _REFINERS.get(type(word))
    return read(word, gm) if read else word


def speak(word: cmd.Word, by: str, entry: int, procedure: Procedure, *, carried: bool = False) -> None:
    """Play a resolved word, first given in `entry`. Refused when it is carried, it leaves no event."""
    scene, gm, handler = procedure.scene, Gm(procedure), HANDLERS[type(word)]
    combat, start = scene.combat, len(scene.events)
    waiting = next(reversed(combat.prompts.values()), None)
    spoken = ev.Intervened(word, by, entry, action_now(combat), waiting.purpose if waiting else "", carried)
    ids = Lexicon(scene.sight).members(word._named()) or word._named()
    gm.insisted = set() if carried else set(word._named())
    gm.fighters = gm.for_each(ids, lambda fighter: _must_be(fighter, handler.who))
    turncoats = [f.id for f in gm.fighters] if isinstance(word, cmd.Side) else []
    with procedure.interrupted(turncoats):
        following = handler.do(word, gm)
        # Taken now, or a prompt that is asked afresh would take the hooks' steps to wait behind it.
        following = procedure.called_for() + in_order(following)
        scene.events.insert(start, replace(spoken, text=gm.text, gist=gm.gist))
        if isinstance(word, cmd.Condition) and not gm.rules.simultaneous:
            _move_old_ticks(word.name, aside(entry), gm)
    if following or scene.next_steps:
        with procedure.interrupted():
            procedure.follow(following, aside(entry))


def _move_old_ticks(name: str, action: str, gm: Gm) -> None:
    for bearer in gm.fighters:
        for effect in gm.combat.fighters[bearer.id].effects:
            if effect.ticks and keyword(effect.name) == keyword(name):
                gm.procedure.questions.carry.move_tick(bearer.id, effect, action, gm.combat)


def own_words(procedure: Procedure) -> list[str]:
    words = (word for fighter in procedure.rules.fighters for word in procedure.turns.gm_words(fighter))
    return list(dict.fromkeys(word.name for word in words))


def rollable(dice: str) -> str:
    expression = notation.parse(dice)
    if expression.may_divide_by_zero or not expression.dice:
        raise Refusal("bad_dice", f"{quoted(dice)} cannot be rolled.", "Use a die, and no divisor of 0.")
    return expression.text


def leading(text: str, known: Iterable[str]) -> tuple[str, str]:
    """The most words from its start that name something known, and the rest. Failing that, all of it."""
    words, known = text.split(), list(known)
    for count in range(min(len(words), 20), 0, -1):
        if find_keyword(" ".join(words[:count]), known):
            return " ".join(words[:count]), " ".join(words[count:])
    return text, ""


def is_reason(words: Iterable[str], known: Iterable[str]) -> bool:
    """Whether words left over are prose, and neither a number nor a slip for something known."""
    first = keyword(next(iter(words), "")[:100])
    return first[:1].isalpha() and not closest(first, list(map(keyword, known)), 0.75)


def fight_over() -> Refusal:
    return Refusal("fight_over", "The fight is over.", "Undo to reopen it, or start another.")


def _must_be(fighter: Fighter[Any], who: Eligible) -> Fighter[Any]:
    if fighter.status not in who.statuses:
        state = _STATES.get(fighter.status, fighter.status)
        raise impossible(f"{fighter.name} is {state}.", who.hint.format(id=fighter.id))
    return fighter


def _check_own(verb: str, procedure: Procedure) -> None:
    if find_keyword(verb, own := own_words(procedure)) is None:
        raise grammar.no_such_word(verb, own)
