"""A server on loopback that stands in for the home of the SRD's monsters."""

import hashlib
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from roundlog.importers import srd

FILE = (Path(__file__).parent / "importers" / "stat_blocks" / "database.json").read_bytes()


@contextmanager
def mirroring(monkeypatch):
    class Answer(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked += 1
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write(server.body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Answer) as server:
        server.asked, server.status, server.body = 0, 200, FILE
        monkeypatch.setenv("ROUNDLOG_SRD_URL", f"http://127.0.0.1:{server.server_port}/monsters.json")
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setattr(srd, "SHA256", hashlib.sha256(FILE).hexdigest())
        srd._download.cache_clear()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
