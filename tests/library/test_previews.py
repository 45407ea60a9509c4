"""Previews of the GM's words."""

from support import fight_file, sheet


def test_a_preview_gives_the_range_of_a_word_with_dice_and_tells_of_temporary_hp(log):
    sheets = sheet("Ana", "party"), sheet("Orc", "orcs", count=3, dice="engine")
    fight = log.start(fight_file("chimera", *sheets), seed=1)
    grenade = fight.preview("gm: hurt Orc 1, Orc 2 2d6")
    assert [
        (each.fighter, each.after[0], each.after[-1]) for each in grenade.ranges if each.what == "hp"
    ] == [
        ("orc-1", -2, 8),
        ("orc-2", -2, 8),
    ]
    assert [(each.what, each.after) for each in fight.preview("gm: temp Ana 5").changes] == [
        ("temporary HP", 5)
    ]
    assert fight.preview("gm: temp Ana 1d4").unsettled[1:] == ("Ana: 0 temporary HP → 1 to 4",)
