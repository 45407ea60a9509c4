"""Two different names never mean one campaign."""

import unicodedata

import pytest
from parties import HEROES, enrolled

import roundlog
from roundlog import audit, hosting, seats
from roundlog.campaign import Party
from roundlog.library.log import store_of

from support import cli, fight_file, refused, sheet


def start(log, campaign):
    return log.start(fight_file("nemisis", sheet("A", "a"), sheet("B", "b"), campaign=campaign)).campaign


def seat(log, campaign):
    return seats.add(log, "x", "gm", campaign=campaign).booking.campaign


def enrol(log, campaign):
    return Party(log, campaign).add(HEROES, rules="nemisis").campaign


FIRST_WRITES = (start, seat, enrol)


@pytest.mark.parametrize("begin", FIRST_WRITES)
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Night Owls", "night_owls!"),
        ("aB3x", "Ab3X"),
        ("aB3x", "ab3x"),
        ("ab3x", "aB3x"),
        ("!", "?"),
        ("main", "MAIN"),
    ],
)
def test_a_name_like_another_campaigns_is_refused(log, begin, first, second):
    id = begin(log, first)
    for write in FIRST_WRITES:
        with refused("name_taken", first):
            write(log, second)
    assert start(log, first) == start(log, id) == id
    assert [(each.id, each.title) for each in hosting.campaigns(log)] == [(id, first)]


def test_a_plain_name_is_its_own_id_and_accents_may_be_composed_either_way(where):
    with roundlog.open(where) as log:
        assert start(log, "spring") == "spring"
        assert start(log, "Père") == seat(log, unicodedata.normalize("NFD", "Père"))


def test_a_title_never_leads_to_a_campaign_that_a_host_made(log):
    owls = start(log, "Night Owls")
    made = [hosting.create_campaign(log, title).id for title in ("Night Owls", "main", "Larks")]
    assert (start(log, "Night Owls"), start(log, "main")) == (owls, "main")
    with refused("name_taken", made[-1]):
        start(log, "Larks")


def test_fights_and_lengths_mean_the_same_campaigns(log):
    for campaign in ("main", "north", "main"):
        start(log, campaign)
    for which in ((), ("main",), ("north",)):
        assert list(log.lengths(*which)) == [fight.id for fight in log.fights(*which)]
    assert len(log.lengths()) == 3


def test_a_common_title_is_numbered_in_few_queries(log, monkeypatch):
    for _ in range(40):
        start(log, "main")
    tried, is_free = [], store_of(log).is_free
    monkeypatch.setattr(store_of(log), "is_free", lambda *id: tried.append(id) or is_free(*id))
    start(log, "main")
    stem, *rest = log.lengths()
    assert rest == [f"{stem}-{n}" for n in range(2, 42)] and len(tried) <= 12


def test_at_a_terminal_erasing_asks_first_and_offers_an_export(path):
    cli("campaign", "create", " ", "--log", path, exit_code=2)
    assert not path.exists()
    id = cli("campaign", "create", "Night Owls", "--person", "u1", "--log", path, "--json")["id"]
    with roundlog.open(path) as log:
        assert seats.of_person(log, "u1", id).role == "gm"
        start(log, id)
    assert "Night Owls" in cli("campaign", "list", "--log", path)
    for answers in ("", "n\nn\n", "\n\n"):
        assert "Nothing was erased" in cli("campaign", "erase", id, "--log", path, input=answers, exit_code=2)
    assert f"{id}.jsonl" in cli("campaign", "erase", id, "--log", path, input="y\ny\n")
    assert cli("campaign", "list", "--log", path, "--json") == {"campaigns": []}
    cli("import", f"{id}.jsonl", "--log", path)
    assert cli("campaign", "list", "--log", path, "--json")["campaigns"][0]["fights"] == 1


def ambush(log, **given):
    return log.start(fight_file("nemisis", sheet("A", "a"), sheet("B", "b"), title="Ambush"), **given)


@pytest.mark.parametrize("named", [False, True])
def test_a_fights_id_tells_nothing_of_other_groups_titles(log, named):
    ambush(log)
    id = "owls" if named else hosting.create_campaign(log, "Owls").id
    gm = seats.add(log, "Gwen", "gm", campaign=id).booking.seat
    first, second = ambush(log, seat=gm), ambush(log, seat=gm)
    tag = first.id.rpartition("-")[2]
    assert (first.id, second.id, first.campaign) == (f"ambush-{tag}", f"ambush-2-{tag}", id)
    assert [log.fight(each, campaign=id).id for each in ("Ambush", "ambush-2")] == [first.id, second.id]
    assert ambush(log).id == "ambush-2"


