"""What Discord offers as someone types. Each is from the typist's own view, so none names a secret."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from discord.app_commands import Choice

from roundlog import Blow, Refusal
from roundlog.bot.calls import HURRY, Call, Interaction
from roundlog.bot.panels import CHOICES
from roundlog.rules import systems

_RECENT = 60  # entries

Offers = dict[str, str]  # each value, and what to call it
Completion = Callable[[Interaction, str], Coroutine[Any, Any, list[Choice[str]]]]


def completion(offer: Callable[[Call, str], Awaitable[Offers]]) -> Completion:
    async def complete(interaction: Interaction, typed: str) -> list[Choice[str]]:
        try:
            async with asyncio.timeout(HURRY):
                offers = await offer(Call(interaction), typed)
        except (Refusal, TimeoutError):
            return []
        words = typed.casefold().split()
        fitting = [value for value, name in offers.items() if all(word in name.casefold() for word in words)]
        return [Choice(name=offers[each][:100], value=each) for each in fitting if len(each) <= 100][:CHOICES]

    return complete


def _next_in_list(typed: str, names: list[str]) -> Offers:
    """Keeps the names before the last comma, and any count after it."""
    kept = re.sub(r"^((?:.*,)? *(?:\d+ ?x? )?).*", r"\1", typed)
    return {kept + name: kept + name for name in names}


@completion
async def rules(call: Call, typed: str) -> Offers:
    return {each.name: each.name for each in await asyncio.to_thread(systems)}


@completion
async def party(call: Call, typed: str) -> Offers:
    characters = await asyncio.to_thread(call.party.characters)
    return {"all": "all"} | _next_in_list(typed, [each.name for each in characters])


@completion
async def foes(call: Call, typed: str) -> Offers:
    creatures = await asyncio.to_thread(call.bestiary.creatures)
    return _next_in_list(typed, [each["name"] for each in creatures])


@completion
async def fighters(call: Call, typed: str) -> Offers:
    return _next_in_list(typed, list((await call.fighters()).values()))


@completion
async def line(call: Call, typed: str) -> Offers:
    """How a line may begin, and after that a fighter's name."""
    status = await call.status()
    names = {fighter.id: fighter.name for fighter in status.fighters}
    prompts = (*status.prompts, *status.out_of_turn)
    starts = [f"{names[prompt.fighter]}: {offer.name}" for prompt in prompts for offer in prompt.options]
    starts += [f"{names[prompt.fighter]}: roll" for prompt in prompts if prompt.dice]
    if call.seat.role == "gm":
        starts += [f"gm: {word.verb}" for word in await call.poster.fight.words()]
    begun = [start for start in starts if typed.casefold().startswith(f"{start} ".casefold())]
    return {
        each: each for each in (*starts, *(f"{start} {name}" for start in begun for name in names.values()))
    }


@completion
async def roll(call: Call, typed: str) -> Offers:
    lines = [line for blow in await _blows(call) for line in reversed(blow.working) if line.roll]
    return {f"r{line.roll}": f"r{line.roll}: {line.text}" for line in lines}


@completion
async def blow(call: Call, typed: str) -> Offers:
    return {each.where: f"{each.where}: {each.text}" for each in await _blows(call) if each.where}


async def _blows(call: Call) -> list[Blow]:
    """The latest first. It runs at each keystroke, so it reads only the end of a long fight."""
    after, blows = max((await call.status()).entry - _RECENT, 0), dict[str, Blow]()
    [news] = await call.poster.fight.news(after, [call.seat], most=_RECENT)
    for entry in news.entries:
        blows = {id: each for id, each in blows.items() if id not in entry.gone}
        blows |= {each.id: each for each in entry.blows}
    return list(reversed(blows.values()))
