"""One server with 1,000 campaigns and 10,000 fights, beside one with a tenth as many.

Every fight has the same title, as those that a site starts from one file would.
For another size or store: python -m benchmarks.groups --help
"""

import argparse
import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import httpx

import roundlog
from roundlog import hosting
from roundlog.campaign import Party
from roundlog.library.log import store_of

from benchmarks.bare_server import HOST
from benchmarks.fights import SEED, endless
from benchmarks.harness import Figure, race
from benchmarks.http_load import postgres, running

PARTS = ("sqlite", "postgres")
FIGHTS_EACH = 10
REQUESTS, HEATS = 10, 5  # of each kind, each in a campaign that no earlier request has loaded
FIGHT = endless("nemisis")
HOME = ("me", "fights", "party", "plans", "seats", "bestiary", "campaign/acts")


class Site:
    """A server with so many groups, and the requests that they make of it."""

    def __init__(self, where: str, campaigns: int, closing: ExitStack) -> None:
        with roundlog.open(where) as log:
            self._key = hosting.new_key(log)
            groups = [_group(log) for _ in range(campaigns)]
        self._groups = iter(random.Random(SEED).sample(groups, campaigns))
        flags = ("--json", "--quiet", "--port", "0", "--log", where)
        _, port = closing.enter_context(running(sys.executable, "-m", "roundlog", "serve", *flags))
        self._client = closing.enter_context(
            httpx.Client(base_url=f"http://{HOST}:{port}/v1", trust_env=False)
        )

    def command(self) -> None:
        token, fight = next(self._groups)
        self._ask("POST", f"fights/{fight}/commands", token, {"line": "gm: hurt Mara 1d4"})

    def sign_up(self) -> None:
        token = self._ask("POST", "campaigns", self._key, {"title": "Night Owls"})["token"]
        self._ask("POST", "seats", token, {"name": "Ana", "plays": ["Mara"], "person": "u1"})
        self._ask("POST", "fights", token, FIGHT)

    def home(self) -> None:
        token, _ = next(self._groups)
        for route in HOME:
            self._ask("GET", route, token)

    def _ask(self, method: str, route: str, token: str, body: object = None) -> dict[str, str]:
        answer = self._client.request(method, route, json=body, headers={"Authorization": f"Bearer {token}"})
        return answer.raise_for_status().json()


def _group(log: roundlog.Log) -> tuple[str, str]:
    """Its GM's token, and its latest fight."""
    with store_of(log).writing(None):  # one commit for the lot, since this is only setting up
        created = hosting.create_campaign(log, "Night Owls")
        Party(log, created.id).add([FIGHT["fighters"][0] | {"name": "Ana"}], rules="nemisis")
        fights = [log.start(FIGHT | {"campaign": created.id}, seed=SEED) for _ in range(FIGHTS_EACH)]
    return created.token, fights[-1].id


def _repeated(request: Callable[[], None], times: int) -> None:
    for _ in range(times):
        request()


def figures(folder: Path, store: str, campaigns: int = 1000) -> Iterator[Figure]:
    requests = min(REQUESTS, campaigns // 10 // (2 * HEATS))
    with ExitStack() as closing:
        sites = {}
        for name, size in (("large", campaigns), ("small", campaigns // 10)):
            where = str(folder / f"{name}.db") if store == "sqlite" else closing.enter_context(postgres())
            sites[name] = Site(where, size, closing)
        for work, request in (
            ("A command", Site.command),
            ("A sign-up", Site.sign_up),
            ("A home", Site.home),
        ):
            jobs = {
                name: partial(_repeated, partial(request, site), requests) for name, site in sites.items()
            }
            times = race(jobs, HEATS)
            work = f"{work} on {store}: {campaigns:,} campaigns against a tenth"
            yield Figure(work, times.ratio("large", "small"), at_most=1.5, detail=times.each(requests))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--campaigns", type=int, default=1000, help="100 or more")
    parser.add_argument("--stores", nargs="+", choices=PARTS, default=PARTS)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix=".bench-", dir=Path.cwd()) as scratch:
        for each in asked.stores:
            print(*figures(Path(scratch), each, asked.campaigns), sep="\n")
