"""The bestiary, the campaign's effects, and fights planned, renamed and put away."""

import json

from parties import GOBLIN, enrolled, fought, next_fight

import roundlog
from roundlog import Seat, campaign
from roundlog.campaign import Bestiary, Plans

from support import cli, fighter, play, refused


def test_a_fight_is_called_after_its_plan_and_then_by_its_new_name_everywhere(log, party):
    plans = Plans(log)
    plans.keep("The Ford", next_fight())
    fight = plans.start("the-ford")
    assert (fight.id, fight.do("gm: kill Goblin").status.title) == ("the-ford", "The Ford")
    fought(log)
    assert "The Ford" in campaign.journal(log.fights()) and party.history("Ana").fights[0].title == "The Ford"
    plans.label(fight.id, title="Ambush")
    statuses = [fight.status(), fight.at(1), next(fight.replay())[1], party.history("Ana").fights[0]]
    assert {each.title for each in statuses} == {"Ambush"} and fight.recap().text.startswith("Ambush: Ana")
    assert "The Ford" not in campaign.journal(log.fights())


def test_the_list_of_fights_shows_a_new_title():
    with roundlog.open("roundlog.db") as log:
        enrolled(log)
        fight = fought(log, title="The ford")
        assert "Title" not in cli("fights")
        Plans(log).label(fight.id, title="Ambush")
    assert cli("fights").splitlines()[1].endswith("Ambush")


def test_the_bestiary_is_searched_and_a_file_of_the_same_name_wins(log, party, tmp_path):
    bestiary = Bestiary(log)
    bestiary.add([GOBLIN | {"name": name} for name in ("Hobgoblin", "Goblin Boss", "Imp")], rules="nemisis")
    assert [sheet["name"] for sheet in bestiary.creatures("gob")] == ["Goblin", "Goblin Boss", "Hobgoblin"]
    with refused("no_such_creature", "Did you mean Imp"):
        log.start(next_fight(fighters=[{"from": "Impp"}]))
    (tmp_path / "Imp").write_text(json.dumps([GOBLIN | {"name": "Imp", "hp": 99, "side": "foes"}]))
    (tmp_path / "f.toml").write_text(
        'rules="nemisis"\nparty=true\nfighters=[{from="Imp", name="Imp"}, {from="goblin", count=2, hp=2}]'
    )
    fighters = log.start(tmp_path / "f.toml").status().fighters[2:]
    assert [(each.name, each.hp) for each in fighters] == [("Imp", 99), ("Goblin 1", 2), ("Goblin 2", 2)]


def test_only_the_gm_brings_a_creature_into_a_fight(log, party):
    Bestiary(log).add([GOBLIN | {"name": "Cave Troll"}], rules="nemisis")
    fight = log.start(next_fight())
    fight.do("gm: join Cave Troll count=2", seat=Seat("Gil", "gm"))
    fight.do("gm: join goblin")
    assert [each.name for each in fight.status().fighters[3:]] == ["Cave Troll 1", "Cave Troll 2", "Goblin 2"]
    with refused("forbidden"):
        fight.do("gm: join Cave Trol", seat=Seat("Pat"))


def test_a_fight_knows_the_campaigns_effects_unless_it_has_its_own(log, party):
    Bestiary(log).define({"burning": {"hurt": 2, "turns": 3}, "stunned": {"skip": True}})
    fight = log.start(next_fight(effects={"Burning": {"turns": 9}}))
    play(fight, "gm: condition Goblin burning; gm: condition Goblin stunned")
    assert [(c.turns, c.hurt, c.skip) for c in fighter(fight, "goblin").conditions] == [
        (9, "", False),
        (None, "", True),
    ]


def test_a_fight_is_prepared_started_once_renamed_and_put_away(log, party):
    plans = Plans(log)
    plans.keep("Night raid", next_fight(title="Raid"))
    party.do("hurt Ana 2")
    fight = plans.start("night-raid")
    assert plans.start("Night raid") is fight and plans.prepared() == [] and fighter(fight, "ana").hp == 8
    plans.label("raid", title="The rout", put_away=True)
    summary = campaign.summary(fight, "Ana")
    assert (summary.title, summary.put_away, summary.yours, summary.entry) == ("The rout", True, True, 1)
    assert "## The rout" in campaign.journal([fight]) and not party.character("Ana").busy
