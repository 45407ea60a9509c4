"""The table and the replay viewer. Only these load rich and prompt_toolkit, and only when they are run."""
