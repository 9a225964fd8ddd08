"""Starts the harness in Pyodide, first making that behave like an ordinary Python."""

from __future__ import annotations

import asyncio
import random
import signal
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .crashes import FOLDER
from .harness import serve


class Loop(asyncio.BaseEventLoop):
    """The standard event loop, less the sockets. It is its own selector, which only sleeps."""

    def __init__(self) -> None:
        super().__init__()
        self._selector = self

    def select(self, timeout: float | None) -> list[object]:
        time.sleep(0.01 if timeout is None else min(timeout, 0.01))
        return []

    def _process_events(self, events: object) -> None:
        pass

    def _write_to_self(self) -> None:
        pass


def main(alarm: Callable[[float], object]) -> None:
    # Pyodide's own loop never stops running, so it would neither finish nor cancel tasks.
    patched: Any = asyncio
    patched.run = patched.run.__wrapped__
    time.sleep = time.sleep.__wrapped__  # type: ignore[attr-defined]
    patched._set_running_loop(None)
    policy = type("Policy", (patched.events._BaseDefaultEventLoopPolicy,), {"_loop_factory": Loop})
    patched.events._set_event_loop_policy(policy())
    # Before 3.14, `get_event_loop` made a loop unasked, and much code relies on that.
    asyncio.set_event_loop(Loop())
    random.seed()
    Path(FOLDER).mkdir()
    serve(signal.SIGINT, alarm)
