"""Events, prompts and rolls in plain words, one at a time."""
