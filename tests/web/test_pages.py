"""The viewer's data, the one-file page and the served files, without a browser."""

import subprocess
import sys

import msgspec
import pytest

import roundlog
from roundlog import Seat, web

from support import ROOT, SYSTEMS, bundled, fight_file, play, sheet

PLAYERS = Seat("players", "spectator")


@pytest.mark.parametrize("viewer", [None, PLAYERS])
@pytest.mark.parametrize("rules", SYSTEMS)
def test_the_changes_add_up_to_the_status_at_every_blow_and_entry(log, rules, viewer):
    fight = log.start(bundled(rules), seed=1)
    fight.play_out(1)
    fight.do({"type": "copy", "fighter": fight.status().fighters[0].id})
    fight.undo(to=2)
    fight.play_out(2)
    review = web.review(fight, viewer, odds=False)
    blows, statuses = zip(*fight.replay(viewer=viewer), strict=True)
    assert [each.blow for each in review.blows] == [blow.id for blow in blows]
    assert [blow.id for blow in review.story.blows] == [blow.id for blow in blows]
    assert_add_up(review.blows, statuses)
    assert_add_up(review.steps, [fight.at(seq + 1, viewer=viewer) for seq in range(fight.status().entry)])


def assert_add_up(boards, statuses):
    scene, fighters = {}, {}
    for board, status in zip(boards, statuses, strict=True):
        scene |= board.scene
        scene |= {key: tuple(id for id in scene[key] if id not in gone) for key, gone in board.struck.items()}
        for id, change in board.fighters.items():
            fighters[id] = change and fighters.get(id, {}) | change
        fighters = {id: fields for id, fields in fighters.items() if fields}
        assert scene == {field: getattr(status, field) for field in scene}
        cards = {each.id: msgspec.structs.asdict(each) for each in status.fighters}
        assert fighters == {id: {key: card[key] for key in fighters[id]} for id, card in cards.items()}
        assert all({"hp", "standing", "chips"} <= card.keys() for card in fighters.values())


def test_an_entry_costs_no_more_in_a_long_fight_or_a_crowded_one(log):
    def bytes_per_entry(crowd, entries):
        sheets = sheet("Ann", "a", 900, count=crowd), sheet("Bob", "b", 900, count=crowd)
        fight = log.start(fight_file("stepdice", *sheets))
        for _ in range(entries):
            fight.do(fight.suggest())
        return len(msgspec.json.encode(web.review(fight, odds=False).steps[1:])) / entries

    assert bytes_per_entry(crowd=60, entries=50) < 1.1 * bytes_per_entry(crowd=10, entries=10)


def test_a_page_grows_with_its_story_and_not_with_the_rulings_that_played_it_again(log):
    fight = log.start(
        fight_file("chimera", sheet("Ann", "a", 900), sheet("Bob", "b", 900), dice="engine"), seed=1
    )
    for _ in range(120):
        fight.do(fight.suggest())
    attacks = [blow.rolls[0] for blow in fight.blows() if blow.option == "attack"]
    fight.do(f"gm: bonus r{attacks[0]} +1")
    before = len(web.page(fight, odds=False))
    for roll in attacks[1:5]:  # each plays the whole fight again
        fight.do(f"gm: bonus r{roll} +1")
    each = (len(web.page(fight, odds=False)) - before) / 4
    assert each < 1_000 and before + 40 * each < 1_000_000


def test_a_saved_replay_holds_the_story_as_plain_html(log):
    fight = log.start(
        fight_file("nemisis", sheet("<b>Mara", "crew", speed=2), sheet("Thug", "gang", speed=1))
    )
    play(fight, '"<b>Mara": punch Thug; "<b>Mara": roll 15; Thug: take; "<b>Mara": roll 3; gm: correct r1 5')
    plain = web.page(fight, odds=False).partition('<main id="plain"')[2].partition("</main>")[0]
    assert "<p>&lt;b&gt;Mara misses Thug (5 against 11)" in plain and "It was a hit." in plain
    assert "<b>" not in plain


def test_the_players_file_holds_no_hidden_name_and_no_secret_number(log):
    sheets = sheet("Mara", "crew", speed=9), sheet("Ogre", "gang", 473191, secret=True)
    fight = log.start(fight_file("nemisis", *sheets, sheet("Lurker", "shades", speed=1, hidden=True)))
    play(fight, 'gm: hurt Ogre 1; gm: note "the vault is trapped" secret; gm: hurt Lurker 2; undo')
    secrets = ["47319", "lurker", "shades", "the vault"]
    gms = msgspec.json.encode(web.review(fight, odds=False)).decode().lower()
    assert [secret for secret in secrets if secret in gms] == secrets
    for viewer in (PLAYERS, "Mara"):
        assert [secret for secret in secrets if secret in web.page(fight, viewer).lower()] == []


def test_pages_are_served_under_a_strict_policy_and_nothing_else_is(server):
    client = server.client()
    policy = client.get("/").headers["Content-Security-Policy"]
    assert "default-src 'none'; script-src 'self'; style-src 'self'" in policy and "unsafe" not in policy
    script = client.get("/static/app.js")
    assert script.headers["Content-Type"].startswith("text/javascript")
    for held in (tag := script.headers["ETag"], f'"other", W/{tag}'):
        assert client.get("/static/app.js", headers={"If-None-Match": held}).status_code == 304
    for name in ("..%2Fserving.py", "%2E%2E/assets.py", "types.d.ts", "%00", ""):
        assert client.get(f"/static/{name}").status_code == 404


def test_writing_a_page_does_not_load_a_server():
    check = "import sys, roundlog.web; sys.exit('starlette' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_the_manuals_example_writes_the_players_view(path):
    with roundlog.open(path) as log:
        log.start(bundled("nemisis"))
    manual = (ROOT / "docs" / "web.md").read_text(encoding="utf-8")
    exec(manual.split("```python\n")[1].split("```")[0], {})
    assert '"view":"spectator"' in (path.parent / "fight.html").read_text(encoding="utf-8")
