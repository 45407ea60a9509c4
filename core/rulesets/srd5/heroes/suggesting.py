"""The HP and AC that a hero would have by the book. A sheet's own are typed, and may differ."""

from msgspec import Struct

from roundlog.core.rulesets.srd5.heroes import gear
from roundlog.core.rulesets.srd5.heroes.career import Career

Terms = list[tuple[int, str]]


class Suggested(Struct, frozen=True):
    """A figure that a hero would have by the book."""

    value: int
    """The figure."""
    working: str
    """How it adds up, as in `16 chain mail + 2 shield`."""


def hit_points(career: Career) -> Suggested:
    """The whole hit die at first level, and its average, rounded up, at each level after."""
    dice = [each.table.hit_die for each in career.classes for _ in range(each.level)] or [8] * career.level
    levels = [dice[0], *(sides // 2 + 1 for sides in dice[1:])]
    con = career.hero.modifier("con")
    from_con = sum(max(con, 1 - each) for each in levels)  # a level always gives at least 1 HP
    return _sum([(sum(levels), "from hit dice"), (from_con, "from Constitution"), *hardiness(career)])


def hardiness(career: Career) -> Terms:
    """The HP that features add."""
    each_level = {"dwarven toughness": 1, "draconic resilience": 1, "tough": 2}
    return [(each_level[name] * level, name) for name, level in career.features.items() if name in each_level]


def armor_class(career: Career) -> Suggested:
    suit = next((item for weight, item in career.worn.items() if weight != "shield"), None)
    terms = _armored(career, suit) if suit else max(_unarmored(career), key=lambda terms: _sum(terms).value)
    if shield := career.worn.get("shield"):
        terms.append((gear.ARMOR["shield"].ac + shield.bonus, "shield"))
    return _sum(terms)


def _armored(career: Career, suit: gear.Item) -> Terms:
    armor, dex = gear.ARMOR[suit.base], career.hero.modifier("dex")
    allowed = {"light": dex, "medium": min(dex, 2)}.get(armor.weight, 0)
    style = int("defense" in career.features)
    return [(armor.ac + suit.bonus, suit.base), (allowed, "Dexterity"), (style, "defense")]


def _unarmored(career: Career) -> list[Terms]:
    """Each way that the hero could count it."""
    modifier, features = career.hero.modifier, career.features
    dex = modifier("dex"), "Dexterity"
    bare = [(10, "unarmoured"), dex]
    ways = [bare]
    if career.level_in("barbarian"):
        ways.append([*bare, (modifier("con"), "Constitution")])
    if career.level_in("monk") and "shield" not in career.worn:
        ways.append([*bare, (modifier("wis"), "Wisdom")])
    if "draconic resilience" in features:
        scales = [(13, "draconic resilience"), dex]
        ways.append(scales if career.edition == 2014 else [*bare, (modifier("cha"), "Charisma")])
    if "armor of shadows" in features:
        ways.append([(13, "armor of shadows"), dex])
    return ways


def _sum(terms: Terms) -> Suggested:
    working = " ".join(f"{'+' if n > 0 else '−'} {abs(n)} {why}" for n, why in terms if n)
    return Suggested(sum(n for n, _ in terms), working.removeprefix("+ "))
