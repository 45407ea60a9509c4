"""What the tests of the features of 2024 share."""

from .arena import arena

WISE = {"abilities": {"wis": 16}}


def having(features, level=1, orc=(), bo=(), imp=(), **sheet):
    ana = {"features": features.split(", ") if features else [], "level": level, **sheet}
    return arena(ana, orc, bo, imp, options={"edition": 2024})
