"""Kills the workers if Granule dies without doing so itself.

It runs as a small process of its own, because a worker in an endless loop notices nothing.
Each line of its input is a process id to watch, or its negative to forget it.
"""

import contextlib
import os
import signal
import sys


def kill_group(pid: int) -> None:
    """The whole group, since bubblewrap's second process would wait for ever for the first."""
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            os.kill(pid, signal.SIGTERM)
        else:
            os.killpg(pid, signal.SIGKILL)


def main() -> None:
    watched: set[int] = set()
    for pid in map(int, sys.stdin):
        if pid > 0:
            watched.add(pid)
        else:
            watched.discard(-pid)
    for pid in watched:
        kill_group(pid)


if __name__ == "__main__":
    main()
