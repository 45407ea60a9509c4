"""An imported trait is played as it is printed, in a fight of either edition."""

import pytest
from importers.test_monsters import JAB, imported
from rulesets.srd5.arena import arena

pytestmark = pytest.mark.parametrize("edition", [2014, 2024])


def facing(trait, edition, ana):
    orc = imported(f"{trait}\nActions\n{JAB}.").sheet | {"secret": False}
    return arena(ana=ana, orc=orc, options={"edition": edition})


@pytest.mark.parametrize(("line", "asked"), [("a line spell, ", {"orc": "+end"}), ("", {"orc": "1d20"})])
def test_a_shell_turns_a_lightning_bolt_only_if_it_says_so(edition, line, asked):
    shell = (
        f"Shell. If the orc is targeted by a magic missile spell, {line}or a spell that requires a ranged "
        "attack roll, roll a d6. On a 1 to 5, the orc is unaffected."
    )
    fight = facing(shell, edition, {"spells": ["lightning bolt"], "slots": [1, 1, 1]})
    fight.play("Ana: cast lightning bolt Orc").asks(**asked)


def test_cunning_against_magic_is_no_help_against_a_hazard(edition):
    cunning = "Wits. The orc has advantage on Intelligence, Wisdom, and Charisma saving throws against magic."
    facing(cunning, edition, {}).play("gm: save Orc wis 12").asks(ana="+end", orc="1d20")
