"""What a player's page needs to check the dice for itself."""

from msgspec import Struct

from roundlog import audit
from roundlog.server.calls import Call
from roundlog.server.operations import Operations

routes = Operations()


class Closed(Struct, frozen=True):
    """The fights that had a secret to reveal."""

    fights: tuple[str, ...]
    """Their ids."""


class Draws(Struct, frozen=True):
    """Where rolls lie among the engine's dice."""

    draws: dict[int, int]
    """The dice counter at each roll's first die, by the roll's number."""


@routes.add("POST", "/v1/campaign/close", who="gm", work="write")
def close_campaign(call: Call) -> Closed:
    """Reveal the secrets behind the campaign's open dice. Hidden rolls stay hidden."""
    return Closed(audit.close(call.log, call.campaign, seat=call.seat, id=call.idempotency_key))


@routes.add("POST", "/v1/campaign/unveil", who="gm", work="write")
def unveil_campaign(call: Call) -> Closed:
    """Reveal the secrets behind the hidden dice as well, so that anyone can work out every secret roll."""
    return Closed(audit.unveil(call.log, call.campaign, seat=call.seat, id=call.idempotency_key))


@routes.add("GET", "/v1/fights/{id}/draws", work="report")
def list_draws(call: Call) -> Draws:
    """Where this seat's visible rolls lie among the dice, for those whose secret is revealed."""
    return Draws(audit.draws(call.fight, call.seat))
