"""Who answers and who rolls."""

from typing import Any

from msgspec.structs import replace

from roundlog.core.kit import Fighter
from roundlog.core.language.names import find_keyword, listed
from roundlog.core.words.speaking import Gm, each, is_reason, refines
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import Refusal, quoted


@each(cmd.Dice)
def switch_dice(word: cmd.Dice, fighter: Fighter[Any], gm: Gm) -> None:
    _change(fighter, gm, dice=word.mode)


@each(cmd.Auto)
@each(cmd.Manual)
def hand_over(word: cmd.Word, fighter: Fighter[Any], gm: Gm) -> None:
    _change(fighter, gm, auto=isinstance(word, cmd.Auto))


@each(cmd.Allow)
@each(cmd.Disallow)
def allow(word: cmd.Word, fighter: Fighter[Any], gm: Gm) -> None:
    _change(fighter, gm, allowed=isinstance(word, cmd.Allow))


@refines(cmd.Always)
def _with_its_reason(word: cmd.Always, gm: Gm) -> cmd.Always:
    standing = gm.rules.standing
    if len(word.options) > 1 and any(_one_of_their_own(" ".join(word.options), f, gm) for f in gm.fighters):
        return replace(word, options=(" ".join(word.options),))
    count = next((n for n, typed in enumerate(word.options) if not find_keyword(typed, standing)), 0)
    if count and not word.reason and is_reason(rest := word.options[count:], standing) and len(rest) > 1:
        return replace(word, options=word.options[:count], reason=" ".join(rest))
    return word


@each(cmd.Always)
def always(word: cmd.Always, fighter: Fighter[Any], gm: Gm) -> None:
    if len(word.options) == 1 and (own := _one_of_their_own(word.options[0], fighter, gm)):
        how, name = own
        kept = [each for each in fighter.always if each.removeprefix("never ") != name]
        _change(fighter, gm, always=tuple({"ask": [], "never": [f"never {name}"], "": [name]}[how] + kept))
        return
    allowed = list(gm.rules.standing_answers(fighter))
    options = [find_keyword(typed, allowed) for typed in word.options]
    if None in options:
        wrong = quoted(word.options[options.index(None)])
        hint = f"A standing answer can be {listed([*dict.fromkeys(allowed), 'ask'], most=30)}."
        raise Refusal("illegal_option", f"{wrong} cannot be a standing answer.", hint)
    _change(fighter, gm, always=tuple(options))


def _one_of_their_own(typed: str, fighter: Fighter[Any], gm: Gm) -> tuple[str, str] | None:
    """An option that can be set by itself, with `never`, `ask` or nothing. Its first word may be left out."""
    first, _, rest = typed.partition(" ")
    how, typed = (first.lower(), rest) if first.lower() in ("never", "ask") else ("", typed)
    answers = gm.rules.standing_answers(fighter)
    names = [each.removeprefix("never ") for each in answers if each.startswith("never ")]
    shortened = {name.partition(" ")[2]: name for name in names}
    name = find_keyword(typed, names) or shortened.get(find_keyword(typed, shortened) or " ")
    return (how, name) if name else None


def _change(fighter: Fighter[Any], gm: Gm, **changes: Any) -> None:
    now = gm.combat.fighters[fighter.id]
    gm.scene.emit(replace(ev.ControlChanged(now.id, now.dice, now.auto, now.always, now.allowed), **changes))
