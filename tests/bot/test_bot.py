"""The Discord bot, played as people would play it."""

import asyncio
import json
import random

import discord
import pytest
import skirmish

from roundlog import Seat, aio, audit, chat, kit
from roundlog.bot import Bot, calls
from roundlog.cli import bot as verb
from roundlog.loading import systems

from support import cli, fight_file, sheet

SPECTATOR = Seat("eve", "spectator")


def alley(*more):
    fighters = sheet("Mara", "crew", speed=5), sheet("Dex", "crew", speed=4), sheet("Thug", "gang"), *more
    return fight_file("nemisis", *fighters, title="Alley")


def said(result):
    return "\n".join(each.content for each in (result.response, *result.followups) if each)


def controls(message):
    return [control for row in message.components for control in row["components"]]


def fields(shown):
    return {label["component"]["custom_id"]: label["component"] for label in shown.modal["components"]}


def filled(shown, typed):
    return {name: [text] if "options" in fields(shown)[name] else text for name, text in typed.items()}


async def answer(room, who, chance):
    """Do as the tactics would, with nothing but the buttons and forms that this person is shown."""
    panel = await room.panel(who)
    prompt = room.fight.status(viewer=room.game.seats[who.id]).prompts[0]
    if prompt.dice and chance.random() < 0.3:
        return await who.click(panel, label="Roll for me")
    if prompt.dice:
        faces = " ".join(str(chance.randint(1, sides)) for sides in prompt.dice)
        return await who.submit_modal(await who.click(panel, label="Enter my dice"), {"dice": faces})
    wanted = room.fight.suggest(prompt.id)
    shown = await who.click(panel, label=wanted.option)
    if shown.modal:
        typed = {name: str(value).lower() for name, value in wanted.values.items() if name in fields(shown)}
        shown = await who.submit_modal(shown, filled(shown, typed))
    return shown


@pytest.mark.parametrize("rules", ["nemisis", "stepdice"])
async def test_a_whole_fight_by_buttons_with_a_restart(room, rules):
    sheets = sheet("Mara", "crew", hp=6), sheet("Dex", "crew", hp=6), sheet("Thug", "gang", hp=9, secret=True)
    await room.start(fight_file(rules, *sheets), ana="Mara", bo="Dex")
    await room.slash(room.gil, "seat", member=room.gil, role="gm")
    chance, players = random.Random(1), {"mara": room.ana, "dex": room.bo, "thug": room.gil}
    while (before := room.fight.status()).phase != "ended":
        who = players[before.waiting[0]]
        assert who.mention in room.call().content and room.posts()[-1] == room.call()
        await answer(room, who, chance)
        assert room.fight.status().entry == before.entry + 1
        if before.entry == 5:
            await room.restart()
    story = [line for line in room.story() if "dice are committed" not in line]
    assert story == [chat.harmless(blow.line.text) for blow in room.fight.blows(viewer=SPECTATOR)]
    assert [room.board()] == chat.status(room.fight.status(viewer=SPECTATOR))
    assert not any(each.components for each in room.posts())
    assert {entry.by for entry in room.fight.entries()} == {"@gil", "@ana", "@bo"}
    assert audit.verify(room.log.blocking).ok
    recap = await room.slash(room.eve, "recap")
    assert not recap.ephemeral and [said(recap).strip()] == chat.recap(room.fight.recap(viewer=SPECTATOR))


async def test_an_old_button_works_after_a_restart_and_a_second_click_does_nothing(room):
    await room.start(alley(), ana="Mara")
    await room.slash(room.ana, "do", line="Mara: punch Thug")
    one, other, posts = await room.panel(room.ana), await room.panel(room.ana), room.posts()
    await room.restart()
    await room.env.bot.posters[room.channel.id].refresh()
    assert room.posts() == posts
    await room.ana.click(one, label="Roll for me")
    assert "has been answered" in said(await room.ana.click(other, label="Roll for me"))
    assert room.fight.status().entry == 3


async def test_an_interaction_that_is_delivered_twice_acts_once(room):
    await room.start(alley())
    heard = asyncio.ensure_future(room.env.bot.wait_for("interaction"))
    await asyncio.sleep(0)
    await room.slash(room.gil, "do", line="gm: hurt Thug 1")
    again = room.fight.do("gm: hurt Thug 1", id=str((await heard).id), seat=Seat("@gil", "gm"))
    assert again.entry == room.fight.status().entry == 2


