"""The referee: from a state, a command and dice to the events that follow."""

from roundlog.core.referee.referee import Play, Referee

__all__ = ["Play", "Referee"]
