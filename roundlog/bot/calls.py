"""One interaction: who it is from, in which game, and the private reply."""

import asyncio
from contextlib import suppress
from typing import Any

import discord
from msgspec.structs import replace

from roundlog import Prompt, Refusal, Seat, Status, chat, commands, seats
from roundlog.bot import panels
from roundlog.bot.memory import Game
from roundlog.bot.posting import Poster
from roundlog.bot.state import BotState
from roundlog.campaign import Bestiary, Party
from roundlog.names import slug

Interaction = discord.Interaction[BotState]

HURRY = 2.0  # seconds, of Discord's three
_MOST_REPLIES = 5  # Discord may allow an interaction no more


class Call:
    def __init__(self, interaction: Interaction) -> None:
        self.interaction, self.bot = interaction, interaction.client
        self.server, self.channel = self.bot.server(interaction.guild_id), interaction.channel_id or 0
        self.manages = interaction.permissions.manage_guild

    @property
    def game(self) -> Game:
        return self.server.game(self.channel)

    @property
    def seat(self) -> Seat:
        return self.seat_in(self.game)

    @property
    def party(self) -> Party:
        return Party(self.bot.log.blocking, self.game.campaign, seat=self.seat)

    @property
    def bestiary(self) -> Bestiary:
        return Bestiary(self.bot.log.blocking, self.game.campaign, seat=self.seat)

    def seat_in(self, game: Game) -> Seat:
        """Whoever manages the server is the GM only of a game that has none yet."""
        user = self.interaction.user
        unseated = Seat("", "gm" if self.manages and not game.has_gm else "spectator")
        seat = game.seats.get(user.id, unseated)
        return replace(seat, name=seat.name or name_of(user), campaign=game.campaign)

    @classmethod
    async def begin(cls, interaction: Interaction, *, private: bool = True) -> "Call":
        """Acknowledge a slash command first, since a busy log could take longer than Discord waits."""
        await interaction.response.defer(ephemeral=private)
        call = cls(interaction)
        while await call.bot.forget_erased(call.server, [call.game.campaign]):
            pass  # a channel that had borrowed the erased game now has its own, which may be erased too
        return call

    @property
    def poster(self) -> Poster:
        if poster := self.bot.posters.get(self.channel):
            return poster
        raise Refusal("no_such_fight", "There is no fight in this channel.", "The GM opens one with /start.")

    async def status(self) -> Status:
        """In the sender's view. A form or a completion cannot be deferred, so for those it must be quick."""
        try:
            async with asyncio.timeout(None if self.interaction.response.is_done() else HURRY):
                return await self.poster.fight.status(viewer=self.seat)
        except TimeoutError:
            raise Refusal("log_busy", "The table is busy.", "Try again in a moment.") from None

    async def fighters(self) -> dict[str, str]:
        """The names of those who could be played, by id. A character comes before a namesake in the fight."""
        known = {each.id: each.name for each in await asyncio.to_thread(self.party.characters)}
        if self.channel in self.bot.posters:
            party = set(map(slug, known.values()))
            fighters = (await self.status()).fighters
            known |= {each.id: each.name for each in fighters if slug(each.name) not in party}
        return known

    async def do(
        self, command: str | commands.Sendable, *, reason: str = "", preview: bool = False, **checks: Any
    ) -> None:
        """The seat decides what they may send and see. With its id, an interaction sent twice acts once."""
        fight = self.poster.fight
        if reason and isinstance(command, str):  # as a field, so that no quote in it can change the line
            command = replace(await fight.parse(command, seat=self.seat), reason=reason)
        if preview:
            told = chat.narration(await fight.preview(command, seat=self.seat), limit=1_900) or [""]
            await reply(self.interaction, [f"Preview: nothing is written or rolled.\n{told[0]}", *told[1:]])
            return
        outcome = await fight.do(command, id=str(self.interaction.id), seat=self.seat, **checks)
        await self.show(outcome.status, told=chat.narration(outcome, limit=1_000)[-1:] or ["Done."])
        await self.poster.refresh()

    async def show(self, status: Status, prompt: Prompt | None = None, told: list[str] | None = None) -> None:
        question, view = panels.panel(self.poster.fight, status, prompt)
        text = "\n".join([*(told or ()), question]).strip() or "Nothing is asked of you just now."
        await self.interaction.edit_original_response(content=text, view=view)

    async def press(self) -> None:
        """Act on a button, a menu or a form."""
        data: Any = self.interaction.data
        control = panels.Control(*data.get("values", [data["custom_id"]])[0].split("|"))
        respond = self.interaction.response
        if control.does != "choose":
            # The channel's button gets a private panel. A panel is changed in place.
            await respond.defer(ephemeral=True, thinking=not control.prompt)
        status = await self.status()
        prompt = control.find(self.poster.fight, status) if control.prompt else None
        if prompt is None or control.does == "show":
            return await self.show(status, prompt)
        if control.does == "choose":
            if form := panels.form(control, prompt, status):
                await respond.send_modal(form)
                return None
            await respond.defer()
        command = panels.command(control, prompt, status, panels.filled_in(data))
        expect = status.entry if prompt in status.out_of_turn else None
        return await self.do(command, prompt=prompt.id, expect=expect)

    def book(self, user: int, seat: Seat) -> None:
        """Tell the log whom someone plays, so that no foe takes those names. Nobody gets the token."""
        log, campaign, person = self.bot.log.blocking, self.game.campaign, f"discord:{user}"
        if booked := seats.of_person(log, person, campaign):
            if booked.seat.plays != seat.plays:
                seats.edit(log, person, campaign, plays=seat.plays)
        elif seat.plays:
            seats.add(log, seat.name, plays=seat.plays, campaign=campaign, person=person)

    def book_everyone(self) -> None:
        """For seats that were given before the log was told of them."""
        for user, seat in list(self.game.seats.items()):
            with suppress(Refusal):
                self.book(user, seat)

    def require_gm(self) -> None:
        if self.seat.role != "gm":
            raise Refusal(
                "forbidden", "Only the GM can do that.", "Whoever manages this server can /seat a GM."
            )

    async def take_charge(self) -> None:
        """Before a command that may begin a game. Its sender must be the GM, and is seated as such."""
        self.require_gm()
        if not self.game.has_gm:
            await self.take_up_old_game()
            self.require_gm()
            self.game.seats[self.interaction.user.id] = self.seat
            self.server.save()

    async def take_up_old_game(self) -> None:
        """An earlier release may have kept a roster for this server that no channel has played yet."""
        if not self.game.seats and await asyncio.to_thread(self.server.has_old_game, self.bot.log.blocking):
            self.server.inherit(self.channel)


async def reply(interaction: Interaction, messages: list[str], *, private: bool = True) -> None:
    for message in messages[:_MOST_REPLIES]:
        if interaction.response.is_done():
            await interaction.followup.send(message, ephemeral=private)
        else:
            await interaction.response.send_message(message, ephemeral=private)


def name_of(user: discord.abc.User) -> str:
    """What the log calls them. Unlike a nickname it is theirs alone, and with the @ it is never `gm`."""
    return f"@{user.name}"
