"""A player's page as a witness, from an address that is no secure context, as on a home network."""

import hashlib
import hmac
import io

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from roundlog import Seat, audit
from roundlog.campaign import Party
from roundlog.core.dice import drawing

from at_table import button, press
from live_server import eventually, serving
from support import PLAIN_SHEETS, fight_file, play, sheet

pytestmark = pytest.mark.browser

SHEETS = sheet("Mara", "crew", 90, speed=9), sheet("Ogre", "gang", 90, secret=True)
ROLLS = "gm: roll Mara 3d6; gm: roll Mara 5d8 secret; gm: roll Ogre 2d4; gm: roll Mara 9d100; undo"


def on_the_lan(server):
    return f"http://table.test:{server.port}"


def cuts(fight):
    return [entry.by for entry in fight.entries() if type(entry.command).__name__ == "Cut"]


def rolls(fight):
    return [event.roll for entry in fight.entries() for event in entry.events if hasattr(event, "faces")]


def start(server):
    return server.log.start(fight_file("nemisis", *SHEETS, title="Cave", dice="engine"))


def test_a_phone_joins_by_qr_code_cuts_the_dice_and_checks_them_when_the_night_ends(server, visit):
    fight, party = start(server), Party(server.log)
    party.add([sheet("Cy", "crew") | PLAIN_SHEETS["nemisis"]], rules="nemisis")
    gm = visit(f"{on_the_lan(server)}/#token={server.token('Gail', 'gm')}&fight=cave")
    press(gm.locator(".top-bar"), "More")
    button(gm, "Seats").click()
    gm.get_by_label("Their name").fill("Ana")
    gm.get_by_role("checkbox", name="Mara").check()
    button(gm, "Make a link").click()
    [code] = zxingcpp.read_barcodes(
        Image.open(io.BytesIO(gm.get_by_role("img", name="QR code").screenshot()))
    )
    gm.reload()
    ana = visit(code.text, phone=True)
    assert ana.evaluate("[location.hostname, isSecureContext, !!crypto.subtle]") == [
        "table.test",
        False,
        False,
    ]

    eventually(lambda: cuts(fight))
    play(fight, f"{ROLLS}; gm: roll Mara d20; gm: reroll r1")
    play(fight, f"gm: bonus r{max(rolls(fight))} +2d4")
    party.rename("Cy", "Cyrus")
    assert audit.draws(fight, "Mara") == {}
    press(gm.locator(".top-bar"), "More")
    button(gm, "End the night").click()
    button(gm, "Reveal the dice").click()
    button(ana, "Your dice check out").click()
    seen = len(audit.draws(fight, Seat("Ana", plays=frozenset({"mara"}))))
    assert 3 <= seen < len(set(rolls(fight)))
    expect(ana.get_by_role("dialog")).to_contain_text(f"Just as the secret gives: {seen} rolls")
    with ana.expect_download() as saving:
        button(ana, "Save my checkpoint").click()
    kept = saving.value.path().read_text()
    assert audit.verify(server.log, checkpoint=kept).ok and f" {fight.status().entry} " in kept
    assert kept.count("main/(campaign)") == 2

    play(fight, "gm: roll Mara d6")  # with a new secret
    eventually(lambda: cuts(fight) == ["Ana", "Ana"])

    texts = ["", "Zoë", *("a" * length for length in (55, 56, 63, 64, 119, 1000))]
    worked_out = ana.evaluate(
        """async texts => {
            const { sha256, hmac, toHex } = await import("./static/witness/sha256.js");
            const { faceOf } = await import("./static/witness/dice.js");
            const key = (text) => new TextEncoder().encode(text);
            return [
                texts.map((text) => [toHex(sha256(text)), toHex(hmac(key(text), text))]),
                [20, 20, 6].map((sides, counter) => faceOf(sha256("roundlog seed 7"), "", counter, sides)),
            ];
        }""",
        texts,
    )
    encoded = [text.encode() for text in texts]
    known = [[hashlib.sha256(each).hexdigest(), hmac.digest(each, each, "sha256").hex()] for each in encoded]
    assert worked_out == [known, [3, 6, 3]]  # the faces are the manual's test vectors


