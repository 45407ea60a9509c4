"""What only a checkpoint can show."""

import msgspec
import pytest

import roundlog
from roundlog import audit

from forgery import brawl, doctoring, first_fault, rewriting, verified
from support import bundled, cli, fight_file, refused, sheet


@pytest.fixture
def kept(path):
    with roundlog.open(path) as log:
        brawl(log)
        log.start(fight_file("nemisis", sheet("A", "a"), sheet("B", "b"), title="Père 北", campaign="Far"))
    return cli("checkpoint", "--log", path)


def test_play_since_the_checkpoint_is_no_fault(path, kept):
    with roundlog.open(path) as log:
        log.fight().do("gm: note later")
        log.start(bundled("nemisis"))
    found = verified(path, checkpoint=kept)
    assert found.ok
    assert [(f.entries - f.vouched) for f in found.fights] == [0, 1, 1]
    assert "says nothing of this fight" in cli("verify", "--log", path, "--checkpoint", "-", input=kept)


def test_a_cut_tail(path, kept):
    with doctoring(path) as db:
        db.execute("DELETE FROM entries WHERE seq > 10")
    assert verified(path).ok
    assert first_fault(path, checkpoint=kept) == (11, "checkpoint")


def test_a_rewritten_history(path, kept):
    with rewriting(path) as entries:
        entries[1]["by"] = "Ben"
    assert verified(path).ok
    assert first_fault(path, checkpoint=kept) == (len(entries), "checkpoint")


@pytest.mark.parametrize("scope", [{}, {"fight": "alley-ambush"}, {"campaign": "main"}])
@pytest.mark.parametrize("played_again", [False, True])
def test_a_deleted_fight(path, kept, scope, played_again):
    with doctoring(path) as db:
        for table, column in (("entries", "fight"), ("secrets", "fight"), ("fights", "id")):
            db.execute(f"DELETE FROM {table} WHERE {column} = 'alley-ambush'")
    if played_again:
        with roundlog.open(path) as log:
            brawl(log)
    assert verified(path).ok
    [fault] = verified(path, checkpoint=kept, **scope).faults
    assert (fault.fight, fault.check) == ("alley-ambush", "checkpoint") and "is gone" in fault.message
    assert verified(path, checkpoint=kept, campaign="Far").ok


def test_a_checkpoint_follows_a_fight_that_an_import_renamed(path, kept, log):
    log.start(bundled("nemisis"))
    with roundlog.open(path) as source:
        audit.import_(log, audit.export(source))
    [fight] = audit.verify(log, fight="alley-ambush-2", checkpoint=kept).fights
    assert fight.vouched == fight.entries
    with refused("bad_checkpoint", "says nothing"):
        audit.verify(log, fight="alley-ambush", checkpoint=kept)


@pytest.mark.parametrize(
    "pasted",
    [
        lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(),
        lambda text: f"Ana, 21:40\nkeep this!\n```text\n{text}```\nthanks".encode(),
        lambda text: "".join(f"> {line}\n" for line in text.splitlines()).encode(),
        lambda text: text.replace(" ", "\n").encode(),
        lambda text: text.replace(" ", "\u00a0").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: (text + text).encode(),
    ],
    ids=["notepad", "fenced", "quoted", "wrapped", "hard spaces", "powershell", "twice"],
)
def test_a_checkpoint_survives_being_pasted(path, kept, tmp_path, pasted):
    (tmp_path / "kept.txt").write_bytes(pasted(kept))
    found = cli("verify", "--log", path, "--checkpoint", "kept.txt", "--json")
    assert [f["vouched"] for f in found["fights"]] == [f["entries"] for f in found["fights"]]


def test_the_json_form_and_the_struct_serve_too(path, kept):
    with roundlog.open(path) as log:
        made = audit.checkpoint(log)
        for form in (made, msgspec.json.encode(made)):
            assert audit.verify(log, checkpoint=form).fights[1].vouched == 1
    assert made.text == kept


def test_a_checkpoint_that_cannot_be_trusted_is_refused_not_passed(path, kept):
    for text in ("", "hello", kept[:-10], kept.rsplit("\n", 2)[0], kept.split("\n", 1)[1], b"\xff\x00"):
        with refused("bad_checkpoint"):
            verified(path, checkpoint=text)
    with refused("newer_format"):
        verified(path, checkpoint=kept.replace("checkpoint 3", "checkpoint 4"))
    assert verified(path, checkpoint=kept.encode().ljust(1_000_000)).ok
    with refused("over_limit"):
        verified(path, checkpoint=kept.encode().ljust(1_000_001))
    assert (
        cli("verify", "--log", path, "--checkpoint", "none", "--json", exit_code=2)["code"] == "no_such_file"
    )


def test_an_empty_log_has_no_checkpoint(log):
    with refused("no_such_fight"):
        audit.checkpoint(log)
