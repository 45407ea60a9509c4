"""Sheets as people write them, checked against their types and turned into fighters."""
