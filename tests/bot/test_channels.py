"""Which servers may play, whose game a channel is, and threads that Discord has archived."""

import asyncio
import json
from types import SimpleNamespace

import discord
import pytest
from parties import HEROES, enrolled

from roundlog import hosting

from support import fight_file, sheet


def ambush():
    return fight_file(
        "nemisis",
        sheet("Mara", "crew", speed=5),
        sheet("Thug", "gang"),
        sheet("Lurker", "gang", hidden=True, speed=1),
    )


def said(result):
    return "\n".join(each.content for each in (result.response, *result.followups) if each)


async def test_a_server_that_the_host_did_not_name_writes_nothing(room):
    _, strangers = room.another(), room.another()
    assert "--server 103" in said(await strangers.start(ambush()))
    assert await strangers.offered(strangers.gil, "start", "rules") == []
    assert hosting.campaigns(room.log.blocking) == [] and not list(room.folder.glob("*.json"))


async def test_the_gm_and_players_of_one_channel_are_nobody_in_another(room):
    other = room.next_door()
    await room.slash(room.gil, "seat", member=room.bo, role="gm")
    await room.slash(room.bo, "start", file=("fight.json", json.dumps(ambush()).encode()))
    await other.start(ambush(), ana="Mara")
    assert room.fight.campaign != other.fight.campaign
    for here, gm, outsider in ((room, room.bo, room.gil), (other, room.gil, room.bo)):
        assert "Lurker" in said(await here.slash(gm, "status"))
        assert "Lurker" not in said(await here.slash(outsider, "status"))
    assert "only watches" in said(await room.slash(room.ana, "do", line="Mara: punch Thug"))


async def test_a_manager_cannot_join_another_gms_game_unseen(room):
    await room.start(ambush())
    max = room.guild.add_member(room.env.create_user("max"), roles=[room.managers])
    assert "Lurker" not in said(await room.slash(max, "status"))
    await room.slash(max, "seat", member=max, role="gm")
    assert "max manages this server, and says that max is a gm." in room.story()


async def test_a_gm_can_share_a_game_with_a_free_channel_and_take_it_back(room):
    other, taken = room.next_door(), room.next_door()
    await room.start(ambush(), ana="Mara")
    await taken.slash(room.gil, "seat", member=room.bo, role="gm")
    assert "game of its own" in said(await room.slash(room.gil, "share", channel=taken.channel))
    assert "Only the GM" in said(await room.slash(room.ana, "share", channel=other.channel))
    await room.slash(room.gil, "share", channel=other.channel)
    await room.restart()
    await other.start(ambush())
    await other.slash(room.ana, "do", line="Mara: punch Thug")
    assert list(room.log.blocking.lengths(room.game.campaign).values()) == [1, 2]
    assert "going on" in said(await room.slash(room.gil, "share", channel=other.channel, stop=True))
    await other.slash(room.gil, "do", line="gm: end")
    await room.slash(room.gil, "share", channel=other.channel, stop=True)
    assert other.game.seats == {} and other.game.campaign != room.game.campaign


async def test_the_memory_of_the_last_release_plays_on_with_a_gm_for_each_channel(room):
    other, log = room.next_door(), room.log.blocking
    tables = {
        here.channel.id: {
            "fight": log.start(ambush() | {"campaign": "discord-101"}).id,
            "gm": gm.id,
            "last": 1,
        }
        for here, gm in ((room, room.gil), (other, room.bo))
    }
    seats = {
        room.bo.id: {"name": "@bo", "role": "gm", "plays": []},
        room.ana.id: {"name": "@ana", "role": "player", "plays": ["mara"]},
    }
    (room.folder / "101.json").write_text(json.dumps({"seats": seats, "tables": tables}))
    await room.restart()
    await room.slash(room.ana, "do", line="Mara: punch Thug")
    assert list(log.lengths().values()) == [2, 1]
    for here, gm, outsider in ((room, room.gil, room.bo), (other, room.bo, room.gil)):
        assert "Lurker" in said(await here.slash(gm, "status"))
        assert "Lurker" not in said(await here.slash(outsider, "status"))


