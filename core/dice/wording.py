"""The words that people put round dice: labels, `adv`, and a stat block's average."""

import re
from collections.abc import Callable

from roundlog.events.refusal import Refusal, quoted

_BRACKETED = re.compile(r"\[([^][]*[^\W\d][^][]*)\]|#(.*)", re.DOTALL)
_EDGE = re.compile(r"(?:\bwith\s+)?(?<![a-z])(dis(?:adv(?:antage)?)?|adv(?:antage)?)(?![a-z])")
_LONE_DIE = re.compile(r"(?<![0-9a-z])1?d([0-9]+)(?![0-9a-z!])")
_STAT_BLOCK = re.compile(r"(^|\+)\s*([0-9]+)\s*\(([^()]*d[^()]*)\)")
# These say how to roll, so a label with one of them would hide a misreading.
_NO_LABEL = re.compile(
    r"[0-9+*/]|^\W|^(?:drop|keep|re-?roll|explod\w+|plus|minus|times|twice|double|half)\b", re.I
)


def without_labels(text: str) -> tuple[str, str]:
    """What is left, and the labels: `1d8+3 [slashing]`, `d20 # to hit`."""
    labels = [(found[1] or found[2]).strip() for found in _BRACKETED.finditer(text)]
    return _BRACKETED.sub(" ", text), ", ".join(filter(None, labels))


def may_be_a_label(words: str) -> bool:
    return not _NO_LABEL.search(words) and not _EDGE.search(words.lower())


def without_averages(text: str, average: Callable[[str], float]) -> str:
    """A stat block's `12 (2d6 + 5)` is its dice."""

    def dice(found: re.Match[str]) -> str:
        if abs(int(found[2]) - average(found[3])) > 1.5:
            message = f"{found[2]} is not the average of {quoted(found[3])}."
            raise Refusal("bad_dice", message, "Give the dice alone, or put * between them to multiply.")
        return found[1] + (f"({found[3]})" if re.match(r"\s*[*/]", text[found.end() :]) else found[3])

    return _STAT_BLOCK.sub(dice, text)


def without_advantage(text: str) -> str:
    """`d20+5 adv` is `2d20kh1+5`. It goes to the d20, or else to a die that is the only one."""
    if not (edges := _EDGE.findall(text)):
        return text
    bare = _EDGE.sub("", text)
    lone = list(_LONE_DIE.finditer(bare))
    dice = [die for die in lone if die[1] == "20"] or (lone if len(re.findall(r"d[0-9%]", bare)) == 1 else [])
    if len(edges) > 1 or len(dice) != 1:
        message = f"In {quoted(text)}, it is not clear which die is rolled twice."
        raise Refusal("bad_dice", message, "Write `d20 adv` or `d20 dis`, or spell it out, like 2d20kh1.")
    keep = "kh1" if edges[0].startswith("adv") else "kl1"
    return f"{bare[: dice[0].start()]}2d{dice[0][1]}{keep}{bare[dice[0].end() :]}"
