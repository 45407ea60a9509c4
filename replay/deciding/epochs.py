"""The secret behind a fight's engine dice, for the length of one command."""

import secrets
from collections.abc import Sequence

from roundlog.core.dice.drawing import ALGORITHM, SecretDice, commitment_to, seeded_secret
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import impossible
from roundlog.events.stores.contract import Store
from roundlog.projections.record import Record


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
        self._secret: bytes | None = None
        self._opened: tuple[ev.EpochOpened, ...] = ()
        self.dice = SecretDice(self._current_secret, record.mix, record.draws)

    def around(self, command: cmd.Command, events: Sequence[ev.AnyEvent]) -> tuple[ev.AnyEvent, ...]:
        """A command's events, after any epoch that it opened and before any secret that it revealed."""
        if isinstance(command, cmd.Start | cmd.Cut):
            self._current_secret()  # a cut means something only once the secret is committed to
        return (*self._opened, *events, *(self._reveal() if isinstance(command, cmd.Close) else ()))

    def _current_secret(self) -> bytes:
        epoch = self._record.epoch
        if self._secret is None and epoch is not None and epoch.algorithm == ALGORITHM:
            self._secret = self._read.get(epoch.commitment) or self._store.secret(
                self._fight, epoch.commitment
            )
            if self._secret:
                self._read[epoch.commitment] = self._secret
        if self._secret is None:  # at the start, after a close, or after an import
            self._secret = secrets.token_bytes(32) if self._seed is None else seeded_secret(self._seed)
            commitment = commitment_to(self._secret)
            self._store.keep_secret(self._fight, commitment, self._secret)
            self._opened = (ev.EpochOpened(commitment, ALGORITHM, seeded=self._seed is not None),)
        return self._secret

    def _reveal(self) -> list[ev.SecretRevealed]:
        held = {each: self._store.secret(self._fight, each) for each in self._record.unrevealed}
        revealed = [ev.SecretRevealed(each, secret.hex()) for each, secret in held.items() if secret]
        if not revealed:
            raise impossible(
                "This log holds no secret of this fight that is still to be revealed.",
                "It is closed already. An imported fight is closed where it was played.",
            )
        return revealed
