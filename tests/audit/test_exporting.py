"""Export and import."""

import io
import json
import random
import tracemalloc

import pytest

import roundlog
from roundlog import audit, hosting
from roundlog.events import limits
from roundlog.library.log import store_of

from forgery import brawl, compact, doctoring, exported, find, first_fault, play_eventfully, rewriting
from postgres_server import where  # noqa: F401
from support import SYSTEMS, bundled, cli, fight_file, refused, sheet

PAIR = sheet("Mara", "crew"), sheet("Thug", "gang")


@pytest.fixture(scope="module")
def lines():
    with roundlog.open(":memory:") as log:
        brawl(log)
        log.start(fight_file("nemisis", *PAIR, title="Père 北", campaign="Far")).do('gm: note "a\u2028b"')
        return list(audit.export(log))


def rows(log):
    store = store_of(log)
    return {fight: list(store.rows(fight.id)) for fight in store.fights()}


def added(done):
    return [(fight.fight, fight.added) for fight in done.fights]


def test_blank_lines_are_skipped(log, lines):
    audit.import_(log, io.BytesIO(b"\n" + b" \t\r\n".join(lines) + b"  "))
    assert list(audit.export(log)) == lines


def test_a_campaign_moves_byte_for_byte_and_plays_on(log, where):  # noqa: F811
    for seed, rules in enumerate(SYSTEMS):
        play_eventfully(log.start(bundled(rules), seed=seed), seed, 50)
    with roundlog.open(where) as other:
        audit.import_(other, audit.export(log))
        assert rows(other) == rows(log)
        assert list(audit.export(other)) == list(audit.export(log))
        assert [f.status() for f in other.fights()] == [f.status() for f in log.fights()]
        snapshots = "SELECT fight, seq FROM snapshots ORDER BY fight, seq"
        assert store_of(other).execute(snapshots) == store_of(log).execute(snapshots) != []
        assert {each.added for each in audit.import_(other, audit.export(log)).fights} == {0}
        play_eventfully(other.fight(), 9, 10)
        assert audit.verify(other, checkpoint=audit.checkpoint(log)).ok


def test_a_retry_is_still_known_after_an_import(log, lines):
    audit.import_(log, lines)
    assert log.fight("alley-ambush").do('cut "salt"', by="Ana", id="first").status.entry == 2


def test_a_secret_leaves_only_once_it_is_revealed(log):
    fight = log.start(bundled("nemisis"))
    fight.play_out()
    secrets = [secret.encode() for (secret,) in store_of(log).execute("SELECT secret FROM secrets")]
    for word, revealed in (("note nothing yet", 0), ("close", 1), ("unveil", 2)):
        fight.do(f"gm: {word}")
        assert sum(secret in b"".join(audit.export(log)) for secret in secrets) == revealed


def test_a_longer_copy_is_accepted_and_a_shorter_one_changes_nothing(log, where):  # noqa: F811
    fight = log.start(fight_file("nemisis", *PAIR, title="Alley"))
    short = list(audit.export(log))
    with roundlog.open(where) as other:
        audit.import_(other, short)
        held = other.fight()
        fight.do("gm: hurt Mara 3")
        assert added(audit.import_(other, audit.export(log))) == [("alley", 1)]
        assert added(audit.import_(other, short)) == [("alley", 0)]
        assert held.status() == fight.status()


def test_a_copy_that_went_another_way_is_refused_whole(log, where):  # noqa: F811
    log.start(fight_file("nemisis", *PAIR, title="New"))
    fight = log.start(fight_file("nemisis", *PAIR, title="Alley"))
    with roundlog.open(where) as other:
        audit.import_(other, audit.export(log, fight="alley"))
        other.fight().do("gm: hurt Thug 3")
        fight.do("gm: hurt Mara 3")
        before = rows(other)
        with refused("diverged", "line 6: entry 2 of alley"):
            audit.import_(other, audit.export(log))
        assert rows(other) == before


