"""The quick, seeded form of `make fuzz`."""

import random

import pytest

from fuzz.targets import TARGETS

SPLINTERS = [b'"', b"=", b":", b" ", b"\n", b"\0", b"\xff", b"-1", b"0", b"9" * 40, b"[", b"{", b".", b"null"]


def mutated(data, chance):
    at, length = chance.randrange(len(data)), chance.randrange(4)
    return data[:at] + chance.choice([b"", data[at : at + length] * 2, *SPLINTERS]) + data[at + length :]


@pytest.mark.parametrize(
    ("name", "tries"),
    [
        ("dice", 2000),
        ("line", 2000),
        ("fight_file", 200),
        ("sheets", 500),
        ("characters", 60),
        ("pack_entry", 40),
        ("workbook", 100),
        ("export", 40),
    ],
)
def test_only_refusals_come_out_of_a_parser(name, tries):
    target, seeds = TARGETS[name]
    seeds, chance = list(seeds()), random.Random(1)
    accepted = [target(mutated(chance.choice(seeds), chance)) for _ in range(tries)]
    assert any(map(target, seeds)) and not all(accepted)
