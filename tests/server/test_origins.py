"""Pages on other origins."""

import pytest

from roundlog.server.application import checked_origin

from live_server import ServerProcess
from support import refused

FRIEND = "https://vtt.example.org"


def preflight(client, origin):
    asking = {"Access-Control-Request-Method": "DELETE", "Access-Control-Request-Headers": "authorization"}
    return client.options("/v1/seats/ana", headers={"Origin": origin, **asking})


def test_only_an_allowed_origin_may_call_and_it_can_read_refusals(path, server):
    assert "access-control-allow-origin" not in preflight(server.client(), FRIEND).headers
    with ServerProcess(
        path, "--allow-origin", f"{FRIEND}/", "--allow-origin", "http://localhost:5173"
    ) as open:
        nobody = open.client()
        allowed = preflight(nobody, FRIEND)
        assert (allowed.status_code, allowed.headers["access-control-allow-origin"]) == (200, FRIEND)
        assert allowed.headers["access-control-allow-headers"] == "authorization"
        assert "access-control-allow-origin" not in preflight(nobody, f"{FRIEND}.example.net").headers
        refusal = nobody.get("/v1/me", headers={"Origin": FRIEND})
        assert (refusal.status_code, refusal.headers["access-control-allow-origin"]) == (401, FRIEND)
        assert "X-Request-Id" in refusal.headers["access-control-expose-headers"]


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("HTTPS://VTT.example.org:443/", FRIEND),
        ("http://[::1]:5173", "http://[::1]:5173"),
        ("https://würfel.example", "https://xn--wrfel-kva.example"),
        ("*", "*"),
    ],
)
def test_an_origin_is_read_as_a_browser_writes_it(typed, sent):
    assert checked_origin(typed) == sent


@pytest.mark.parametrize(
    "typed", ["vtt.example.org", "localhost:5173", "https://*.example.org", "http://a:b", "null"]
)
def test_what_is_no_origin_is_refused(typed):
    with refused("bad_usage", "not an origin"):
        checked_origin(typed)


def test_one_page_is_not_taken_for_its_whole_site():
    with refused("bad_usage", f"Give {FRIEND} if"):
        checked_origin(f"{FRIEND}/~gil/table")