def test_a_different_fight_with_the_same_id_gets_another(log):
    with roundlog.open(":memory:") as other:
        for each in (log, other, other):
            each.start(fight_file("nemisis", *PAIR, title="Alley"))
        done = audit.import_(log, audit.export(other))
        assert [(f.exported_as, f.fight) for f in done.fights] == [
            ("alley", "alley-3"),
            ("alley-2", "alley-2"),
        ]
        other.fight("alley").do("gm: hurt Mara 3")
        assert added(audit.import_(log, audit.export(other))) == [("alley-3", 1), ("alley-2", 0)]
    assert audit.verify(log).ok


@pytest.mark.parametrize(
    ("damage", "line"),
    [
        (lambda ls: [], 1),
        (lambda ls: ls[1:], 1),
        (lambda ls: [b"rules = 'nemisis'\n"], 1),
        (lambda ls: [ls[0], *ls[2:]], 2),
        (lambda ls: ls[:9], 10),
        (lambda ls: [*ls[:9], ls[9][:50]], 10),
        (lambda ls: [*ls[:5], *ls[6:]], 6),
        (lambda ls: [*ls[:5], ls[6], ls[5], *ls[7:]], 6),
        (lambda ls: [*ls[:6], *ls[5:]], 7),
        (lambda ls: [*ls[:5], b"[" * 100_000 + b"\n"], 6),
        (lambda ls: [*ls[:5], ls[5].replace(b"auto", b"\xff"), *ls[6:]], 6),
        (lambda ls: [*ls[:5], ls[5].replace(b"auto", b"Ana"), *ls[6:]], 6),
        (lambda ls: [ls[0], ls[1].replace(b"main", b"other"), *ls[2:]], 3),
        (lambda ls: [line.replace(b'"alley-ambush"', b'"../x"') for line in ls], 2),
        (lambda ls: [*ls[:2], ls[-1]], 3),
        (lambda ls: [ls[0], *ls[-4:-2], ls[-1]], 4),
        (lambda ls: [ls[0], *ls[-4:-1], *ls[-4:]], 5),
        (lambda ls: [*ls, b"\n", b"more\n"], -1),
    ],
)
def test_a_damaged_file_is_refused_with_its_line_and_makes_no_log(lines, tmp_path, damage, line):
    (tmp_path / "in.jsonl").write_bytes(b"".join(damaged := damage(lines)))
    refusal = cli("import", "in.jsonl", "--json", exit_code=2)
    assert refusal["code"] == "bad_export"
    assert refusal["message"].startswith(f"in.jsonl, line {line if line > 0 else len(damaged)}:")
    assert [file.name for file in tmp_path.iterdir()] == ["in.jsonl"]


def test_no_changed_byte_gets_in(lines, log):
    chance = random.Random(1)
    small = b"".join([lines[0], *lines[-4:-1], b'{"type":"end","fights":1,"entries":2}\n'])
    for place in [*range(0, 220, 13), *chance.sample(range(len(small)), 8)]:
        changed = bytearray(small)
        changed[place] ^= 1 << chance.randrange(8)
        with pytest.raises(roundlog.Refusal):
            audit.import_(log, io.BytesIO(changed))
    assert log.fights() == []
    assert added(audit.import_(log, io.BytesIO(small))) == [("père-北", 2)]


def test_an_export_survives_an_editor_and_a_json_tool(lines, log):
    saved = (
        "\ufeff" + "".join(json.dumps(json.loads(line), sort_keys=True) + "\r\n" for line in lines) + "\r\n"
    )
    audit.import_(log, io.BytesIO(saved.encode()))
    assert list(audit.export(log)) == lines


def test_a_line_may_be_as_long_as_the_limit_and_no_longer(lines, log, monkeypatch):
    longest = max(map(len, lines))
    monkeypatch.setattr(limits, "EXPORT_LINE_BYTES", longest - 1)
    with refused("over_limit", f"line {[*map(len, lines)].index(longest) + 1}"):
        audit.import_(log, io.BytesIO(b"".join(lines)))
    monkeypatch.setattr(limits, "EXPORT_LINE_BYTES", longest)
    assert len(audit.import_(log, io.BytesIO(b"".join(lines))).fights) == 2