async def test_a_busy_log_is_no_reason_to_miss_discords_deadline(room, monkeypatch):
    await room.start(alley(), ana="Mara")
    panel, status, acknowledged = await room.panel(room.ana), aio.Fight.status, []

    async def slow(fight, **viewer):
        acknowledged.append(room.env.http_requests[-1].path.endswith("/callback"))
        await asyncio.sleep(0.05)
        return await status(fight, **viewer)

    monkeypatch.setattr(aio.Fight, "status", slow)
    assert "Mara: " in said(await room.slash(room.ana, "turn")) and acknowledged == [True]
    monkeypatch.setattr(calls, "HURRY", 0.001)  # a form cannot be deferred
    assert "busy" in said(await room.ana.click(panel, label="punch"))


async def test_a_crash_between_posting_and_noting_it_posts_nothing_twice(room):
    await room.start(alley())
    [memory] = room.folder.glob("*.json")
    before = memory.read_bytes()
    await room.slash(room.gil, "do", line="gm: note the lamp goes out")
    await room.env.bot.let_go()
    memory.write_bytes(before)
    await room.restart()
    await room.env.bot.posters[room.channel.id].refresh()
    assert sum("lamp" in line for line in room.story()) == 1 and room.call()


async def test_what_the_terminal_writes_is_posted_and_a_deleted_board_comes_back(room):
    await room.start(alley())
    await next(each for each in room.posts() if each.embeds).delete()
    room.fight.do("gm: hurt Thug 3")
    async with asyncio.timeout(60):
        while not any("10 → 7" in line for line in room.story()):
            await asyncio.sleep(0.01)
    assert "Thug: 7/10" in room.board()


async def test_secrets_reach_only_the_gm_and_users_words_ping_nobody(room):
    await room.start(
        alley(sheet("Lurker", "gang", hidden=True, speed=2), sheet("@everyone", "gang", speed=1)), ana="Mara"
    )
    for line in ("gm: hurt Lurker 2", 'gm: note "the duke did it" secret', "gm: hurt Lurker lots"):
        told = await room.slash(room.gil, "do", line=line)
        assert told.ephemeral and ("Lurker" in said(told) or "duke" in said(told) or "lots" in said(told))
    await room.slash(room.gil, "do", line=f'gm: note "{room.bo.mention} @here"')
    assert "Lurker" in said(await room.slash(room.gil, "status"))
    assert await room.offered(room.gil, "do", "line", "gm: hurt lu") == ["gm: hurt Lurker"]
    seen = [said(await room.slash(room.ana, name)) for name in ("status", "turn", "recap")]
    seen += [json.dumps((await room.ana.click(await room.panel(room.ana), label="punch")).modal)]
    for name, option in ("do", "line"), ("seat", "fighters"), ("amend", "where"), ("dispute", "roll"):
        seen += [
            str(await room.ana.autocomplete(room.channel, name, option, "Mara: punch " * (name == "do")))
        ]
    await room.slash(room.gil, "replay")
    seen += [(await room.posts()[-1].attachments[0].read()).decode(), room.board(), *room.story()]
    assert "Thug" in seen[3] and "<!doctype html>" in "".join(seen)
    assert not [text[:200] for text in seen if "lurker" in text.lower() or "the duke" in text]
    assert not any(each.mention_everyone for each in room.posts())
    assert [user.id for each in room.posts() for user in each.mentions] == [room.ana.id]


async def test_a_sealed_choice_is_told_only_to_whoever_made_it(room):
    await room.start(fight_file("stepdice", sheet("Mara", "crew"), sheet("Thug", "gang")), ana="Mara")
    await room.slash(room.ana, "do", line="Mara: attack Thug defensive")
    assert room.fight.status().waiting == ("thug",) and room.gil.mention in room.call().content
    assert "defensive" not in " ".join([*(each.content for each in room.posts()), room.board()])


async def test_only_the_right_people_act_and_each_server_has_its_own_gm(room):
    assert "Only the GM" in said(await room.slash(room.ana, "start", rules="nemisis"))
    assert "/start" in said(await room.slash(room.ana, "turn"))
    await room.start(alley() | {"Campaign": "someone-elses"}, ana="mara", bo="Dex")
    assert "going on" in said(await room.start(alley()))
    assert "Only the GM" in said(await room.slash(room.bo, "seat", member=room.bo, role="gm"))
    assert "Did you mean" in said(await room.slash(room.gil, "seat", member=room.bo, fighters="Dax"))
    assert "do not play" in said(await room.slash(room.bo, "do", line="Mara: punch Thug"))
    assert "Nothing is asked" in (await room.panel(room.eve)).content
    other = room.another()
    visitor = other.guild.add_member(room.gil.user)
    assert "Only the GM" in said(await other.slash(visitor, "start", rules="nemisis"))
    assert "not TOML" in said(await other.slash(other.gil, "start", file=("x.toml", b"rules = ")))
    assert (
        room.log.blocking.lengths(room.fight.campaign) == {"alley": 1}
        and len(room.log.blocking.fights()) == 1
    )


