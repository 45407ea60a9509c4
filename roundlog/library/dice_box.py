"""The secrets behind a fight's engine dice, for the length of one command.

There are two. Open dice come from one, which `gm: close` reveals. Dice that players cannot see come from the
other, which only `gm: unveil` reveals.
"""

import secrets
from collections.abc import Sequence
from functools import partial

from roundlog.core.dice.drawing import (
    ALGORITHM,
    SecretDice,
    SplitDice,
    commitment_to,
    seeded_secret,
)
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import impossible
from roundlog.events.stores.contract import Store
from roundlog.projections.record import Record
from roundlog.replay.mixed_secrets import mixed_secrets
from roundlog.replay.timeline import Timeline


class DiceBox:
    """Use it inside the command's transaction, so that a new secret is kept only if the entry is."""

    def __init__(
        self, store: Store, fight: str, record: Record, read: dict[str, bytes], seed: int | None = None
    ) -> None:
        """`read` has the secrets that earlier commands found in the store, by commitment."""
        self._read = read
        self._store = store
        self._fight = fight
        self._record = record
        self._seed = seed
        self._opened: dict[bool, ev.EpochOpened] = {}  # by whether it is the hidden one
        self.dice = SplitDice(
            SecretDice(partial(self._secret, False), record.mix, record.draws),
            SecretDice(partial(self._secret, True), record.mix, record.hidden_draws),
        )

    def around(self, command: cmd.Command, events: Sequence[ev.AnyEvent]) -> tuple[ev.AnyEvent, ...]:
        """A command's events, after any epoch that it opened and before any secret that it revealed."""
        # A cut means something only once a secret is committed to. The hidden one is committed to whenever
        # the open one is, since a commitment made only when needed would tell that something is hidden.
        if self._opened or isinstance(command, cmd.Start | cmd.Cut):
            self._secret(False)
            self._secret(True)
        opened = [epoch for _, epoch in sorted(self._opened.items())]
        return (*opened, *events, *(self._reveal(command) if isinstance(command, cmd.Close) else ()))

    def _secret(self, hidden: bool) -> bytes:
        epoch = self._opened.get(hidden) or self._record.epoch_of(hidden)
        if epoch is not None and epoch.algorithm == ALGORITHM:
            known = self._read.get(epoch.commitment) or self._store.secret(
                self._fight, epoch.commitment, live=True
            )
            if known:
                self._read[epoch.commitment] = known
                return known
        # The fight has just started, or has been closed, imported or restored.
        secret = secrets.token_bytes(32) if self._seed is None else seeded_secret(self._seed, hidden=hidden)
        commitment = commitment_to(secret)
        self._store.keep_secret(self._fight, commitment, secret)
        self._opened[hidden] = ev.EpochOpened(commitment, ALGORITHM, self._seed is not None, hidden)
        return secret

    def _reveal(self, command: cmd.Close) -> list[ev.SecretRevealed]:
        record = self._record
        held = {each: self._store.secret(self._fight, each) for each in record.unrevealed}
        kept = set[str]()
        if not isinstance(command, cmd.Unveil):
            kept = {*record.hidden_secrets, *mixed_secrets(Timeline(self._store, self._fight).frames())}
        revealed = [
            ev.SecretRevealed(each, secret.hex(), hidden=each in record.hidden_secrets)
            for each, secret in held.items()
            if secret and each not in kept
        ]
        if revealed:
            return revealed
        if any(held.values()):
            hint = "`gm: unveil` reveals that too, and with it every secret roll."
            raise impossible("Only a secret behind hidden rolls is still to be revealed.", hint)
        raise impossible(
            "This log holds no secret of this fight that is still to be revealed.",
            "It is closed already. An imported fight is closed where it was played.",
        )
