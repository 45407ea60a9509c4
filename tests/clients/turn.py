"""Play a turn with the client that `openapi-python-client` generates: python turn.py URL TOKEN FIGHT_FILE"""

import sys
from pathlib import Path

from roundlog_client import AuthenticatedClient
from roundlog_client.api.default import get_status, list_entries, preview_command, send_command, start_fight
from roundlog_client.models import Answer, AnswerValues, FlatBody, LineBody, Problem, Status, TypedBody
from roundlog_client.types import File

url, token, fight_file = sys.argv[1:]
with AuthenticatedClient(url, token, raise_on_unexpected_status=True) as client:
    fight = start_fight.sync(client=client, body=File(Path(fight_file).read_bytes())).fight
    status = get_status.sync(fight, client=client)
    assert isinstance(status, Status)
    [prompt] = status.prompts

    punch = Answer("answer", prompt.fighter, "punch", values=AnswerValues.from_dict({"foe": "thug"}))
    assert preview_command.sync(fight, client=client, body=TypedBody(punch)).status.prompts[0].kind == "roll"
    for order in (
        TypedBody(punch, id="a1", prompt=prompt.id),
        FlatBody.from_dict({"type": "roll", "fighter": "mara", "faces": [15]}),
        LineBody("Thug: take"),
        LineBody("Mara: roll 3"),
        LineBody("gm: condition Thug prone"),
        LineBody("gm: modifier Mara attack +2"),
    ):
        outcome = send_command.sync(fight, client=client, body=order)
        assert not isinstance(outcome, Problem), outcome.detail

    late = send_command.sync(fight, client=client, body=TypedBody(punch, prompt=prompt.id))
    thug = outcome.status.fighters[1]
    print(thug.hp < thug.max_hp, thug.conditions[0].name, late.code)
    print(len(list_entries.sync(fight, client=client).entries))