def test_nor_does_that_of_one_which_the_host_starts(log):
    def start(campaign, title):
        sheets = sheet("A", "a"), sheet("B", "b")
        return log.start(fight_file("nemisis", *sheets, title=title, campaign=campaign)).id

    assert [start("larks", "Ambush"), start("larks", "Ambush")] == ["ambush", "ambush-2"]
    seats.add(log, "Pat", campaign="owls")
    shared, unique = start("owls", "Ambush"), start("owls", "Siege")
    tag = shared.rpartition("-")[2]
    assert (shared, unique, log.fight("Siege").id) == (f"ambush-{tag}", f"siege-{tag}", unique)
    assert start("wrens", "Ambush").rpartition("-")[0] == "ambush"
    seats.add(log, "Pat", campaign="wrens")
    assert audit.verify(log, fight="siege") == audit.verify(log, fight=unique)
    other = start("wrens", "Siege")
    for find in (log.fight, lambda id: audit.verify(log, fight=id)):
        with refused("ambiguous_name", "2 campaigns"):
            find("siege")
    assert log.fight("siege", campaign="wrens").id == other


def test_a_fight_file_cannot_ask_about_another_campaign(log):
    enrolled(log, campaign="Night Owls")
    gm = seats.add(log, "Gwen", "gm", campaign="larks").booking.seat
    for campaign in ("Night Owls", "night owls", "nobody"):
        with refused("forbidden", "another campaign"):
            log.start({"rules": "nemisis", "campaign": campaign, "fighters": [{"from": "Gobin"}]}, seat=gm)


def test_a_blank_campaign_seats_nobody(log):
    with refused("bad_seat"):
        seat(log, "")


@pytest.mark.parametrize("slip", ["sprng", "sprign", "springg", "Sprong", "spr-ing"])
def test_a_player_is_not_seated_in_a_slip_for_a_campaigns_name(log, slip):
    start(log, "spring")
    with refused("no_such_campaign", 'Did you mean "spring"?'):
        seats.add(log, "Ana", campaign=slip)
    assert [each.id for each in hosting.campaigns(log)] == ["spring"]
    seat(log, slip)
    assert seats.add(log, "Ana", campaign=slip).booking.campaign != "spring"


def test_a_player_can_begin_a_campaign_whose_name_is_its_own(log):
    for name in ("main", "club", "table-1", "table-2", "team-a", "team-b", "north", "south"):
        assert seats.add(log, "Ana", campaign=name).booking.campaign == name
    assert "this seat begins it" in cli("seat", "add", "Ana", "--campaign", "club")
    assert "begins it" not in cli("seat", "add", "Bo", "--campaign", "club")


def test_a_mistyped_id_of_a_created_campaign_begins_nothing(log):
    id = hosting.create_campaign(log, "Night Owls").id
    for slip, role in ((id[:-1], "gm"), (f"{id[:-1]}x", "gm"), (id[1:], "player"), ("None", "player")):
        with refused("no_such_campaign") as refusal:
            seats.add(log, "Ana", role, campaign=slip)
        assert id not in refusal.value.hint
    assert len(hosting.campaigns(log)) == 1


def test_erasing_by_title_is_told_the_id_and_no_more():
    id = cli("campaign", "create", "Night Owls", "--json")["id"]
    refusal = cli("campaign", "erase", "Night Owls", "--yes", "--json", exit_code=2)
    assert refusal["hint"] == f'For that campaign write "{id}".'


@pytest.mark.parametrize(("flags", "begun"), [((), []), (("--campaign", "main"), ["main"])])
def test_serving_a_hosts_log_begins_no_campaign_unasked(path, monkeypatch, flags, begun):
    monkeypatch.setattr("roundlog.server.running.Server.run", lambda *_: None)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("roundlog.cli.hosting.show_diagnostics", lambda *_, **__: None)
    cli("host-key", "--log", path)
    assert ("#token=" in cli("serve", "--port", "0", "--log", path, *flags)) == bool(begun)
    assert [each["id"] for each in cli("campaign", "list", "--json", "--log", path)["campaigns"]] == begun
