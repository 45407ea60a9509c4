"""Blows: events grouped by the action that they came of, and each told in one line."""