async def test_dispute_rule_amend_and_undo(room):
    await room.start(alley(sheet("Imp", "gang", speed=2)), ana="Mara")
    for line in ("Mara: punch Thug", "Mara: roll 2"):
        await room.slash(room.ana, "do", line=line)
    assert await room.offered(room.ana, "dispute", "roll") == ["r1"]
    await room.slash(room.ana, "dispute", roll="r1", reason='it said "20"')
    assert 'disputes Mara\'s roll (r1): "it said "20""' in room.board()
    assert "Only the GM" in said(await room.slash(room.ana, "rule", roll="r1", verdict="reroll"))
    before = room.fight.status(), room.story()
    for who, name, options, told in (
        (room.gil, "rule", {"roll": "r1", "verdict": "correct", "value": "15"}, "→ 15"),
        (room.gil, "amend", {"where": "r1", "instead": "punch Imp"}, "Imp"),
        (room.gil, "do", {"line": "gm: hurt Imp 2"}, "hurts Imp for 2"),
        (room.ana, "do", {"line": "undo"}, "Only the GM"),
    ):
        shown = await room.slash(who, name, preview=True, **options)
        assert shown.ephemeral and told in said(shown)
    assert (room.fight.status(), room.story()) == before
    await room.slash(room.gil, "rule", roll="r1", verdict="correct", value="15", reason="misread")
    assert "misread" in " ".join(room.story()) and room.fight.status().waiting == ("thug",)
    [where] = await room.offered(room.gil, "amend", "where", "Mara punch")
    await room.slash(room.gil, "amend", where=where, instead="punch Imp")
    assert room.fight.status().waiting == ("imp",)
    await room.slash(room.gil, "undo")
    assert room.fight.status().waiting == ("thug",) and "Thug" in room.call().content


async def test_a_fight_from_the_roster_and_the_bestiary(room):
    for to, rows in ("party", "name,hp\nMara,12\nDex,9"), ("bestiary", "name,hp\nGoblin,4\nOgre,30"):
        added = await room.slash(room.gil, "add", to=to, file=(f"{to}.csv", rows.encode()), rules="degrees")
        assert added.ephemeral
    assert await room.offered(room.gil, "start", "foes", "Ogre, 3 gob") == ["Ogre, 3 Goblin"]
    assert await room.offered(room.gil, "start", "party") == ["all", "Mara", "Dex"]
    assert await room.offered(room.ana, "start", "foes") == []
    assert "plays Mara" in said(await room.slash(room.gil, "seat", member=room.ana, fighters="mara"))
    assert "begun" in said(await room.slash(room.gil, "start", party="all", foes="2 Goblin, Ogre"))
    assert [each.name for each in room.fight.status().fighters] == [
        "Mara",
        "Dex",
        "Goblin 1",
        "Goblin 2",
        "Ogre",
    ]
    for line in ("gm: hurt Mara 5", "gm: end"):
        await room.slash(room.gil, "do", line=line)
    await room.slash(room.gil, "start", party="Mara", foes="Ogre")
    assert [(each.name, each.hp) for each in room.fight.status().fighters] == [("Mara", 7), ("Ogre", 30)]
    assert "still in" in said(await room.slash(room.gil, "rest"))
    await room.slash(room.gil, "do", line="gm: end")
    assert "Only the GM" in said(await room.slash(room.ana, "rest"))
    assert said(await room.slash(room.gil, "rest", party="Mara")) == "Mara has a long rest: HP 7 → 12"
    assert "both party and foes" in said(await room.slash(room.gil, "start", foes="Ogre"))


async def test_a_bestiary_may_be_larger_than_a_fight_file(room):
    rows = "name,hp,#notes\n" + "".join(f"Imp {n},4,{'x' * 100_000}\n" for n in range(11))
    added = await room.slash(room.gil, "add", to="bestiary", file=("b.csv", rows.encode()), rules="degrees")
    assert "gains Imp 0" in said(added)


