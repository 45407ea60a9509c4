"""The slash commands. Each docstring is the help that Discord shows."""

import asyncio
import io
import re
from collections.abc import Callable
from typing import Any, Literal, TypeVar

import discord
from discord import app_commands

from roundlog import Refusal, Seat, chat, importers, limits, web
from roundlog.bot import completions
from roundlog.bot.calls import Call, Interaction, name_of, reply
from roundlog.bot.memory import Posted
from roundlog.bot.posting import CHANNEL
from roundlog.names import did_you_mean, keyword, quoted, slug

Handler = TypeVar("Handler", bound=Callable[..., Any])

COMMANDS: list[app_commands.Command[Any, ..., Any]] = []


def command(handler: Handler) -> Handler:
    COMMANDS.append(app_commands.command()(handler))
    return handler


@command
@app_commands.autocomplete(rules=completions.rules, party=completions.party, foes=completions.foes)
async def start(
    interaction: Interaction,
    file: discord.Attachment | None = None,
    rules: str = "",
    party: str = "",
    foes: str = "",
    dice: Literal["engine", "table"] | None = None,
) -> None:
    """Start a fight in this channel, from a file or from the roster and the bestiary.

    :param file: A fight file, in TOML or JSON
    :param rules: The rule system, if it is not the file's or the party's
    :param party: Characters from the roster, with commas, or all
    :param foes: From the bestiary, such as 3 Goblin, Ogre
    :param dice: The engine rolls them, or real dice at the table
    """
    call = await Call.begin(interaction)
    await call.take_charge()
    bot, server, channel = call.bot, call.server, call.channel
    if not (file or (_split(party) and _split(foes))):
        hint = "Attach a fight file, or give both party and foes. /add keeps sheets for those."
        raise Refusal("bad_fight_file", "A fight needs two sides.", hint)
    data = await _bytes_of(file, limits.FILE_BYTES) if file else b""
    written = await asyncio.to_thread(importers.read_fight, data) if file else {}
    if not (file or rules):
        rules = next((each.rules for each in await asyncio.to_thread(call.party.characters)), "")
    given: dict[str, Any] = {"campaign": call.game.campaign, "rules": rules, "dice": dice}
    given |= {"party": party.strip().lower() == "all" or _split(party)}
    fight_file = {keyword(key): value for key, value in written.items()}
    fight_file |= {key: value for key, value in given.items() if value}
    if isinstance(sheets := fight_file.setdefault("fighters", []), list):
        sheets += map(_from_the_bestiary, _split(foes))
    async with server.starting:
        await _check_idle(call, channel)
        await asyncio.to_thread(call.book_everyone)
        fight = await bot.log.start(fight_file, id=str(interaction.id), seat=call.seat)
        server.posted[channel] = Posted(fight.id, gm=interaction.user.id, last=interaction.id)
        server.save()
        poster = bot.follow(server, channel, fight)
    await call.show(await call.status(), told=["It has begun. Give each player their fighters with /seat."])
    await poster.refresh()


@command
@app_commands.autocomplete(rules=completions.rules)
async def add(
    interaction: Interaction, to: Literal["party", "bestiary"], file: discord.Attachment, rules: str
) -> None:
    """Keep a file's sheets for this channel's fights.

    :param to: Where they go
    :param file: A spreadsheet, TOML or JSON
    :param rules: Their rule system
    """
    call = await Call.begin(interaction)
    await call.take_charge()
    keeper = call.party if to == "party" else call.bestiary
    data = await _bytes_of(file, limits.SHEETS_BYTES)
    act = await asyncio.to_thread(keeper.add, data, rules=rules, name=file.filename, id=str(interaction.id))
    await reply(interaction, chat.pieces([*act.lines, *act.warnings]))


