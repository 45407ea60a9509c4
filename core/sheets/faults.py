"""Everything that is wrong with a file, so that one reading tells it all."""

from typing import NamedTuple

from roundlog.events.refusal import FieldFault, Refusal

MOST_FAULTS = 50


class Place(NamedTuple):
    """Where a value is: in words for people, and as keys and indexes for programs."""

    words: str = ""
    path: tuple[str | int, ...] = ()

    @classmethod
    def of(cls, place: "Place | str") -> "Place":
        return place if isinstance(place, Place) else cls(place, (place,) if place else ())

    def field(self, name: str) -> "Place":
        return Place(f"{self.words}, {name}" if self.words else name, (*self.path, name))

    def item(self, index: int) -> "Place":
        return Place(f"{self.words} {index + 1}", (*self.path, index))


class Faults:
    def __init__(self) -> None:
        self.found: list[str] = []
        self.by_field: list[FieldFault] = []

    def add(self, place: Place | str, fault: str, key: object = None) -> None:
        """`key` is one that does not belong at that place."""
        words, path = Place.of(place)
        self.found.append(f"{words}: {fault}" if words else fault)
        self.by_field.append(FieldFault((*path, key) if isinstance(key, str) else path, fault))
        if len(self.found) >= MOST_FAULTS:
            self.found.append("There may be more.")
            self.refuse()

    def refuse(
        self, hint: str = "Mend that and try again. The rule system's description lists every field."
    ) -> None:
        if self.found:
            too_large = all("past the limit" in fault for fault in self.found)
            code = "over_limit" if too_large else "bad_fight_file"
            raise Refusal(code, "\n".join(self.found), hint, self.by_field)
