"""A story as plain HTML, for readers that run no scripts, such as a phone's preview of a file."""

from html import escape

from roundlog import Blow, Story


def plain_story(title: str, story: Story) -> str:
    return "\n".join([f"<h1>{escape(title)}</h1>", *map(_told, story.blows)])


def _told(blow: Blow) -> str:
    heading = f"<h2>{escape(blow.deed)}</h2>" if blow.kind == "round" and blow.id != "start" else ""
    text = blow.detail if blow.kind == "round" else blow.text
    remarks = [f'<p class="remark">{escape(remark)}</p>' for remark in blow.remarks.values()]
    return "".join([heading, text and f"<p>{escape(text)}</p>", *remarks])