@command
@app_commands.autocomplete(party=completions.party)
async def rest(interaction: Interaction, party: str = "all", short: bool = False, dice: int = 0) -> None:
    """Rest the party between fights.

    :param party: Characters from the roster, with commas, or all
    :param short: A short rest, where the rules have one
    :param dice: How many hit dice each may spend
    """
    call = await Call.begin(interaction)
    names = [] if party.strip().lower() == "all" else _split(party)
    act = await asyncio.to_thread(call.party.rest, names, short=short, dice=dice, id=str(interaction.id))
    await reply(interaction, chat.pieces(act.lines))


@command
@app_commands.autocomplete(fighters=completions.fighters)
async def seat(
    interaction: Interaction,
    member: discord.Member,
    fighters: str = "",
    role: Literal["player", "gm", "spectator"] = "player",
) -> None:
    """Give someone their fighters in this channel's game.

    :param member: Who is to sit
    :param fighters: All that they play, with commas
    :param role: A GM sees every secret, and may do anything
    """
    call = await Call.begin(interaction)
    if not call.manages:
        call.require_gm()
    await call.take_up_old_game()
    if bool(_split(fighters)) != (role == "player"):
        raise Refusal(
            "bad_seat", "A player needs fighters, and nobody else has any.", "Give one or the other."
        )
    known = await call.fighters()
    ids = {slug(name): id for id, name in known.items()} | {id: id for id in known}
    for name in _split(fighters):
        if slug(name) not in ids:
            hint = (
                f"{did_you_mean(name, known.values())}Choose from the roster, or from this channel's fight."
            )
            raise Refusal("unknown_fighter", f"Nobody here is called {quoted(name)}.", hint)
    plays = frozenset(ids[slug(name)] for name in _split(fighters))
    seated = f"plays {', '.join(sorted(known[id] for id in plays))}" if plays else f"is a {role}"
    given = Seat(name_of(member), role, plays)
    await asyncio.to_thread(call.book, member.id, given)
    if call.seat.role != "gm":  # nobody comes to see a game's secrets without its players knowing
        manager = interaction.user.display_name
        told = f"{manager} manages this server, and says that {member.display_name} {seated}."
        await call.bot.get_partial_messageable(call.channel).send(chat.harmless(told))
    call.game.seats[member.id] = given
    call.server.save()
    await reply(interaction, chat.pieces([f"{member.display_name} {seated}."]))
    for channel in call.server.posted.keys() & call.bot.posters.keys():
        if call.server.game(channel) is call.game:
            await call.bot.posters[channel].refresh()


@command
async def share(
    interaction: Interaction, channel: discord.TextChannel | discord.Thread, stop: bool = False
) -> None:
    """Play this channel's game in another channel too, with the same party, bestiary and seats.

    :param channel: The other channel, or a thread
    :param stop: Give that channel its own game back
    """
    call = await Call.begin(interaction)
    await call.take_charge()
    server, home = call.server, call.server.home(call.channel)
    if channel.id == home or stop != (server.home(channel.id) == home):
        raise Refusal("not_possible", "That would change nothing.", "Choose another channel.")
    if not stop and (theirs := server.game(channel.id)).seats and call.seat_in(theirs).role != "gm":
        raise Refusal("forbidden", "That channel has a game of its own.", "Only its GM can give it up.")
    if not (
        isinstance(interaction.user, discord.Member)
        and channel.permissions_for(interaction.user).send_messages
    ):
        raise Refusal("forbidden", "You cannot post in that channel.", "Choose another channel.")
    async with server.starting:
        await _check_idle(call, channel.id)
        call.bot.posters.pop(channel.id, None)
        server.posted.pop(channel.id, None)
        if stop:
            del server.borrowed[channel.id]
        else:
            server.borrowed[channel.id] = home
        server.save()
    await reply(interaction, [f"{channel.mention} now plays {'its own' if stop else 'this'} game."])


@command
async def turn(interaction: Interaction) -> None:
    """Show what you are asked, and what you may do out of turn."""
    call = await Call.begin(interaction)
    await call.show(await call.status())


@command
async def status(interaction: Interaction) -> None:
    """Show the fight to you alone, with all that you may know."""
    call = await Call.begin(interaction)
    await reply(interaction, chat.status(await call.status()))


