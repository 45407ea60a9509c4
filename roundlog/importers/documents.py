"""Our own sheets in TOML or JSON: a list of them, alone or under `fighters`."""

from roundlog.core.language.names import find_keyword, key_in, keyword
from roundlog.events.refusal import Refusal, quoted
from roundlog.importers.uploads import Imported, Upload


def read(upload: Upload) -> list[Imported]:
    written = upload.document if isinstance(upload.document, dict) else {"fighters": upload.document}
    sheets = written.get(key_in(written, "fighters"))
    if not (isinstance(sheets, list) and sheets and all(isinstance(sheet, dict) for sheet in sheets)):
        raise Refusal(
            "bad_fight_file", f"{upload.name} has no fighters.", "Put each under its own [[fighters]]."
        )
    for key, value in written.items():
        if find_keyword(key, ("fighters", "rules", "title")) is None:
            hint = "A party or bestiary file holds `fighters`, and may have `rules` and a `title`."
            raise Refusal("bad_fight_file", f"{upload.name}: {quoted(key)} is not a field.", hint)
        if keyword(key) == "rules" and keyword(str(value)) != keyword(upload.rules.name):
            hint = f"Use sheets written for {upload.rules.name}."
            raise Refusal("bad_fight_file", f"{upload.name} is for the rule system {quoted(value)}.", hint)
    return [Imported(sheet, f"fighter {number}") for number, sheet in enumerate(sheets, 1)]
