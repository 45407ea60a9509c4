"""The verb that puts campaigns on Discord."""

import asyncio
import logging
import os
import signal
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import click

from roundlog import Refusal
from roundlog.cli.diagnostics import show_diagnostics
from roundlog.cli.options import log_option


@click.command("discord")
@click.option(
    "--memory",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    default="roundlog-discord",
    show_default=True,
    metavar="FOLDER",
    help="Where it keeps its seats, and what it has posted.",
)
@click.option(
    "--server",
    "servers",
    type=int,
    multiple=True,
    envvar="DISCORD_SERVERS",
    show_envvar=True,
    metavar="ID",
    help="A Discord server that may play. Repeat for more.",
)
@log_option
@click.option("--json", "as_json", is_flag=True, help="Print each log line as JSON.")
def run_bot(folder: Path, servers: tuple[int, ...], where: str, as_json: bool) -> None:
    """Run fights on Discord, as the bot whose token is in DISCORD_TOKEN."""
    if not find_spec("discord"):
        hint = 'Install roundlog with its extra: `pip install ".[discord]"`.'
        raise Refusal("bad_usage", "The bot needs discord.py.", hint)
    if not (token := os.environ.get("DISCORD_TOKEN", "").strip()):
        hint = "Set it to the token on the Bot page of Discord's developer portal."
        raise Refusal("bad_token", "DISCORD_TOKEN is not set.", hint)
    from roundlog import bot

    show_diagnostics(logging.INFO, as_json=as_json)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))  # which asyncio ends cleanly
    with suppress(KeyboardInterrupt):
        asyncio.run(bot.run(where, folder, token, servers))
