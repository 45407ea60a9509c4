"""A page that applies each update holds just what it would be given afresh."""

from copy import deepcopy
from random import Random

import msgspec
import pytest

import roundlog
from roundlog import Refusal, Seat

from support import SYSTEMS, bundled, fight_file, sheet


def as_json(value):
    return msgspec.json.decode(msgspec.json.encode(value))


class Page:
    def take(self, update):
        update = as_json(update)
        if update.get("fresh"):
            self.status, self.blows, self.order = update["status"], {}, [b["id"] for b in update["blows"]]
            self.menus = {}
        if "recall" in update:
            self.status["prompts"][0]["options"] = deepcopy(self.menus[update["recall"]])
        for (*path, key), *value in update.get("patch", ()):
            holder = self.status
            for step in path:
                holder = holder[step]
            if len(value) == 2:
                holder[key : key + value[0]] = value[1]
            elif value:
                holder[key] = value[0]
            else:
                del holder[key]
        for first in self.status["prompts"][:1]:
            if first["purpose"] == "turn":
                self.menus[first["fighter"]] = deepcopy(first["options"])
        self.blows |= {blow["id"]: blow for blow in update.get("blows", ())}
        if "keep" in update:
            self.order[update["keep"] :] = update.get("order", ())


@pytest.mark.parametrize("viewer", [None, Seat("Eve", "spectator")])
@pytest.mark.parametrize("rules", SYSTEMS)
def test_the_updates_add_up_to_the_status_and_the_story(log, rules, viewer):
    fight, chance, page = log.start(bundled(rules), seed=2), Random(rules), Page()
    changes, links = roundlog.Changes(fight, viewer), []
    for _ in range(25):
        page.take(update := changes.next(len(links)))
        links += update.links
        assert page.status == as_json(fight.status(viewer=viewer))
        assert [page.blows[id] for id in page.order] == as_json(fight.story(viewer=viewer).blows)
        try:
            odd = [f"gm: reroll r{chance.randint(1, 12)}", "undo", "redo"]
            fight.do(fight.suggest() if chance.random() < 0.7 else chance.choice(odd))
        except Refusal:
            pass
    hashes = [entry.hash for entry in fight.entries()][: update.entry]
    assert [link.hash for link in links] == (hashes if viewer else [])


def test_one_blow_among_twenty_fighters_costs_the_gms_page_under_3500_bytes(log):
    bow = {"name": "shortbow", "to_hit": 4, "damage": "1d6+2 piercing", "ranged": True}
    scimitar = {"name": "scimitar", "to_hit": 4, "damage": "1d6+2 slashing"}
    heroes = sheet("Guard", "party", 40, count=5, hero=True, actions=[scimitar])
    goblins = sheet("Goblin", "foes", 30, count=15, actions=[scimitar, bow])
    fight = log.start(fight_file("srd5", heroes, goblins, dice="engine"), seed=1)
    changes, sizes = roundlog.Changes(fight), []
    for _ in range(20):  # like a stat block, each sheet's menu is sent in full once
        changes.next()
        fight.do(fight.suggest())
    changes.next()
    for _ in range(25):
        fight.do(fight.suggest())
        update = changes.next()  # a round's last also has the next round's heading
        sizes.append(len(msgspec.json.encode(update)) / len(update.blows))
    assert len(fight.status().fighters) == 20 and max(sizes) < 3_300  # the rest is for the event's frame
