"""The static files, and joining them up for a page that may load nothing."""

import re
from pathlib import Path

STATIC = Path(__file__).parent.resolve() / "static"

_IMPORT = re.compile(r'^import (\{[\w\s,]*\}) from "([\w./-]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function|class|const) (\w+))", re.MULTILINE)
_UNLINKED = re.compile(r"^(?:import|export)\b.*|</script|<!--", re.MULTILINE | re.IGNORECASE)


def policy(**sources: str) -> str:
    """A Content-Security-Policy that allows these sources alone, and never lets text be parsed as HTML."""
    allowed = [f"{kind}-src {source}" for kind, source in sources.items()]
    never = ["base-uri 'none'", "form-action 'none'", "require-trusted-types-for 'script'"]
    return "; ".join(["default-src 'none'", *allowed, *never])


def text_of(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def linked(main: Path) -> str:
    """A module and all that it imports as one script, each in a scope of its own.

    Our modules keep to `import { a, b } from "…";` and `export function|class|const`, with no cycles.
    """
    scopes: list[str] = []
    names: dict[Path, str] = {}

    def link(path: Path) -> str:
        if path not in names:
            source = path.read_text(encoding="utf-8")
            source = _IMPORT.sub(lambda m: f"const {m[1]} = {link((path.parent / m[2]).resolve())};", source)
            exports = ", ".join(name for _, name in _EXPORT.findall(source))
            source = _EXPORT.sub(r"\1", source)
            if left := _UNLINKED.search(source):
                raise ValueError(f"{path.name} cannot be put inside a page, because of: {left[0]}")
            names[path] = f"module{len(names)}"
            scopes.append(f"const {names[path]} = (() => {{\n{source}\nreturn {{ {exports} }};\n}})();\n")
        return names[path]

    link(main)
    return "".join(scopes)
