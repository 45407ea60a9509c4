"""A smoke test in Debian's Firefox, over WebDriver BiDi. Playwright can drive only its own build."""

import json
import re
import shutil
import subprocess
from itertools import count

import pytest
from websockets.sync.client import connect

from roundlog import audit, web

from live_server import PATIENCE, eventually
from support import fight_file, sheet

pytestmark = [pytest.mark.browser, pytest.mark.firefox]

# It looks up no name, and so reaches nothing but the test's own server.
PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "fission.autostart": False}


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids, self.errors = socket, count(), []
        self._ask("session.new", capabilities={})
        self._ask("session.subscribe", events=["log.entryAdded"])
        self._tab = self._ask("browsingContext.create", type="tab")["context"]
        self._ask("browsingContext.setViewport", context=self._tab, viewport={"width": 360, "height": 640})

    def _ask(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        while (answer := json.loads(self._socket.recv(PATIENCE)))["type"] == "event":
            self.errors += [answer["params"]["text"]] if answer["params"]["level"] == "error" else []
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self._ask("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def run(self, script):
        found = self._ask(
            "script.evaluate", expression=script, target={"context": self._tab}, awaitPromise=True
        )
        return found["result"].get("value")

    def shows(self, text):
        return eventually(lambda: text in self.run("document.body.innerText"))

    def press(self, name):
        button = (
            f"[...document.querySelectorAll('button')].find(each => each.textContent.startsWith({name!r}))"
        )
        eventually(lambda: self.run(f"(found => (found?.click(), Boolean(found)))({button})"))


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "This test needs Firefox on PATH. Install it."
    (profile := tmp_path / "profile").mkdir()
    lines = [f'user_pref("{name}", {json.dumps(value)});' for name, value in PREFERENCES.items()]
    (profile / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def test_a_player_takes_a_turn_checks_the_dice_and_opens_the_saved_replay(server, firefox, tmp_path):
    sheets = sheet("Mara", "crew", 50, speed=30), sheet("Thug", "gang", 50, speed=1)
    fight = server.log.start(fight_file("nemisis", *sheets, title="Brawl", dice="engine"))
    firefox.open(f"{server.url}/#token={server.token('Ana', 'player', 'mara')}")
    firefox.press("Punch")
    firefox.press("Punch Thug")
    firefox.shows("Waiting for Thug")
    audit.close(server.log)
    firefox.shows("Your dice check out")

    (saved := tmp_path / "brawl.html").write_text(web.page(fight, "Mara"), encoding="utf-8")
    firefox.open(saved.as_uri())
    firefox.shows("Mara")
    assert firefox.errors == []
