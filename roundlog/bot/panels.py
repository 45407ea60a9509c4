"""A prompt as buttons, menus and a form, and what is filled in as a command. It knows no rule system.

A control's id says all that is needed to act on it, so it still works after a restart.
"""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from discord import ButtonStyle, SelectOption, ui
from msgspec.structs import replace

from roundlog import Offer, Parameter, Prompt, Refusal, Status, aio, chat, commands, language

# Discord's limits.
CHOICES = 25
_BUTTONS = 15  # three rows of its five, which leaves two for menus
_FIELDS = 5

_ENGINE = "engine"
_MORE = "more"


class Control(NamedTuple):
    """`does` is `show` (a prompt), `choose` (one of its options) or `send` (that option's form)."""

    does: str
    fight: str = ""
    prompt: str = ""
    option: str = ""

    @property
    def id(self) -> str:
        return "|".join(self)

    def find(self, fight: aio.Fight, status: Status) -> Prompt:
        """A second click finds the prompt closed, and so does nothing."""
        for prompt in (*status.prompts, *status.out_of_turn):
            if (self.fight, self.prompt) == (fight.uid, _key(prompt, status)):
                return prompt
        raise Refusal(
            "stale_prompt",
            "That has been answered, or the fight has moved on.",
            "/turn shows what you are asked now.",
        )


def answer_button() -> ui.View:
    return _view([ui.Button(label="Answer", style=ButtonStyle.primary, custom_id=Control("show").id)])


def panel(fight: aio.Fight, status: Status, prompt: Prompt | None = None) -> tuple[str, ui.View]:
    """The question and its controls, for the one person whose status this is."""
    prompt, names = prompt or next(iter(status.prompts), None), _names(status)
    items = list(_options(Control("choose", fight.uid, _key(prompt, status)), prompt)) if prompt else []
    others = [
        SelectOption(label=f"{names[each.fighter][:50]}: {each.purpose}"[:100], value=shown.id)
        for each in (*status.prompts, *status.out_of_turn)
        if each != prompt and (shown := Control("show", fight.uid, _key(each, status)))
    ]
    if others:
        items.append(ui.Select(custom_id="prompts", placeholder="Something else…", options=others[:CHOICES]))
    if prompt is None:
        return "You may act out of turn." if others else "", _view(items)
    question = f"{names[prompt.fighter]}: {prompt.question or prompt.purpose}"
    return chat.pieces([question], limit=900)[0], _view(items)


def _options(control: Control, prompt: Prompt) -> Iterable[ui.Item[ui.View]]:
    labels = {str(n): offer.name[:80] for n, offer in enumerate(prompt.options)}
    labels = labels or {"dice": "Enter my dice", _ENGINE: "Roll for me"}
    ids = [(label, control._replace(option=option).id) for option, label in labels.items()]
    for label, id in ids[:_BUTTONS]:
        yield ui.Button(label=label, custom_id=id)
    if rest := [SelectOption(label=label, value=id) for label, id in ids[_BUTTONS:]]:
        yield ui.Select(custom_id="options", placeholder="More…", options=rest[:CHOICES])


def form(control: Control, prompt: Prompt, status: Status) -> ui.Modal | None:
    """What is still to be asked once an option is chosen, if anything."""
    if prompt.kind == "roll":
        title, dice = prompt.purpose, " ".join(f"d{sides}" for sides in prompt.dice)
        faces = ui.TextInput[ui.Modal](custom_id="dice", placeholder="Each face, or total=28")
        fields = [] if control.option == _ENGINE else [ui.Label[ui.Modal](text=dice[:45], component=faces)]
    else:
        offer = prompt.options[int(control.option)]
        asked = sorted(_open(offer, status), key=lambda each: not each.required)
        if rest := asked[_FIELDS:] and asked[_FIELDS - 1 :]:
            hint = " ".join(f"{each.name}=" for each in rest)
            asked[_FIELDS - 1 :] = [Parameter(_MORE, "text", rest[0].required, default=hint)]
        title, fields = offer.name, [_field(each, status) for each in asked]
    modal = ui.Modal(title=f"{_names(status)[prompt.fighter][:24]}: {title}"[:45])
    modal.custom_id = control._replace(does="send").id
    for field in fields:
        modal.add_item(field)
    modal.stop()
    return modal if fields else None


def _field(parameter: Parameter, status: Status) -> ui.Label[ui.Modal]:
    """A menu, or else a box: for a number, for text, or for a name among more than a menu holds."""
    legal, hint = _legal(parameter, status), parameter.default
    given: dict[str, Any] = {"custom_id": parameter.name[:100], "required": parameter.required}
    if 0 < len(legal) <= CHOICES and all(len(value) <= 100 for value in legal):
        most = min(parameter.max or CHOICES, len(legal)) if parameter.kind == "fighters" else 1
        options = [SelectOption(label=label[:100], value=value) for value, label in legal.items()]
        menu = ui.Select[ui.Modal](options=options, max_values=most, placeholder=hint, **given)
        return ui.Label(text=parameter.name[:45], component=menu)
    if parameter.kind == "number":
        hint = f"{parameter.min} to {parameter.max}"
    box = ui.TextInput[ui.Modal](placeholder=(hint or ", ".join(legal.values()))[:100] or None, **given)
    return ui.Label(text=parameter.name[:45], component=box)


def command(
    control: Control, prompt: Prompt, status: Status, filled: Mapping[str, str]
) -> str | commands.Answer | commands.Roll:
    """The library checks every value, so nothing here needs to."""
    if control.option == _ENGINE:
        return commands.Roll(prompt.fighter, engine=True)
    if prompt.kind == "roll":
        return f"{prompt.fighter}: roll {filled['dice']}"
    offer = prompt.options[int(control.option)]
    only = {each.name: min(_legal(each, status)) for each in offer.params if each not in _open(offer, status)}
    values: dict[str, Any] = only | {name: value for name, value in filled.items() if value}
    more = values.pop(_MORE, "") if len(_open(offer, status)) > _FIELDS else ""
    typed = language.parse(f"{prompt.fighter}: option {more}")
    assert isinstance(typed, commands.Answer)
    return replace(typed, option=offer.name, values=values | typed.values)


def filled_in(data: Mapping[str, Any]) -> dict[str, str]:
    fields = [label["component"] for label in data.get("components", ())]
    return {each["custom_id"]: each.get("value") or ", ".join(each.get("values", ())) for each in fields}


def _open(offer: Offer, status: Status) -> list[Parameter]:
    return [each for each in offer.params if not each.required or len(_legal(each, status)) != 1]


def _legal(parameter: Parameter, status: Status) -> dict[str, str]:
    """Each value, and what to call it."""
    if parameter.among:
        names = _names(status)
        return {id: names[id] for id in status.lists[parameter.among] if id not in parameter.without}
    return {"true": "yes", "false": "no"} if parameter.kind == "flag" else {v: v for v in parameter.values}


def _key(prompt: Prompt, status: Status) -> str:
    """What may be done out of turn has no id of its own, so it is good for one entry."""
    return f"{status.entry}-{status.out_of_turn.index(prompt)}" if prompt in status.out_of_turn else prompt.id


def _names(status: Status) -> dict[str, str]:
    return {fighter.id: fighter.name for fighter in status.fighters}


def _view(items: Iterable[ui.Item[ui.View]]) -> ui.View:
    view = ui.View(timeout=None)
    for item in items:
        view.add_item(item)
    view.stop()  # so that discord.py does not keep it: `Bot.on_interaction` handles every control
    return view
