"""Our notation against the `d20` library, whose parser does not import on Python 3.15."""

import random

import d20
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roundlog.core.dice import notation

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


@pytest.mark.parametrize(
    "rules",
    ["e6", "e>4", "ro<3", "ro1", "rr1", "rr<3", "mi2", "ma4", "ro1kh3", "e6kl2", "rr<3mi4ph1", "kh2e6"],
)
def test_rerolls_explosions_and_minimums_agree_with_the_d20_library(rules, monkeypatch):
    chance, faces = random.Random(1), []

    def throw(sides):
        faces.append(chance.randrange(sides) + 1)
        return faces[-1] - 1

    monkeypatch.setattr(random, "randrange", throw)
    expression = notation.parse(f"4d6{rules}+1")
    for _ in range(100):
        faces.clear()
        total = d20.roll(expression.text).total
        assert expression.total(expression.checked(faces)) == total
