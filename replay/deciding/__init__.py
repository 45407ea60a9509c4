"""Deciding a command: who may send it, and what it does to play, to the past or to the record."""
