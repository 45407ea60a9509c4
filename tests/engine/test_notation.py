import pytest

from roundlog.core.dice import notation

from support import refused


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("1d6 + -1", [4], 3),
        ("D20", [17], 17),
        (" 2 D 6+1 ", [3, 5], 9),
        ("d%", [100], 100),
        ("4d6kh3", [1, 4, 2, 6], 12),
        ("4d6KL1", [3, 4, 2, 6], 2),
        ("4d6dh1", [1, 4, 2, 6], 7),
        ("4d6dl1", [1, 4, 2, 6], 12),
        ("2d6kh5", [1, 4], 5),
        ("2d6dl5", [1, 4], 0),
        ("(1d8+2)*2", [3], 10),
        ("1d8+2*2", [3], 7),
        ("1d6/2", [5], 2),
        ("-1d6/2", [5], -3),
        ("10-2-3", [], 5),
        ("--1d4", [2], 2),
        ("1d6 − 1", [4], 3),
        ("1d4-1d6", [1, 6], -5),
        ("1d6!", [6, 6, 2], 14),
        ("2d6! + 1d4!", [6, 1, 4, 3, 2], 16),
        ("1d10!>=9", [9, 10, 8], 27),
        ("4d6k3", [1, 4, 2, 6], 12),
        ("2d20kh", [3, 17], 17),
        ("d20 adv", [3, 17], 17),
        ("1d20 + 1d4 + 5 with disadvantage", [3, 17, 2], 10),
        ("2d6ro<3", [2, 3, 1], 4),
        ("1d6rr1", [1, 1, 5], 5),
        ("2d6min3", [1, 5], 8),
        ("1d8+3 [slashing]", [4], 7),
        ("1d8 [cold] + 1d6 [fire] # ouch", [4, 1], 5),
        ("12 (2d6 + 5)", [1, 2], 8),
        ("7 (2d6) + 3 (1d6)", [1, 2, 3], 6),
    ],
)
def test_an_expression_adds_up(text, faces, total):
    expression = notation.parse(text)
    assert expression.total(expression.checked(faces)) == total


@pytest.mark.parametrize(
    "text",
    [
        "",
        "d",
        "1d",
        "2d6+",
        "(1d6",
        "1d6)",
        "1d0",
        "1 2d6",
        "1.5",
        "two",
        "1d1!",
        "d6rr<7",
        "d6r1",
        "d6!!",
        "d6mi7",
        "2d6 adv",
        "d20 adv dis",
        "2(1d8+4)",
        "1d6 [2]",
        "1d4 poison",
    ],
)
def test_nonsense_is_refused(text):
    with refused("bad_dice"):
        notation.parse(text)


@pytest.mark.parametrize(
    ("text", "dice", "label"),
    [
        ("1D20+4 perception", "1d20+4", "perception"),
        ("d20 adv Death Save", "2d20kh1", "Death Save"),
        ("1d6 ki", "1d6", "ki"),
        ("7 (1d8 + 3) piercing damage", "1d8+3", "piercing damage"),
        ("1d8+3 [slashing]", "1d8+3", "slashing"),
    ],
)
def test_words_after_dice_are_their_label(text, dice, label):
    expression = notation.parse_labelled(text)
    assert (expression.text, expression.label) == (dice, label)


@pytest.mark.parametrize(
    "text", ["1d6 plus 2", "1d6 + str", "4d6 drop lowest", "1d6 x2", "1d6 fire and 1d4 cold"]
)
def test_words_that_say_how_to_roll_are_no_label(text):
    with refused("bad_dice"):
        notation.parse_labelled(text)


def test_a_reading_says_which_faces_were_dropped_and_which_dice_come_next():
    assert notation.parse("3d6kh2").read([4, 2, 2]).dropped == (2,)
    assert notation.parse("2d6ro1kh1").read([1, 3, 5]) == (5, (6, 6, 6), (0, 1), ())
    assert notation.parse("3d6!+d8!").read([6, 1, 6, 8]).wanted == (6, 6)
    assert notation.parse("3d6!+d8!").read([6, 1, 6, 8, 2, 2]).wanted == (8,)


def test_explosions_stop_at_the_limit_on_dice():
    assert notation.parse("1d2!").read([2] * 1000) == (2000, (2,) * 1000, (), ())


@pytest.mark.parametrize(("text", "total"), [("8d6+3", 31), ("(4d6+4d8)/2", 14), ("40-8d6", 12)])
def test_a_sum_can_stand_for_faces(text, total):
    assert notation.parse(text).total_of_sum(28) == total


@pytest.mark.parametrize("text", ["8d6kh7", "8d6!", "8d6-1d4", "4d6*2+4d6", "4d6", "29d6"])
def test_a_sum_that_does_not_settle_the_roll_is_refused(text):
    with refused("impossible_face"):
        notation.parse(text).total_of_sum(28)


def test_dividing_by_a_zero_that_was_rolled_is_refused():
    expression = notation.parse("6/(1d2-1)")
    assert expression.total([2]) == 6
    with refused("bad_dice", "divides by zero"):
        expression.total([1])


@pytest.mark.parametrize(
    ("sides", "steps", "result"), [(6, 1, 8), (12, 2, 12), (6, -3, 4), (20, -1, 12), (20, 1, 20), (3, 1, 3)]
)
def test_a_die_steps_along_the_ladder_and_stops_at_its_ends(sides, steps, result):
    assert notation.step(sides, steps, (4, 6, 8, 10, 12)) == result
