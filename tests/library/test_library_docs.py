"""The examples in docs/library.md and docs/postgres.md, run as they are written."""

import doctest
import logging
import re
import shlex

import pytest

import roundlog
from roundlog import chat, hosting, seats

from postgres_server import sql
from support import ROOT, bundled, cli, play, refused

LIBRARY, POSTGRES = ((ROOT / "docs" / page).read_text("utf-8") for page in ("library.md", "postgres.md"))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)


def test_the_library_session_goes_as_shown(monkeypatch, caplog):
    caplog.set_level(logging.WARNING, "roundlog")  # both are put back afterwards
    monkeypatch.setattr(logging.getLogger("roundlog"), "handlers", [logging.NullHandler()])
    session = doctest.DocTestParser().get_doctest(
        "".join(blocks(LIBRARY, "pycon")), {}, "library.md", None, 0
    )
    failed, attempted = doctest.DocTestRunner(verbose=False).run(session)
    assert (failed, attempted) == (0, LIBRARY.count(">>> "))


def test_every_method_is_on_the_page():
    names = [*vars(roundlog.Log), *vars(roundlog.Fight), *chat.__all__]
    missing = [name for name in names if name[0].islower() and not re.search(rf"`{name}[`(]", LIBRARY)]
    assert missing == []


def test_the_rule_for_keeping_a_projection_up_to_date_holds(log):
    fight = log.start(bundled("nemisis"), seed=1)
    line, head = [], 0
    for command in (
        "gm: hurt Mara 1",
        "cut words",
        "gm: hurt Dex 1",
        "undo",
        "redo",
        "gm: reroll r1",
        "undo",
    ):
        seen = fight.status().entry if line else 0
        fight.do(command)
        for entry in fight.entries(seen):
            if entry.onto == head:
                line.append(entry.seq)
            elif entry.head != head:
                line = [each.seq for each in fight.entries(live=True)]
            head = entry.head
        assert line == [each.seq for each in fight.entries(live=True)]


@pytest.mark.postgres
def test_moving_a_campaign_and_querying_it(postgres_url, path, monkeypatch):
    with roundlog.open(path) as log:
        log.start(bundled("nemisis"), seed=1).do("gm: close")
    monkeypatch.setenv("ROUNDLOG_LOG", postgres_url)
    for line in blocks(POSTGRES, "sh")[1].splitlines():
        assert "sesame" not in cli(*shlex.split(line.replace("$ROUNDLOG_LOG", postgres_url))[1:])
    assert sql(postgres_url, blocks(POSTGRES, "sql")[0]) == [("thug-1", 1), ("thug-2", 1)]
    assert cli("status", "--log", "tonight.db", "--json") == cli("status", "--log", path, "--json")


@pytest.mark.postgres
def test_the_rights_listed_are_enough_to_serve_and_too_few_to_drop_a_trigger(postgres_url):
    roundlog.open(postgres_url).close()
    sql(postgres_url, "CREATE ROLE table_server; CREATE SCHEMA combat;" + blocks(POSTGRES, "sql")[1])
    with roundlog.open(f"{postgres_url}?options=-crole%3Dtable_server") as log:
        fight = log.start(bundled("nemisis"))
        play(fight, "gm: note again;" * 32 + "undo; gm: close")
        seats.add(log, "Ana")
        seats.revoke(log, "Ana")
        assert fight.status().entry == 35
        with refused("no_rights", "must be owner"):
            roundlog.library.log.store_of(log).execute("DROP TRIGGER append_only ON entries")
        created = hosting.create_campaign(log, "Owls")
        with refused("no_rights", "may not erase"):
            hosting.erase_campaign(log, created.id)
        sql(postgres_url, blocks(POSTGRES, "sql")[2].replace("combat", "public"))
        assert hosting.erase_campaign(log, "main").fights == 1
