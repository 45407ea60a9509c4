"""The static files, and handing them to a page that may load nothing."""

import posixpath
import re
from base64 import b64encode
from pathlib import Path

STATIC = Path(__file__).parent.resolve() / "static"

_RELATIVE = re.compile(r'(?<=from ")\.[\w./-]+(?=";)')


def policy(**sources: str) -> str:
    """A Content-Security-Policy that allows these sources alone, and never lets text be parsed as HTML."""
    allowed = [f"{kind}-src {source}" for kind, source in sources.items()]
    never = ["base-uri 'none'", "form-action 'none'", "require-trusted-types-for 'script'"]
    return "; ".join(["default-src 'none'", *allowed, *never])


def text_of(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def import_map(main: str) -> dict[str, str]:
    """A module and all that it imports as `data:` addresses, by name, for the browser to link."""
    modules: dict[str, str] = {}

    def add(name: str) -> str:
        if name not in modules:
            modules[name], folder = "", posixpath.dirname(name)
            # Nothing can be relative to a `data:` address.
            source = _RELATIVE.sub(lambda path: add(posixpath.normpath(f"{folder}/{path[0]}")), text_of(name))
            modules[name] = f"data:text/javascript;base64,{b64encode(source.encode()).decode()}"
        return name

    add(main)
    return modules
