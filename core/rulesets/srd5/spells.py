"""The spells most used in a fight, as figures. Those of the System Reference Document 5.1 (CC BY 4.0)."""

from typing import Any

from roundlog.core.kit import slug
from roundlog.core.rulesets.srd5.actions import Action

MINUTE = 10  # rounds


def _spell(level: int, name: str, **figures: Any) -> Action:
    return Action(name, level=level, **figures)


def _bolt(level: int, name: str, damage: str, **figures: Any) -> Action:
    """A ranged spell attack."""
    return _spell(level, name, to_hit="spell", ranged=True, damage=damage, **figures)


def _blast(level: int, name: str, save: str, damage: str, **figures: Any) -> Action:
    """An area, where a save halves the damage."""
    return _spell(level, name, area=True, save=save, damage=damage, half=True, **figures)


def _held(level: int, name: str, **figures: Any) -> Action:
    """One that lasts a minute, with concentration."""
    return _spell(level, name, concentration=True, rounds=MINUTE, **figures)


def _cure(level: int, name: str, heal: str, **figures: Any) -> Action:
    return _spell(level, name, heal=heal, upcast=heal.replace("3d", "1d"), add_bonus=True, **figures)


# fmt: off
_SPELLS = (
    _spell(0, "acid splash", targets=2, save="dex", damage="1d6 acid", upcast="1d6"),
    _bolt(0, "chill touch", "1d8 necrotic", upcast="1d8", condition="chilled", until="start"),
    _bolt(0, "eldritch blast", "1d10 force", upcast="ray"),
    _bolt(0, "fire bolt", "1d10 fire", upcast="1d10"),
    _spell(0, "poison spray", save="con", damage="1d12 poison", upcast="1d12"),
    _bolt(0, "produce flame", "1d8 fire", upcast="1d8"),
    _bolt(0, "ray of frost", "1d8 cold", upcast="1d8", text="A hit slows it by 10 feet for a round."),
    _spell(0, "sacred flame", save="dex", damage="1d8 radiant", upcast="1d8"),
    _spell(0, "shocking grasp", to_hit="spell", damage="1d8 lightning", upcast="1d8", condition="shocked",
           rounds=1, text="Give `adv` against metal armour."),
    _spell(0, "spare the dying", ends=("dying",)),
    _spell(0, "vicious mockery", save="wis", damage="1d4 psychic", upcast="1d4", condition="mocked",
           rolls={"attack": "disadvantage"}, once=True, rounds=1),

    _held(1, "bane", targets=3, upcast="target", save="cha", condition="baned",
          rolls={"attack": "-1d4", "save": "-1d4"}),
    _held(1, "bless", targets=3, upcast="target", condition="blessed",
          rolls={"attack": "+1d4", "save": "+1d4"}),
    _blast(1, "burning hands", "dex", "3d6 fire", upcast="1d6"),
    _cure(1, "cure wounds", "1d8"),
    _held(1, "entangle", area=True, save="str", condition="restrained",
          text="Breaking free takes an action and a Strength check."),
    _held(1, "faerie fire", area=True, save="dex", condition="outlined", rolls={"defence": "advantage"}),
    _spell(1, "false life", targets=0, temp_hp="1d4+4", upcast="5"),
    _spell(1, "grease", area=True, save="dex", condition="prone"),
    _bolt(1, "guiding bolt", "4d6 radiant", upcast="1d6", condition="glowing",
          rolls={"defence": "advantage"}, once=True, until="end"),
    _cure(1, "healing word", "1d4", cost="bonus"),
    _spell(1, "hellish rebuke", cost="reaction", save="dex", damage="2d10 fire", half=True, upcast="1d10"),
    _held(1, "hideous laughter", save="wis", condition=("incapacitated", "prone"), repeat=True,
          text="Damage gives it another save, with advantage."),
    _spell(1, "hunter's mark", cost="bonus", concentration=True, condition="marked", mark="1d6"),
    _spell(1, "inflict wounds", to_hit="spell", damage="3d10 necrotic", upcast="1d10"),
    _spell(1, "magic missile", rays=3, damage="1d4+1 force", upcast="ray"),
    _spell(1, "shield", cost="reaction", targets=0, condition="shielded", until="start"),
    _spell(1, "shield of faith", cost="bonus", concentration=True, rounds=10 * MINUTE, condition="warded",
           rolls={"defence": 2}),
    _blast(1, "thunderwave", "con", "2d8 thunder", upcast="1d8", text="Those who fail are pushed 10 feet."),

    _spell(2, "blindness/deafness", save="con", condition="blinded", repeat=True, rounds=MINUTE,
           upcast="target"),
    _held(2, "blur", targets=0, condition="blurred", rolls={"defence": "disadvantage"}),
    _held(2, "hold person", save="wis", condition="paralyzed", repeat=True, upcast="target",
          only="humanoid", text="Humanoids only."),
    _spell(2, "lesser restoration", ends=("paralyzed", "blinded", "poisoned", "deafened")),
    _spell(2, "misty step", cost="bonus", targets=0, text="The caster reappears up to 30 feet away."),
    _bolt(2, "scorching ray", "2d6 fire", rays=3, upcast="ray"),
    _blast(2, "shatter", "con", "3d8 thunder", upcast="1d8"),
    _spell(2, "web", concentration=True, area=True, save="dex", condition="restrained",
           text="Breaking free takes an action and a Strength check."),

    _spell(3, "counterspell", cost="reaction", text="It is offered when a foe casts a spell."),
    _held(3, "fear", area=True, save="wis", condition="frightened"),
    _blast(3, "fireball", "dex", "8d6 fire", upcast="1d6"),
    _held(3, "hypnotic pattern", area=True, save="wis", condition="entranced"),
    _blast(3, "lightning bolt", "dex", "8d6 lightning", upcast="1d6"),
    _cure(3, "mass healing word", "1d4", cost="bonus", targets=6),

    _spell(4, "blight", save="con", damage="8d8 necrotic", half=True, upcast="1d8"),
    _held(4, "greater invisibility", condition="invisible"),
    _blast(4, "ice storm", "dex", "2d8 bludgeoning plus 4d6 cold", upcast="1d8"),
    _spell(4, "stoneskin", concentration=True, condition="stone-skinned",
           resist=("nonmagical bludgeoning", "nonmagical piercing", "nonmagical slashing")),

    _blast(5, "cone of cold", "con", "8d8 cold", upcast="1d8"),
    _blast(5, "flame strike", "dex", "4d6 fire plus 4d6 radiant", upcast="1d6"),
    _held(5, "hold monster", save="wis", condition="paralyzed", repeat=True, upcast="target"),
    _cure(5, "mass cure wounds", "3d8", targets=6),
)
# fmt: on

SPELLS = {slug(spell.name): spell for spell in _SPELLS}
