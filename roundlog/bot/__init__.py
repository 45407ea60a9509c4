"""`roundlog discord`: each channel has a game of its own, which is one campaign.

It uses only the public library, and is meant to be read. `posting` keeps a channel up with the log, `panels`
turns prompts into buttons and back, `slash` has the commands, and `client` joins them to Discord.
"""

from roundlog.bot.client import Bot, run

__all__ = ["Bot", "run"]