@command
@app_commands.autocomplete(line=completions.line)
async def do(interaction: Interaction, line: str, preview: bool = False) -> None:
    """Send any command. Only you see what you typed.

    :param line: Such as Mara: punch Thug, or gm: hurt Thug 2d6
    :param preview: Only show what it would change
    """
    await (await Call.begin(interaction)).do(line, preview=preview)


@command
@app_commands.autocomplete(roll=completions.roll)
async def dispute(interaction: Interaction, roll: str, reason: str = "") -> None:
    """Challenge a roll. Play goes on until the GM rules.

    :param roll: Its number, such as r5
    :param reason: What is wrong with it
    """
    await (await Call.begin(interaction)).do(f"dispute {roll}", reason=reason)


@command
@app_commands.autocomplete(roll=completions.roll)
async def rule(
    interaction: Interaction,
    roll: str,
    verdict: Literal["uphold", "accept", "refuse", "reroll", "correct", "bonus"],
    value: str = "",
    reason: str = "",
    preview: bool = False,
) -> None:
    """Rule on a roll, and keep the play since.

    :param roll: Its number, such as r5
    :param verdict: What becomes of it
    :param value: The right faces, a bonus such as +2, or which request, as request=12
    :param reason: For the record
    :param preview: Only show what it would change
    """
    await (await Call.begin(interaction)).do(f"gm: {verdict} {roll} {value}", reason=reason, preview=preview)


@command
@app_commands.autocomplete(where=completions.blow)
async def amend(
    interaction: Interaction, where: str, instead: str, reason: str = "", preview: bool = False
) -> None:
    """Change a past action, and keep the play since.

    :param where: One of its rolls, or its entry
    :param instead: What was meant, such as attack Imp
    :param reason: For the record
    :param preview: Only show what it would change
    """
    await (await Call.begin(interaction)).do(f"gm: amend {where} {instead}", reason=reason, preview=preview)


@command
async def undo(interaction: Interaction) -> None:
    """Take back the latest command. /do redo brings it back."""
    await (await Call.begin(interaction)).do("undo")


@command
async def recap(interaction: Interaction) -> None:
    """Tell the channel this fight in one message."""
    call = await Call.begin(interaction, private=False)
    await reply(interaction, chat.recap(await call.poster.fight.recap(viewer=CHANNEL)), private=False)


@command
async def replay(interaction: Interaction, private: bool = False) -> None:
    """Post the fight's replay, as a file for any browser.

    :param private: For you alone, with all that you may know
    """
    call = await Call.begin(interaction, private=private)
    fight, viewer = call.poster.fight, call.seat if private else CHANNEL
    async with call.bot.replaying:
        page = (await asyncio.to_thread(web.page, fight.blocking, viewer)).encode()
    if len(page) > interaction.filesize_limit:
        raise Refusal(
            "too_large", "The replay is too large for Discord.", "Ask whoever runs the bot to save it."
        )
    await interaction.followup.send(
        file=discord.File(io.BytesIO(page), f"{fight.id}.html"), ephemeral=private
    )


async def _check_idle(call: Call, channel: int) -> None:
    poster = call.bot.posters.get(channel)
    try:
        going_on = poster and (await poster.fight.status(viewer=CHANNEL)).phase != "ended"
    except Refusal as refusal:
        if refusal.code != "no_such_fight":  # the host has erased it
            raise
        return
    if going_on:
        where = "this" if channel == call.channel else "that"
        raise Refusal("not_possible", f"A fight is going on in {where} channel.", "End it with /do gm: end")


async def _bytes_of(file: discord.Attachment, most: int) -> bytes:
    if file.size > most:
        raise limits.over_limit("That file", most, "bytes")
    return await file.read()


def _from_the_bestiary(foe: str) -> dict[str, Any]:
    counted = re.fullmatch(r"(\d{1,4}) ?x? (.+)", foe)
    return {"from": counted[2], "count": int(counted[1])} if counted else {"from": foe}


def _split(names: str) -> list[str]:
    return [name.strip() for name in names.split(",") if name.strip()]
