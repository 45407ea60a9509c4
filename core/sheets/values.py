"""What a field may hold, if that is one value.

Each kind of value says itself in words, as JSON Schema and as a sample, and reads itself as people write it.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from roundlog.core.dice import notation
from roundlog.core.language.lines import truth, whole
from roundlog.core.language.names import did_you_mean, keyword, listed
from roundlog.core.sheets.faults import MOST_FAULTS, Faults, Place
from roundlog.events import limits
from roundlog.events.refusal import Refusal, quoted

if TYPE_CHECKING:
    from roundlog.core.sheets.shapes import FieldsShape

Schema = dict[str, Any]


class Wrong(Exception):
    """A value is not of the shape tried."""


class Shape:
    allowed = "text"  # in plain words
    notes: Schema = {}  # its type's description and examples
    words: tuple[Any, ...] = ()  # the fixed values that it takes
    table: "FieldsShape | None" = None  # the one that it holds, alone or in a list

    @property
    def description(self) -> str:
        return self.notes.get("description") or ""

    def read(self, written: object, place: Place, faults: Faults) -> Any:
        """The typed value, or None with its faults added. Case, spaces, quotes and spelling are forgiven."""
        try:
            return self._value(written, place, faults)
        except Wrong:
            near = did_you_mean(written, map(str, self.words)) if isinstance(written, str) else ""
            faults.add(place, f"{shown(written)} is not allowed. {near}It must be {self.allowed}.")
        except Refusal as refusal:
            if len(faults.found) > MOST_FAULTS:
                raise
            faults.add(place, f"{refusal.message} {refusal.hint}")
        return None

    def schema(self) -> Schema:
        return self._schema() | self.notes

    def sample(self, text: str = "something") -> Any:
        return self.notes["examples"][0] if self.notes.get("examples") else self._sample(text)

    def _value(self, written: object, place: Place, faults: Faults) -> Any:
        raise Wrong

    def _schema(self) -> Schema:
        return {}

    def _sample(self, text: str) -> Any:
        return text


class Anything(Shape):
    def _value(self, written: object, place: Place, faults: Faults) -> object:
        return written


class Truth(Shape):
    allowed = "true or false"

    def _value(self, written: object, place: Place, faults: Faults) -> bool:
        if isinstance(value := truth(written) if isinstance(written, str) else written, bool):
            return value
        raise Wrong

    def _schema(self) -> Schema:
        return {"type": "boolean"}

    def _sample(self, text: str) -> bool:
        return True


class Whole(Shape):
    def __init__(self, low: int | None, high: int | None) -> None:
        self.low, self.high = -limits.WHOLE if low is None else low, limits.WHOLE if high is None else high
        bounds = "" if low is None else f", {low} or more" if high is None else f" from {low} to {high:,}"
        self.allowed = f"a whole number{bounds}"

    def _value(self, written: object, place: Place, faults: Faults) -> int:
        if self.low <= (number := _number(written)) <= self.high:
            return number
        raise Wrong

    def _schema(self) -> Schema:
        return {"type": "integer", "minimum": self.low, "maximum": self.high}

    def _sample(self, text: str) -> int:
        return min(max(self.low, 2), self.high)


class Text(Shape):
    """A name, on one line and never empty, unless it has a length of its own."""

    def __init__(self, longest: int | None) -> None:
        self.is_name, self.longest = longest is None, longest or limits.NAME_LENGTH

    def _value(self, written: object, place: Place, faults: Faults) -> str:
        text = " ".join(_text(written).split()) if self.is_name else _text(written)
        if len(text) > self.longest:
            raise limits.over_limit("That text", self.longest, "characters")
        if text != text.encode(errors="replace").decode():
            raise Refusal("bad_fight_file", f"{quoted(text)} holds half of a character.", "Type it again.")
        if self.is_name and not text:
            raise Refusal("bad_fight_file", "It is empty.", "Fill it in, or leave it out if it is optional.")
        return text

    def _schema(self) -> Schema:
        return {"type": "string", **({"minLength": 1} if self.is_name else {}), "maxLength": self.longest}


class Dice(Shape):
    allowed = "dice, such as 2d6+1"

    def _value(self, written: object, place: Place, faults: Faults) -> str:
        expression = notation.parse_labelled(_text(written).strip())
        if expression.may_divide_by_zero:
            raise Refusal("bad_dice", f"{quoted(written)} could divide by zero.", "Change the divisor.")
        return expression.text

    def _schema(self) -> Schema:
        return {"type": ["string", "integer"], "maxLength": limits.EXPRESSION_LENGTH}


class Choice(Shape):
    def __init__(self, values: Iterable[Any]) -> None:
        # So that d4 comes before d10.
        self.words = tuple(sorted(values, key=lambda v: (str(v).rstrip("0123456789"), len(str(v)), str(v))))
        self.allowed = listed(self.words, most=50)

    def _value(self, written: object, place: Place, faults: Faults) -> Any:
        if isinstance(written, str) or (type(written) is int and abs(written) <= limits.WHOLE):
            word = keyword(str(written))
            word = word[1:] if word.startswith("1d") else word
            for value in self.words:
                if keyword(str(value)) == word:
                    return value
        raise Wrong

    def _schema(self) -> Schema:
        return {"enum": list(self.words)}

    def _sample(self, text: str) -> Any:
        return self.words[0]


def shown(written: object) -> str:
    if isinstance(written, dict | list | tuple):
        return "a table" if isinstance(written, dict) else "a list"
    return "that number" if isinstance(written, int) and abs(written) > 10**30 else quoted(written)


def _number(written: object) -> int:
    if isinstance(written, str):
        number, _, decimals = written.strip().replace(",", ".").partition(".")
        written = whole(number) if decimals in ("", "0", "00") else None  # 1.000 may be a thousand
    if isinstance(written, float) and written.is_integer():
        written = int(written)
    if not isinstance(written, int) or isinstance(written, bool):
        raise Wrong
    if abs(written) > limits.WHOLE:
        raise limits.over_limit("That number", limits.WHOLE, "either side of zero")
    return written


def _text(written: object) -> str:
    if isinstance(written, str):
        return written
    if isinstance(written, int):
        return str(_number(written))
    raise Wrong
