"""`roundlog discord`: a server is a campaign, and a channel is a table.

It uses only the public library, and is meant to be read. `tables` keeps a channel up with the log, `panels`
turns prompts into buttons and back, `slash` has the commands, and `client` joins them to Discord.
"""

from roundlog.bot.client import Bot, run

__all__ = ["Bot", "run"]
