"""Child processes that cannot outlive this one, and ports for them."""

import random
import socket
import subprocess
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

_reservations: list[socket.socket] = []


@cache
def _guard() -> subprocess.Popen[bytes]:
    """The leader of the children's process group. It kills the group when our end of its pipe closes.

    The kernel closes that pipe however this process ends, SIGKILL included.
    """
    return subprocess.Popen(
        ["/bin/sh", "-c", "read -r _; kill -s KILL 0"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        process_group=0,
    )


def spawn(command: Sequence[str | Path], log: Path, env: Mapping[str, str] | None = None) -> subprocess.Popen[bytes]:
    """Start `command` in the folder of `log`, appending its output there."""
    with log.open("ab") as output:
        return subprocess.Popen(
            command,
            cwd=log.parent,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            process_group=_guard().pid,
        )


def kill(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()


def tail(log: Path, lines: int = 30) -> str:
    return "\n".join(log.read_text(errors="replace").splitlines()[-lines:])


def reserve_port() -> int:
    """A free loopback port that stays ours while its server is starting or restarting.

    It lies below the range that the kernel gives to outgoing connections, and holding the UDP port of the same number
    keeps other test workers off it.
    """
    for port in random.SystemRandom().sample(range(15000, 32000), 500):
        claim = socket.socket(type=socket.SOCK_DGRAM)
        try:
            claim.bind(("127.0.0.1", port))
            with socket.socket() as probe:
                probe.bind(("127.0.0.1", port))
        except OSError:
            claim.close()
        else:
            _reservations.append(claim)
            return port
    raise OSError("no free loopback port between 15000 and 32000")
