"""What the GM's words do. Each checks before it changes anything, and is safe while any prompt is open.

A new word is a struct in the `Word` union of `events/words.py`, exported by `roundlog/commands.py`, and here
a function under `@each` or `@once`.
"""

from roundlog.core.words import control, editing, effects, health, presence, turns
from roundlog.core.words.describing import describe
from roundlog.core.words.speaking import fight_over, own_words, resolve, speak

__all__ = [
    "control",
    "describe",
    "editing",
    "effects",
    "fight_over",
    "health",
    "own_words",
    "presence",
    "resolve",
    "speak",
    "turns",
]
