"""One interaction: who it is from, at which table, and the private reply."""

import asyncio
from typing import TYPE_CHECKING, Any

import discord
from msgspec.structs import replace

from roundlog import Prompt, Refusal, Seat, Status, chat, commands
from roundlog.bot import panels
from roundlog.bot.tables import Table
from roundlog.campaign import Bestiary, Party

if TYPE_CHECKING:
    from roundlog.bot.client import Bot

    Interaction = discord.Interaction[Bot]
else:
    Interaction = discord.Interaction

HURRY = 2.0  # seconds, of Discord's three
_MOST_REPLIES = 5  # Discord may allow an interaction no more


class Call:
    def __init__(self, interaction: Interaction) -> None:
        self.interaction, self.bot = interaction, interaction.client
        self.campaign = self.bot.campaign(interaction.guild_id or 0)
        self.manages = interaction.permissions.manage_guild
        unseated = Seat(name_of(interaction.user), "gm" if self.manages else "spectator")
        self.seat = self.campaign.seats.get(interaction.user.id, unseated)
        self.party = Party(self.bot.log.blocking, self.campaign.name, seat=self.seat)
        self.bestiary = Bestiary(self.bot.log.blocking, self.campaign.name, seat=self.seat)

    @classmethod
    async def begin(cls, interaction: Interaction, *, private: bool = True) -> "Call":
        """Acknowledge a slash command first, since a busy log could take longer than Discord waits."""
        await interaction.response.defer(ephemeral=private)
        return cls(interaction)

    @property
    def table(self) -> Table:
        if table := self.bot.tables.get(self.interaction.channel_id or 0):
            return table
        raise Refusal("no_such_fight", "There is no fight in this channel.", "The GM opens one with /start.")

    async def status(self) -> Status:
        """In the sender's view. A form or a completion cannot be deferred, so for those it must be quick."""
        try:
            async with asyncio.timeout(None if self.interaction.response.is_done() else HURRY):
                return await self.table.fight.status(viewer=self.seat)
        except TimeoutError:
            raise Refusal("log_busy", "The table is busy.", "Try again in a moment.") from None

    async def fighters(self) -> dict[str, str]:
        """The names of those who could be played, by id."""
        known = {each.id: each.name for each in await asyncio.to_thread(self.party.characters)}
        if self.interaction.channel_id in self.bot.tables:
            known |= {each.id: each.name for each in (await self.status()).fighters}
        return known

    async def do(
        self, command: str | commands.Sendable, *, reason: str = "", preview: bool = False, **checks: Any
    ) -> None:
        """The seat decides what they may send and see. With its id, an interaction sent twice acts once."""
        fight = self.table.fight
        if reason and isinstance(command, str):  # as a field, so that no quote in it can change the line
            command = replace(await fight.parse(command, seat=self.seat), reason=reason)
        if preview:
            told = chat.narration(await fight.preview(command, seat=self.seat), limit=1_900) or [""]
            await reply(self.interaction, [f"Preview: nothing is written or rolled.\n{told[0]}", *told[1:]])
            return
        outcome = await fight.do(command, id=str(self.interaction.id), seat=self.seat, **checks)
        await self.show(outcome.status, told=chat.narration(outcome, limit=1_000)[-1:] or ["Done."])
        await self.table.refresh()

    async def show(self, status: Status, prompt: Prompt | None = None, told: list[str] | None = None) -> None:
        question, view = panels.panel(self.table.fight, status, prompt)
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
        prompt = control.find(self.table.fight, status) if control.prompt else None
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

    def require_gm(self) -> None:
        if self.seat.role != "gm":
            raise Refusal(
                "forbidden", "Only the GM can do that.", "Whoever manages this server can /seat a GM."
            )


async def reply(interaction: Interaction, messages: list[str], *, private: bool = True) -> None:
    for message in messages[:_MOST_REPLIES]:
        if interaction.response.is_done():
            await interaction.followup.send(message, ephemeral=private)
        else:
            await interaction.response.send_message(message, ephemeral=private)


def name_of(user: discord.abc.User) -> str:
    """What the log calls them. Unlike a nickname it is theirs alone, and with the @ it is never `gm`."""
    return f"@{user.name}"
