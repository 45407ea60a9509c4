"""Dice between fights.

The chain always holds a commitment to the secret of its next roll. The entry that rolls reveals that
secret and commits to another, so its faces can be checked at once, and foretell nothing.
"""

import secrets
from collections.abc import Sequence

from roundlog.core.dice.drawing import ALGORITHM, SecretDice, commitment_to
from roundlog.events import campaign as ev
from roundlog.events.stores import campaigns
from roundlog.events.stores.contract import Store


class CampaignDice:
    """For one entry, inside its transaction, so that a new secret is kept only if the entry is."""

    def __init__(self, store: Store, campaign: str, epoch: ev.EpochOpened | None) -> None:
        self._store, self._key = store, campaigns.key_of(campaign)
        self._secret = store.secret(self._key, epoch.commitment, live=True) if epoch else None
        self._opened: list[ev.EpochOpened] = []
        if self._secret is None:  # the chain is new, or has been imported, restored or upgraded
            self._secret, opened = self._commit()
            self._opened.append(opened)
        self._dice, self._rolled = dice_of(self._secret), False

    def draw(self, dice: Sequence[int]) -> tuple[tuple[int, ...], int]:
        self._rolled = True
        return self._dice.draw(dice)

    def around(self, events: Sequence[ev.CampaignEvent]) -> tuple[ev.CampaignEvent, ...]:
        if not (self._rolled and self._secret):
            return (*self._opened, *events)
        revealed = ev.SecretRevealed(commitment_to(self._secret), self._secret.hex())
        return (*self._opened, *events, revealed, self._commit()[1])

    def _commit(self) -> tuple[bytes, ev.EpochOpened]:
        secret = secrets.token_bytes(32)
        self._store.keep_secret(self._key, commitment_to(secret), secret)
        return secret, ev.EpochOpened(commitment_to(secret), ALGORITHM)


def dice_of(secret: bytes) -> SecretDice:
    return SecretDice(lambda: secret, "", 0)
