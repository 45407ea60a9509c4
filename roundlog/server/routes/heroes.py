"""What a form for a fifth-edition hero needs."""

from typing import Literal

from roundlog import heroes
from roundlog.server.calls import Call
from roundlog.server.operations import JSON, Operations, decoded
from roundlog.server.routes.describing import LoneSheet

routes = Operations()


@routes.add("GET", "/v1/heroes/options")
def list_hero_options(call: Call, edition: Literal[2014, 2024] = 2014) -> heroes.Options:
    """The classes, species, weapons, armour, features and spells that are built into `srd5`."""
    return heroes.options(edition)


@routes.add("POST", "/v1/heroes/draft", takes={JSON: (LoneSheet,)})
def draft_hero(call: Call) -> heroes.Draft:
    """Work out an `srd5` hero, and suggest their HP and AC. Nothing is kept."""
    return heroes.draft(decoded(call.body, LoneSheet).sheet)
