"""The built-in rule systems. They use `core.kit` alone, as a plugin would."""
