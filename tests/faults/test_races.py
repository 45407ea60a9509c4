"""Several processes on one log."""

from functools import partial

import pytest

import roundlog
from roundlog import audit

from forgery import brawl
from mishaps import assert_sound, times, together
from postgres_server import where  # noqa: F401
from support import bundled

pytestmark = pytest.mark.posix  # the processes are forked


@pytest.fixture(autouse=True)
def _imported_before_the_race(log):
    log.start(bundled("nemisis"))


@pytest.mark.parametrize("attempt", range(times(1, 40)))
def test_eight_processes_make_and_write_one_log(where, attempt):  # noqa: F811
    def write(name, tell):
        with roundlog.open(where) as log:
            shared, own = log.start(bundled("nemisis"), id="shared"), log.start(bundled("nemisis"), id=name)
            for number, fight in enumerate([shared, own, shared]):
                fight.do("gm: roll Mara d20", id=f"{name}-{number}")
            tell([shared.id, own.id])

    names = [f"writer-{n}" for n in range(8)]
    told = together(*(partial(write, name) for name in names))
    assert len({shared for [(shared, _)] in told}) == 1 and len({own for [(_, own)] in told}) == 8
    with roundlog.open(where) as log:
        sent = ["shared", *names, *(f"{name}-{n}" for name in names for n in range(3))]
        assert sorted(assert_sound(log, sent)) == sorted(sent)


def test_two_processes_on_one_fight_lose_and_double_nothing(where):  # noqa: F811
    each = times(20, 1000)
    with roundlog.open(where) as log:
        log.start(bundled("nemisis"))

    def write(name, tell):
        with roundlog.open(where) as log:
            fight, totals = log.fight(), []
            for number in range(each):
                fight.do("gm: roll Mara d20", id=f"{name}-{number}")
                totals.append(fight.do("gm: roll Dex d10000", id=f"both-{number}").events[-1].total)
            tell(totals)

    one, other = together(partial(write, "one"), partial(write, "other"))
    assert one == other  # the race hands nobody a second roll
    with roundlog.open(where) as log:
        assert log.fight().do("gm: close").status.entry == 3 * each + 2
        assert_sound(log, [f"{name}-{n}" for name in ("one", "other", "both") for n in range(each)])
        assert audit.verify(log).fights[0].rolls >= 3 * each


@pytest.mark.parametrize("attempt", range(times(1, 40)))
def test_of_two_answers_to_one_prompt_only_one_counts(where, attempt):  # noqa: F811
    with roundlog.open(where) as log:
        log.start(bundled("nemisis"), seed=attempt)

    def answer(name, tell):
        with roundlog.open(where) as log:
            fight = log.fight()
            while fight.status().prompts:
                try:
                    answer = fight.suggest()
                    fight.do(answer, id=f"{name}-{answer.prompt}")
                    tell(f"{name}-{answer.prompt}")
                except roundlog.Refusal as refusal:
                    assert refusal.code in ("stale_prompt", "fight_over")  # the other may have just ended it

    one, other = together(partial(answer, "one"), partial(answer, "other"))
    with roundlog.open(where) as log, roundlog.open(":memory:") as alone:
        assert sorted(assert_sound(log, one + other)) == sorted(one + other)
        assert log.fight().status() == alone.start(bundled("nemisis"), seed=attempt).play_out()


def test_processes_that_import_one_file_at_once_add_it_once(where, log):  # noqa: F811
    brawl(log)
    lines = list(audit.export(log))
    told = together(*[lambda tell: tell(audit.import_(where, lines).fights[-1].added)] * 3)
    assert sorted(told) == [[0], [0], [log.fight().status().entry]]
    with roundlog.open(where) as joined:
        assert list(audit.export(joined)) == lines
