"""The language in which spells, features, traits and conditions are written. It holds no scripts."""

from roundlog.core.rulesets.srd5.language.actions import Action, Change, Effect, Part

__all__ = ["Action", "Change", "Effect", "Part"]