async def test_a_copy_of_its_memory_beside_the_original_is_passed_over(room):
    await room.start(alley())
    [kept] = room.folder.glob("*.json")
    kept.with_stem(f"{kept.stem} copy").write_bytes(kept.read_bytes())
    await room.restart()
    assert "Alley" in said(await room.slash(room.gil, "status"))


async def test_sixty_fighters_with_long_names_stay_within_discords_limits(room):
    foes = [sheet(f"{'Very ' * 16}big goblin {n}", "gang", hp=40) for n in range(59)]
    await room.start(
        fight_file("stepdice", sheet("Mara", "crew", hp=400), *foes) | {"dice": "engine"}, ana="Mara"
    )
    assert "/status has the rest" in room.board() and "goblin 58" in said(
        await room.slash(room.gil, "status")
    )
    assert len(controls(await room.panel(room.gil))[-1]["options"]) == 25
    assert len(await room.offered(room.gil, "seat", "fighters")) == 25
    form = await room.ana.click(await room.panel(room.ana), label="attack")
    await room.ana.submit_modal(form, {"foe": foes[-1]["name"]})
    assert "mara" not in room.fight.status().waiting
    posts = len(room.posts())
    await room.slash(room.gil, "do", line="gm: auto crew, gang")
    assert "left out" in " ".join(room.story()) and len(room.posts()) <= posts + 4


async def test_a_plugins_form_holds_every_kind_of_value_and_a_reaction_acts_once(room, monkeypatch):
    chosen = []

    def options(turn):
        values = {
            "targets": turn.fighter.anyone().several(3),
            "foe": turn.fighter.foes(),
            "level": kit.Number(1, 3),
        }
        values |= {"shape": kit.OneOf(["cone", "line"]), "quiet": kit.Flag()}
        values |= {"cry": kit.Text(required=False), "wide": kit.Flag()}
        yield from (
            kit.Option(f"spell-{n}", lambda **said: chosen.append(said), "casts", **values) for n in range(20)
        )

    monkeypatch.setattr(skirmish.Turn, "options", options)
    with systems.lent(skirmish.Skirmish):
        file = {
            "rules": "skirmish",
            "dice": "table",
            "fighters": [sheet("Wiz", "crew"), sheet("Orc", "gang")],
        }
        await room.start(file | {"script": "Wiz: roll 20\nOrc: roll 1"}, ana="Wiz", bo="Orc")
        menus = [await room.panel(room.bo) for _ in range(2)]
        for menu in menus:
            await room.bo.select(menu, [controls(menu)[0]["options"][0]["value"]])
        clicks = [await room.bo.click(menu, label="react") for menu in menus]
        assert "moved on" in said(clicks[1]) and room.fight.status().entry == 4
        await room.slash(room.bo, "do", line="Orc: roll 1")

        panel = await room.panel(room.ana)
        [last] = [each["value"] for each in controls(panel)[-1]["options"] if each["label"] == "spell-19"]
        typed = {"targets": ["wiz", "orc"], "level": "9", "shape": ["line"], "quiet": ["true"]}
        assert "1 to 3" in said(await room.ana.submit_modal(await room.ana.select(panel, [last]), typed))
        typed |= {"level": "2", "more": 'cry="for the duke" wide'}
        await room.ana.submit_modal(await room.ana.select(panel, [last]), typed)
    cast = chosen[-1]
    assert [each.name for each in (*cast.pop("targets"), cast.pop("foe"))] == ["Wiz", "Orc", "Orc"]
    assert cast == {"level": 2, "shape": "line", "quiet": True, "cry": "for the duke", "wide": True}


def test_the_token_comes_from_the_environment_and_is_never_shown(monkeypatch):
    async def refuse(bot, token):
        assert not (bot.intents.members or bot.intents.presences or bot.intents.message_content)
        raise discord.LoginFailure(token)

    monkeypatch.setattr(Bot, "start", refuse)
    monkeypatch.setattr(verb, "show_diagnostics", lambda *_, **__: None)
    monkeypatch.setattr(verb.signal, "signal", lambda *_: None)
    assert "DISCORD_TOKEN is not set" in cli("discord", env={"DISCORD_TOKEN": None}, exit_code=2)
    told = cli("discord", env={"DISCORD_TOKEN": "hush-hush"}, exit_code=2)
    assert "refused the token" in told and "hush" not in told