async def test_a_roster_that_the_last_release_kept_for_a_server_goes_to_its_first_game(room):
    enrolled(room.log.blocking, campaign="discord-101")
    other = room.next_door()
    await room.start(ambush())
    await other.start(ambush())
    assert room.fight.campaign == "discord-101" != other.fight.campaign


@pytest.fixture
def thread(monkeypatch):
    """The simulator lacks Discord's rule that an archived thread takes no edit until a message is sent."""
    state, edit, send = (
        SimpleNamespace(archived=False),
        discord.PartialMessage.edit,
        discord.PartialMessageable.send,
    )

    async def refusing(message, **changes):
        if state.archived:
            raise discord.HTTPException(SimpleNamespace(status=400, reason=""), {"code": 50083})
        return await edit(message, **changes)

    async def reopening(channel, *text, **extras):
        state.archived = False
        return await send(channel, *text, **extras)

    monkeypatch.setattr(discord.PartialMessage, "edit", refusing)
    monkeypatch.setattr(discord.PartialMessageable, "send", reopening)
    return state


async def test_play_reopens_an_archived_thread(room, thread):
    await room.start(ambush())
    thread.archived = True
    room.fight.do("gm: hurt Thug 3")
    await room.env.bot.posters[room.channel.id].refresh()
    assert any("10 → 7" in line for line in room.story()) and "Thug: 7/10" in room.board()
    thread.archived = True
    room.fight.do('gm: note "for my eyes" secret')  # which changes the board and adds nothing to the story
    await room.env.bot.posters[room.channel.id].refresh()
    assert "entry 3" in room.board() and room.posts()[-1] == room.call()


async def test_a_later_foe_cannot_take_the_name_of_a_players_fighter(room):
    await room.start(ambush(), ana="Mara")
    await room.slash(room.gil, "do", line="gm: end")
    second = fight_file("nemisis", sheet("Bo", "crew"), sheet("Mara", "gang", hidden=True))
    assert "would be taken for" in said(await room.start(second))


async def test_a_character_is_seated_before_a_foe_of_the_same_name(room):
    await room.start(ambush())
    enrolled(room.log.blocking, [HEROES[0] | {"name": "Lurker"}], room.game.campaign)
    await room.slash(room.gil, "seat", member=room.ana, fighters="Lurker")
    assert "Lurker" not in said(await room.slash(room.ana, "status"))
    assert room.game.seats[room.ana.id].plays == {"lurker-pc"}


@pytest.mark.parametrize("running", [True, False])
async def test_an_erased_campaign_is_forgotten_with_its_seats_and_shared_channels(room, running):
    shared, kept, log = room.next_door(), room.next_door(), room.log.blocking
    await room.start(ambush(), ana="Mara")
    await room.slash(room.gil, "seat", member=room.eve, role="gm")
    await room.slash(room.gil, "share", channel=shared.channel)
    await kept.start(ambush(), bo="Mara")
    if not running:
        await room.env.bot.let_go()
    hosting.erase_campaign(log, room.game.campaign)
    if not running:
        await room.restart()
    async with asyncio.timeout(30):
        while str(room.channel.id) in (left := (room.folder / "101.json").read_text()):
            await asyncio.sleep(0.01)
    assert "@bo" in left and not any(each in left for each in ("@ana", "@eve", str(shared.channel.id)))
    await room.start(ambush(), bo="Mara")
    await room.restart()
    assert "only watches" in said(await room.slash(room.ana, "do", line="Mara: punch Thug"))
    assert "Lurker" not in said(await room.slash(room.eve, "status"))
    assert set(room.game.seats) == {room.gil.id, room.bo.id}


async def test_a_command_that_comes_before_the_news_of_an_erasing_finds_no_seat(room):
    await room.start(ambush())
    await room.slash(room.gil, "seat", member=room.eve, role="gm")
    await room.env.bot.let_go()
    hosting.erase_campaign(room.log.blocking, room.game.campaign)
    assert "Only the GM" in said(await room.slash(room.eve, "start", party="all", foes="Thug"))
