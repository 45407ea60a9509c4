"""The descriptions of the public types, read from the code for the OpenAPI document and the manual.

A field is described by a docstring under it, or by `Meta(description=…)` in its annotation:

    class Move(Struct):
        entry: int
        "The number of the fight's latest entry."
"""

from roundlog.reference.fields import DescribedField, described_fields, structs_within

__all__ = ["DescribedField", "described_fields", "structs_within"]
