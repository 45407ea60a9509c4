"""The command line, built on the library alone."""

from roundlog.cli.main import main

__all__ = ["main"]