def test_a_page_tells_of_loaded_dice_and_of_a_history_that_is_not_the_one_it_saw(path, visit, monkeypatch):
    backup = path.with_name("backup.db")
    with serving(path) as server:
        fight = start(server)
        ana = visit(f"{on_the_lan(server)}/#token={server.token('Ana', 'player', 'mara')}", phone=True)
        eventually(lambda: cuts(fight))
        audit.backup(server.log, backup)
        with monkeypatch.context() as loaded:
            loaded.setattr(drawing, "keyed_face", lambda *_: 1)
            play(fight, "gm: roll Mara 9d100")
        audit.close(server.log)
        button(ana, "Your dice do not check out").click()
        expect(ana.get_by_role("dialog")).to_contain_text(
            "was shown as 1, 1, 1, 1, 1, 1, 1, 1, 1, but the secret"
        )
        ana.keyboard.press("Escape")
        ana.context.set_offline(True)
        server.drop_streams()

    with serving(backup, port=server.port) as server:
        play(server.log.fight(), ROLLS)  # longer than what she saw, so only the hashes can tell
        ana.context.set_offline(False)
        alarm = ana.get_by_role("button", name="This is not the history that you saw")
        expect(alarm).to_contain_text("“Cave” has been rewritten")
        ana.goto(f"{on_the_lan(server)}/#replay=cave")  # the viewer warns as the table does
        ana.reload()
        expect(ana.locator(".seal.sound")).to_be_attached()
        expect(button(ana, "No faults found")).to_be_hidden()
        alarm.click()
        with ana.expect_download() as saving:
            button(ana, "Save my checkpoint").click()
        faults = audit.verify(server.log, checkpoint=saving.value.path().read_text()).faults
        assert [fault.check for fault in faults] == ["checkpoint"]
        ana.close()


@pytest.mark.parametrize(
    "since", ["", "gm: heal Mara 1", "gm: heal Mara 1; gm: heal Mara 1; gm: heal Mara 1"]
)
def test_a_table_goes_back_to_a_backup_by_itself(path, visit, since):
    backup = path.with_name("backup.db")
    with serving(path) as server:
        fight = start(server)
        fight.do("gm: hurt Mara 10")
        gm = visit(f"{server.url}/#token={server.token('Gail', 'gm')}&fight=cave")
        audit.backup(server.log, backup)
        play(fight, "gm: note lost; gm: hurt Mara 30")
        expect(gm.get_by_role("region", name="Story")).to_contain_text("80 → 50")
        gm.context.set_offline(True)
        server.drop_streams()

    with serving(backup, port=server.port) as server:
        play(server.log.fight(), since)
        gm.context.set_offline(False)
        expect(gm.locator("[data-fighter=mara]")).to_contain_text(f"{80 + since.count('heal')}/90")
        expect(gm.get_by_role("region", name="Story")).to_contain_text("90 → 80")
        expect(gm.get_by_role("region", name="Story")).not_to_contain_text("lost")
        gm.close()


def test_a_player_whose_fight_is_not_in_the_backup_is_told_so(path, visit):
    backup = path.with_name("backup.db")
    with serving(path) as server:
        token = server.token("Ana", "player", "mara")
        audit.backup(server.log, backup)
        fight = start(server)
        ana = visit(f"{server.url}/#token={token}", phone=True)
        eventually(lambda: cuts(fight))
        ana.context.set_offline(True)
        server.drop_streams()

    with serving(backup, port=server.port):
        ana.context.set_offline(False)
        expect(ana.get_by_role("heading", name="Your campaign")).to_be_visible()
        expect(ana.get_by_role("button", name="“Cave” has gone from the log")).to_be_visible()
        ana.close()
