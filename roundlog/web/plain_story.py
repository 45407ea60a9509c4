"""A story as plain HTML, for readers that run no scripts, such as a phone's preview of a file."""

from html import escape
from itertools import groupby

from roundlog import Blow, Story


def plain_story(title: str, story: Story) -> str:
    parts = [f"<h1>{escape(title)}</h1>"]
    for is_heading, blows in groupby(story.blows, lambda blow: blow.kind == "round"):
        if is_heading:
            parts += [
                f"<h2>{escape(blow.deed)}</h2><p>{escape(blow.detail)}</p>{_remarks(blow)}" for blow in blows
            ]
        else:
            parts += ["<ol>", *(f"<li>{escape(blow.text)}{_remarks(blow)}</li>" for blow in blows), "</ol>"]
    return "\n".join(parts)


def _remarks(blow: Blow) -> str:
    return "".join(f'<p class="remark">{escape(text)}</p>' for text in blow.remarks.values())
