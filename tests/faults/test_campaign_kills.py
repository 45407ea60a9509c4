"""A GM's process killed at random moments of a campaign, which begins by upgrading a format 1 log."""

import random
import shutil
import time
from collections import Counter
from functools import partial

from parties import GOBLIN, HEROES, hp, next_fight

import roundlog
from roundlog import campaign
from roundlog.campaign import Bestiary, Party, Plans
from roundlog.library.log import store_of

from mishaps import Child, assert_sound, contents, times
from released.freezing import HERE

FROZEN = HERE / "format-1" / "nemisis.db"
WITH_ANA = next_fight(["Ana"], dice="engine", title="Night", campaign="road")

PREPARING = [
    lambda log, id: Party(log, "road").add(HEROES, rules="nemisis", id=id),
    lambda log, id: Bestiary(log, "road").add([GOBLIN], rules="nemisis", id=id),
]
EACH_NIGHT = [
    lambda log, id: log.start(WITH_ANA, id=id, seed=1),
    lambda log, id: log.fight().do("gm: join Sister Ivy", id=id),
    lambda log, id: log.fight().do("gm: hurt Ana, Sister Ivy 3", id=id),
    lambda log, id: log.fight().do("gm: insert 3 hurt Ana 1", id=id),
    lambda log, id: log.fight().do("gm: kill Goblin", id=id),
    lambda log, id: Plans(log, "road").label(log.fight().id, title=f"Night {id}", id=id),
    lambda log, id: Party(log, "road").rest(id=id),
]
LAST_STEP = len(PREPARING) + 2 * len(EACH_NIGHT)


def take_step(log, number):
    ready = number - len(PREPARING)
    (PREPARING[number] if ready < 0 else EACH_NIGHT[ready % len(EACH_NIGHT)])(log, str(number))


def keep_campaign(path, tell):
    tell("ready")
    for number in range(LAST_STEP):
        with roundlog.open(path) as log:
            take_step(log, number)
        tell(number)


def story(log):
    fights = [[blow.text for blow in fight.blows()] for fight in log.fights("road")]
    return fights, [act.lines for act in campaign.acts(log, "road")], hp(Party(log, "road"))


def test_a_killed_campaign_is_at_one_step_or_the_next_and_a_retry_settles_which(tmp_path):
    chance, kills = random.Random(1), Counter()
    with roundlog.open(shutil.copy(FROZEN, tmp_path / "unharmed.db")) as log:
        released, stories = contents(log)["entries"], [story(log)]
        for number in range(LAST_STEP + 1):
            take_step(log, number)
            stories.append(story(log))
    for attempt in range(times(12, 500)):
        child = Child(partial(keep_campaign, path := shutil.copy(FROZEN, tmp_path / f"{attempt}.db")))
        heard = [child.hear() for _ in range(chance.choice([1, chance.randint(1, LAST_STEP)]))]
        time.sleep(chance.random() * 0.01)
        done = len(heard + child.finish(kill=True)) - 1
        with roundlog.open(path) as log:
            assert_sound(log, ())
            assert set(released) <= set(contents(log)["entries"])
            assert story(log) in stories[done : done + 2]
            kills[f"format {store_of(log).format}", "unacknowledged" * (story(log) != stories[done])] += 1
            take_step(log, done)
            assert story(log) == stories[done + 1]
    print(kills)
