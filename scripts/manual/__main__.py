"""Rewrites each generated page and table that is out of date. With --check, only names them."""

import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from . import commands, library, log, routes, srd5

DOCS = Path(__file__).parents[2] / "docs"
PAGES = {
    "library-reference.md": library.page,
    "log-reference.md": log.page,
    "rules/srd5-reference.md": srd5.page,
}
# Each of these goes between `<!-- make docs: NAME -->` and `<!-- end -->`, in a page that is otherwise prose.
TABLES: dict[str, dict[str, Callable[[], str]]] = {
    "commands.md": {"words": commands.words, "verbs": commands.verbs},
    "http.md": {"routes": routes.routes},
}


def made() -> Iterator[tuple[Path, str]]:
    for name, page in PAGES.items():
        yield DOCS / name, page()
    for name, tables in TABLES.items():
        text = (DOCS / name).read_text("utf-8")
        for mark, table in tables.items():
            found = re.search(rf"<!-- make docs: {mark} -->(.*?)<!-- end -->", text, re.DOTALL)
            if not found:
                sys.exit(f"docs/{name} has lost the marks around its table of {mark}.")
            text = f"{text[: found.start(1)]}\n\n{table()}\n\n{text[found.end(1) :]}"
        yield DOCS / name, text


def main(*, check: bool) -> None:
    stale = {path: text for path, text in made() if not path.exists() or path.read_text("utf-8") != text}
    if check and stale:
        sys.exit(f"Run `make docs`. These are out of date: {', '.join(path.name for path in stale)}.")
    for path, text in stale.items():
        path.write_text(text, "utf-8", newline="\n")
        print(f"Rewrote {path.name}.")


if __name__ == "__main__":
    main(check="--check" in sys.argv)
