import roundlog

from support import bundled, cli, fight_file, sheet


def test_a_sheet_is_shown_as_edit_names_its_fields(path):
    with roundlog.open(path) as log:
        log.start(fight_file("chimera", sheet("Big Tom", "a"), sheet("Orc", "b")))
    lines = "edit Big Tom weapons+=axe weapons.axe.damage=1d6\nsheet big\n"
    assert "weapons.axe: damage 1d6" in cli("play", "--log", path, input=lines)
    assert "weapons.sword: damage 1d8" in cli("sheet", "Big", "Tom", "--log", path)
    assert list(cli("sheet", "--as", "Orc", "--json", "--log", path)["sheets"]) == ["orc"]


def test_a_sheet_can_be_printed_as_a_stat_block(path):
    cli("run", bundled("nemisis"), "--log", path)
    printed = cli("sheet", "Mara", "--stat-block", "--log", path)
    assert "HP 22 · Defense 11" in printed and "Martial arts. karate 3" in printed
