"""The GM's word in plain words."""

from collections.abc import Callable
from typing import assert_never

from roundlog.events import commands as cmd


def tell_word(word: cmd.Word, by: str, name: Callable[[str], str]) -> str:
    return f"{by} {_deed(word, name)}"


def _deed(word: cmd.Word, name: Callable[[str], str]) -> str:
    match word:
        case cmd.Heal() | cmd.Hurt():
            return f"{cmd.tag_of(word)}s {name(word.fighter)} for {word.amount}"
        case cmd.Remove() | cmd.Stabilise() | cmd.Revive() | cmd.Reveal():
            return f"{cmd.tag_of(word)}s {name(word.fighter)}"
        case cmd.Flee():
            return f"has {name(word.fighter)} flee"
        case cmd.Kill():
            return f"rules that {name(word.fighter)} dies"
        case cmd.Side():
            return f"changes {name(word.fighter)}'s side"
        case cmd.Join() | cmd.Copy():
            return "brings in reinforcements"
        case cmd.Condition():
            return f"puts a condition on {name(word.fighter)}"
        case cmd.Clear():
            return f"clears {word.name} from {name(word.fighter)}"
        case cmd.Modifier():
            return f"gives {name(word.fighter)} {_modifier(word)}"
        case cmd.FreeRoll():
            return (
                f"calls for a {'secret ' if word.secret else ''}roll of {word.dice} from {name(word.fighter)}"
            )
        case cmd.Order():
            return "reorders the round"
        case cmd.Edit():
            changes = ", ".join(f"{key} = {value}" for key, value in word.values.items())
            return f"edits {name(word.fighter)}'s sheet ({changes})"
        case cmd.Dice():
            return f"switches {name(word.who)} to {word.mode} dice"
        case cmd.Auto():
            return f"hands {name(word.who)} to the tactics"
        case cmd.Manual():
            return f"takes {name(word.who)} back from the tactics"
        case cmd.Always() if word.options:
            return f"says that {name(word.fighter)} will always {', or else '.join(word.options)}"
        case cmd.Always():
            return f"says that {name(word.fighter)} is to be asked each time"
        case cmd.Note():
            return f"notes{' in secret' if word.secret else ''}: {word.text}"
        case cmd.End():
            return "ends the fight"
        case cmd.Special():
            said = [word.word, name(word.fighter), *word.words, *map(str, word.values.values())]
            return f"rules: {' '.join(said)}"
        case _:
            assert_never(word)


def _modifier(word: cmd.Modifier) -> str:
    parts = [f"{word.plus:+}"] if word.plus else []
    parts += [f"{word.steps:+} step{'' if abs(word.steps) == 1 else 's'}"] if word.steps else []
    kind = "" if word.purpose == "any" else f"{word.purpose} "
    rolls = f"every {kind}roll while {word.during}" if word.during else f"the next {kind}roll"
    return f"{' and '.join(parts)} on {rolls}"
