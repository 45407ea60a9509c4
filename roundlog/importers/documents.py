"""Our own sheets in TOML or JSON: a list of them, alone or under `fighters`."""

from typing import Any

from roundlog.core.language.names import find_keyword, keyword
from roundlog.events.refusal import Refusal, quoted
from roundlog.importers.uploads import Imported, Upload


def read(upload: Upload) -> list[Imported]:
    return sheets_in(upload.document, upload.name, upload.rules.name)


def sheets_in(document: dict[str, Any] | list[Any], name: str, rules: str) -> list[Imported]:
    written = document if isinstance(document, dict) else {"fighters": document}
    sheets = written.get(find_keyword("fighters", written) or "fighters")
    if not (isinstance(sheets, list) and sheets and all(isinstance(sheet, dict) for sheet in sheets)):
        raise Refusal("bad_fight_file", f"{name} has no fighters.", "Put each under its own [[fighters]].")
    for key, value in written.items():
        if find_keyword(key, ("fighters", "rules", "title")) is None:
            hint = "A party or bestiary file holds `fighters`, and may have `rules` and a `title`."
            raise Refusal("bad_fight_file", f"{name}: {quoted(key)} is not a field.", hint)
        if rules and keyword(key) == "rules" and keyword(str(value)) != keyword(rules):
            hint = f"Use sheets written for {rules}."
            raise Refusal("bad_fight_file", f"{name} is for the rule system {quoted(value)}.", hint)
    return [Imported(sheet, f"fighter {number}") for number, sheet in enumerate(sheets, 1)]
