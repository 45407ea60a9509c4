"""The replay viewer and one fight, in a single file that needs no server."""

from base64 import b64encode
from hashlib import sha256
from html import escape
from string import Template
from urllib.parse import quote

import msgspec

from roundlog import Fight, Seat
from roundlog.odds import TurningPoints
from roundlog.reviews import review
from roundlog.web.assets import import_map, policy, text_of
from roundlog.web.plain_story import plain_story

_MAIN = "viewer/alone.js"
_STYLES = ("base", "fight", "stat-block", "viewer")
_PAGE = Template("""\
<!doctype html>
<html lang="en-GB">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="$policy">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>$title · roundlog</title>
<link rel="icon" href="data:image/svg+xml,$icon">
<style>$style</style>
</head>
<body>
<main id="plain" class="plain">
$story
<noscript><p>A browser that runs scripts also shows the board, the charts and every die.</p></noscript>
</main>
<script type="application/json" id="review" data-entry="$entry">$review</script>
<script type="importmap">$modules</script>
<script type="module">$script</script>
</body>
</html>
""")


def page(
    fight: Fight, viewer: Seat | str | None = None, *, odds: bool | TurningPoints = True, entry: int = 1
) -> str:
    """The replay viewer as HTML, to be written as UTF-8. It holds only what `viewer` may see.

    It opens at `entry`, unless its address names another moment.
    """
    fight.at(entry)  # refuses one that is not there
    reviewed = review(fight, viewer, odds=odds)
    modules, script = msgspec.json.encode({"imports": import_map(_MAIN)}).decode(), f'import "{_MAIN}";'
    style = "".join(text_of(f"styles/{name}.css") for name in _STYLES)
    return _PAGE.substitute(
        policy=policy(
            script=f"{_hashed(modules)} {_hashed(script)} data:", style=_hashed(style), img="data:"
        ),
        title=escape(reviewed.title),
        icon=quote(text_of("icon.svg")),
        style=style,
        # With no "<" in it, nothing that anyone typed can end the element.
        review=msgspec.json.encode(reviewed).decode().replace("<", "\\u003c"),
        story=plain_story(reviewed.title, reviewed.story),
        entry=entry,
        modules=modules,
        script=script,
    )


def _hashed(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