@pytest.mark.posix
def test_a_file_that_is_missing_endless_or_newer_is_refused(lines, log):
    with refused("no_such_file"):
        audit.import_(log, "nowhere.jsonl")
    with refused("bad_export", "line 1"):
        audit.import_(log, "/dev/zero")
    with refused("newer_format"):
        audit.import_(log, [b'{"type":"roundlog_export","format":4,"more":true}\n', *lines[1:]])


def test_a_forgery_with_a_sound_chain_is_imported_for_verify_to_name(path, tmp_path):
    with roundlog.open(path) as log:
        brawl(log)
    with rewriting(path) as entries:
        wound, seq = find(entries, "hp_changed")
        wound["hp"] += 1
    audit.import_(tmp_path / "sceptic.db", exported(path))
    assert first_fault(tmp_path / "sceptic.db") == (seq, "rules")


def test_a_fight_that_does_not_fold_can_be_exported_but_not_imported(path, log):
    with roundlog.open(path) as source:
        brawl(source)
    with rewriting(path) as entries:
        wound, seq = find(entries, "hp_changed")
        wound["fighter"] = "nobody"
    assert [json.loads(line)["body"] for line in exported(path)[2:-1]] == list(map(compact, entries))
    with refused("bad_export", f"line {seq + 2}: entry {seq}"):
        audit.import_(log, exported(path))


def test_an_export_stops_at_damage_and_says_so_to_both_ends(path, lines):
    audit.import_(path, lines)
    with doctoring(path) as db:
        db.execute("UPDATE entries SET body = 'lost' WHERE seq = 5")
    warning = "Entry 5 does not match its hash. That entry and all after it were left out"
    said = cli("export", "saved.jsonl", "--log", path)
    assert "2 fights of 6 entries" in said and warning in said
    assert warning in cli("import", "saved.jsonl")
    assert cli("verify", "--json")["ok"]


def test_the_verbs_pipe_into_each_other(path, lines):
    assert "alley-ambush: added" in cli("import", "-", "--log", path, input=b"".join(lines))
    assert cli("export", "-", "--log", path).encode() == b"".join(lines)
    assert "père-北: nothing new, and it has 2." in cli("import", "-", "--log", path, input=b"".join(lines))
    assert cli("export", "far.jsonl", "--log", path, "--campaign", "Far", "--json")["entries"] == 2
    assert (
        cli("export", "no.jsonl", "--log", path, "--fight", "no", "--json", exit_code=2)["code"]
        == "no_such_fight"
    )


def test_memory_does_not_grow_with_the_length_of_a_fight(tmp_path, monkeypatch):
    monkeypatch.setattr("roundlog.events.stores.contract.PAGE", 32)  # so that a short fight fills its pages
    monkeypatch.setattr("roundlog.replay.verify.chain._PAGE", 32)

    def peaks(entries):
        with roundlog.open(tmp_path / f"{entries}.db") as log:
            log.start(fight_file("nemisis", *PAIR, script=f'gm: note "{"n" * 50}"\n' * entries))
            file, copy = tmp_path / f"{entries}.jsonl", tmp_path / f"{entries}-copy.db"
            for work in (
                lambda: audit.verify(log),
                lambda: audit.export_to(log, file),
                lambda: audit.import_(copy, file),
            ):
                tracemalloc.start()
                work()
                yield tracemalloc.get_traced_memory()[1]
                tracemalloc.stop()

    for small, large in zip(list(peaks(100)), list(peaks(1000)), strict=True):
        assert large < 1.5 * small


def test_a_campaigns_title_travels_with_its_fights():
    with roundlog.open(":memory:") as log, roundlog.open(":memory:") as other:
        for campaign in (hosting.create_campaign(log, "Night Owls").id, "Early Birds", "spring"):
            log.start(fight_file("nemisis", *PAIR, campaign=campaign))
        audit.import_(other, audit.export(log))
        here, there = ({each.id: each.title for each in hosting.campaigns(one)} for one in (log, other))
        assert here == there
        assert list(audit.export(other)) == list(audit.export(log))
        assert len(other.fights("Early Birds")) == 1
        with refused("name_taken"):
            other.fights("early_birds")
