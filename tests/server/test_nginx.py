"""The manual's nginx recipe, on a real nginx."""

import re
import socket
import subprocess
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

import httpx
import pytest

from roundlog.server import Limits

from live_server import client_for, eventually, following, problem, serving
from support import ROOT, bundled

pytestmark = pytest.mark.nginx

[RECIPE] = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs" / "hosting.md").read_text(), re.DOTALL)


@contextmanager
def nginx(port, upstream):
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    Path("nginx.conf").write_text(f"""
        daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
        http {{
            access_log off; gzip on; gzip_types *; {"".join(f"{kind}_temp_path {kind};" for kind in kinds)}
            server {{ listen 127.0.0.1:{port}; {RECIPE.replace("http://127.0.0.1:8000", upstream)} }}
        }}
    """)
    with subprocess.Popen(["nginx", "-p", Path.cwd(), "-c", "nginx.conf", "-e", "stderr"]) as process:

        def listening():
            assert process.poll() is None
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                return True

        try:
            eventually(listening)
            yield
        finally:
            process.terminate()


def test_the_table_the_api_and_both_streams_work_under_a_prefix():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    url = f"http://127.0.0.1:{port}/table"
    with (
        serving(public_url=url, limits=Limits(tokenless_per_second=1)) as server,
        nginx(port, server.url),
        client_for(url, server.token("Gil", "gm")) as gm,
        client_for(url) as nobody,
    ):
        page = nobody.get(url, follow_redirects=True)
        for link in re.findall(r'(?:src|href)="([^"]+)"', page.text):
            asset = nobody.get(page.url.join(link))
            assert asset.status_code == 200 and asset.headers["etag"].startswith("W/")  # for being compressed
            assert nobody.get(asset.url, headers={"If-None-Match": asset.headers["etag"]}).status_code == 304
        assert gm.get("/openapi.json").json()["servers"] == [{"url": url}]
        assert gm.post("/v1/seats", json={"name": "A/B"}).json()["link"].startswith(f"{url}/#token=")
        assert gm.delete("/v1/seats/A%2FB").status_code == 200
        fight = gm.post("/v1/fights", content=bundled("nemisis").read_bytes().ljust(1_000_000)).json()[
            "fight"
        ]
        with following(gm, None, last=0) as past:
            since = next(iter(past)).id
        with following(gm, fight, last=1) as one, following(gm, None, last=since) as every:
            for entry in (2, 3):  # each arrives at once, and not when a buffer is full
                gm.post(f"/v1/fights/{fight}/commands", json={"line": "gm: note hello"})
                assert [event.data["seq"] for each in (one, every) for event in islice(each, 1)] == [
                    entry
                ] * 2

        eventually(lambda: nobody.get("/v1/me").status_code == 429)
        with httpx.Client(transport=httpx.HTTPTransport(local_address="127.0.0.2")) as neighbour:
            problem(neighbour.get(f"{url}/v1/me"), 401, "bad_token")
