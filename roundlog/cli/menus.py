"""A decision's options at a terminal: what the turn needs on the board, and each in full when asked for."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from roundlog import MenuItem, Offer, Prompt, Status
from roundlog.cli import asking
from roundlog.cli.output import shown, width, wrap
from roundlog.names import keyword, listed

_MOST_IN_FULL = 5  # lines. A longer menu is cut down to names
_MOST_IN_A_GROUP = 3  # lines


def menu(prompt: Prompt, status: Status, cells: int) -> list[str]:
    """Every option with its values if that is short, and otherwise the usual ones by name."""
    in_full = asking.choices(prompt, status, cells)
    if len(in_full) <= _MOST_IN_FULL:
        return in_full
    groups: dict[str, list[Offer]] = {}
    others = []
    for offer in prompt.options:
        item = _item(offer)
        if item.rank == "main" and item.group:
            groups.setdefault(item.group, []).append(offer)
        elif item.rank != "rare" and not _is_a_family(offer, prompt):
            others.append(offer)
    rows = {shown(group): _names(offers) for group, offers in groups.items()}
    rows["More"] = " · ".join([*(offer.name for offer in others), "`options` lists them all"])
    indent = max(map(width, rows)) + 2
    return [line for heading, names in rows.items() for line in _row(heading, names, indent, cells)]


def explained(offers: Iterable[Offer], status: Status) -> Iterator[tuple[str, list[str]]]:
    """How each is written, and what it does and takes."""
    for offer in offers:
        yield asking.usage(offer, status), list(filter(None, (_about(each, offer) for each in offer.items)))


def offers_named(typed: str, status: Status) -> list[Offer]:
    """Those now on offer with these words in their name, such as `fireball` or `cast`."""
    offers = {o.name: o for prompt in (*status.out_of_turn, *status.prompts[:1]) for o in prompt.options}
    return [offer for name, offer in offers.items() if f"-{keyword(typed)}-" in f"-{keyword(name)}-"]


def being_typed(line: str, status: Status) -> str | None:
    """How the option that a half-typed line starts with is written."""
    offers = status.prompts[0].options if status.prompts else ()
    begun = [offer for offer in offers if f"{keyword(line)}-".startswith(f"{keyword(offer.name)}-")]
    return asking.usage(max(begun, key=lambda offer: len(offer.name)), status) if begun else None


def _item(offer: Offer) -> MenuItem:
    return offer.items[0] if offer.items else MenuItem(offer.name)


def _is_a_family(offer: Offer, prompt: Prompt) -> bool:
    """Such as a bare `cast`, beside `cast bless`."""
    return any(other.name.startswith(f"{offer.name} ") for other in prompt.options)


def _names(offers: list[Offer]) -> str:
    """Such as `attack (dagger, sling) · cast bless, cure wounds`."""
    forms = []
    for verb, family in groupby(offers, lambda offer: offer.name.partition(" ")[0]):
        names = (offer.name.removeprefix(verb).strip() or _ways(offer) for offer in family)
        forms.append(f"{verb} {', '.join(names)}".strip())
    return " · ".join(forms)


def _ways(offer: Offer) -> str:
    ways = dict.fromkeys(str(value) for item in offer.items for value in item.values.values())
    return f"({', '.join(ways)})" if ways else ""


def _row(heading: str, names: str, indent: int, cells: int) -> Iterator[str]:
    lines = wrap(shown(names), cells - indent - 2)
    if lines[_MOST_IN_A_GROUP:]:
        lines[_MOST_IN_A_GROUP - 1 :] = [lines[_MOST_IN_A_GROUP - 1] + shown(" …")]
    for line in lines:
        yield heading + " " * (indent - width(heading)) + line
        heading = ""


def _about(item: MenuItem, offer: Offer) -> str:
    terms = listed(filter(None, [item.cost, item.left, *(note.text for note in item.notes)]), ",")
    about = " ".join(filter(None, [item.figures, terms and f"({terms})"]))
    return f"{item.label}: {about}" if about and len(offer.items) > 1 else about
