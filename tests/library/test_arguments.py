import pytest

import roundlog
from roundlog import campaign

from support import bundled


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("entry", lambda log, fight: fight.at(3.5)),
        ("entry", lambda log, fight: fight.at(True)),
        ("other", lambda log, fight: fight.compare(1, "1")),
        ("expect", lambda log, fight: fight.do("gm: end", expect="1")),
        ("to", lambda log, fight: fight.undo(1.5)),
        ("after", lambda log, fight: fight.entries(None)),
        ("seat", lambda log, fight: fight.do("gm: end", seat=5)),
        ("viewer", lambda log, fight: fight.status(viewer=5)),
        ("viewer", lambda log, fight: campaign.stats([fight], 5)),
        ("id", lambda log, fight: log.fight(5)),
        ("seed", lambda log, fight: log.start(bundled("degrees"), seed="1")),
    ],
)
def test_an_argument_of_the_wrong_type_is_named(log, name, call):
    fight = log.start(bundled("nemisis"))
    with pytest.raises(TypeError, match=f"`{name}` must be") as caught:
        call(log, fight)
    assert isinstance(caught.value, roundlog.Refusal)
    assert (fight.status().entry, len(log.fights())) == (1, 1)
