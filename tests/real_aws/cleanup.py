"""Deleting whatever a run made. It needs only the run's ID, so it also works after a run that was killed."""

from collections.abc import Collection
from contextlib import suppress

from botocore.exceptions import BotoCoreError, ClientError

from harness import eventually
from harness.waiting import PATIENCE
from real_aws.account import Account
from real_aws.kinds import KINDS


def clean_up(account: Account, mark: str, kinds: Collection[tuple[str, str]]) -> list[str]:
    """Returns what is left, with the reason."""
    left: list[str] = []
    # The second round is for a resource that was too new to be listed.
    for _ in range(2):
        for key in (key for key in KINDS if key in kinds):
            # What is stuck may hold back later kinds, so those get less time.
            left += _empty(account, mark, key, PATIENCE / 10 if left else PATIENCE)
        if left:
            break
        account.pause(10)
    return left


def _empty(account: Account, mark: str, key: tuple[str, str], seconds: float) -> list[str]:
    left: list[str] = []

    def attempt() -> bool:
        left.clear()
        try:
            found = account.made_by(mark, key)
        except (BotoCoreError, ClientError) as error:
            left.append(f"{' '.join(key)}: unknown, since the kind cannot be listed: {error}")
            return isinstance(error, ClientError)  # Waiting may mend the network, but not a denial.
        for id_ in found:
            reason = "it is still being deleted"
            try:
                KINDS[key].remove(account.client(key[0]), id_)
            except (BotoCoreError, ClientError) as error:
                reason = str(error)
            left.append(f"{' '.join(key)} {id_}: {reason}")
        return not left

    with suppress(AssertionError):
        eventually(attempt, "the resources to go", seconds)
    return left
