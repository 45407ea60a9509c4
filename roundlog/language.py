"""Command lines: reading one without a fight, and saying how each is written."""

from roundlog.core.language.lines import GM_VERBS, is_blank, parse, usage, whole

__all__ = ["GM_VERBS", "is_blank", "parse", "usage", "whole"]
