"""One spell from two casters, on one target."""

from support import fight_file, play, sheet


def test_each_repeated_save_names_the_caster_whose_hold_it_would_end(log):
    casters = [
        sheet(name, "party", 30, slots=[0, 1], spells=["hold person"], spell_dc=13) for name in ("Ana", "Bo")
    ]
    fight = log.start(fight_file("srd5", *casters, sheet("Orc", "foes", 30)))
    play(fight, "Ana: roll 20; Bo: roll 15; Orc: roll 5")
    play(fight, "Ana: cast hold person Orc; Orc: roll 2; Bo: cast hold person Orc; Orc: roll 2")
    for caster in ("Ana", "Bo"):
        assert f"Wisdom, against {caster}'s hold person (DC 13)" in fight.status().prompts[0].question
        play(fight, "Orc: roll 3")
