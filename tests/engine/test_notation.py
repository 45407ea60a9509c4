import d20
import pytest
from hypothesis import given
from hypothesis import strategies as st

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
    ],
)
def test_an_expression_adds_up(text, faces, total):
    expression = notation.parse(text)
    notation.check_faces(expression.dice, faces)
    assert expression.total(faces) == total


@pytest.mark.parametrize(
    "text", ["", "d", "1d", "2d6+", "(1d6", "1d6)", "1d0", "1 2d6", "1d6kh", "1.5", "two"]
)
def test_nonsense_is_refused(text):
    with refused("bad_dice"):
        notation.parse(text)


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


pools = st.builds(
    "{}d{}{}".format,
    st.integers(2, 6),
    st.sampled_from([4, 6, 20]),
    st.sampled_from(["", "kh1", "kl2", "kh2", "dl1", "dh1"]),
)
expressions = st.recursive(
    pools | st.integers(0, 9).map(str),
    lambda inner: (
        st.builds("{}{}{}".format, inner, st.sampled_from("+-*"), inner)
        | st.builds("({})".format, inner)
        | st.builds("(-{})".format, inner)
        | st.builds("(({})/{})".format, inner, st.integers(1, 4))
    ),
    max_leaves=5,
)


def faces_in(node):
    if isinstance(node, d20.Dice):
        return [die.values[-1].values[-1] for die in node.values]
    return [face for child in node.children for face in faces_in(child)]


@given(expressions)
def test_totals_agree_with_the_d20_library(text):
    theirs = d20.roll(text.replace("/", "//").replace("dl", "pl").replace("dh", "ph"))
    assert notation.parse(text).total(faces_in(theirs.expr)) == theirs.total
