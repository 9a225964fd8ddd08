"""Reading a server's stream from ordinary threads, so that it can be dropped at any moment.

A blocking socket cannot be interrupted portably. A task can, so requests run on one event loop.
"""

import asyncio
import queue
import threading
from collections.abc import AsyncGenerator, Callable, Generator
from contextlib import aclosing
from functools import cache
from typing import TypeVar

from tools.runtime.cancel import Cancel, Stopped

T = TypeVar("T")
_STARTING = threading.Lock()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="model-streams", daemon=True).start()
    return loop


def relay(
    stream: AsyncGenerator[T, None], cancel: Cancel, is_overdue: Callable[[], bool]
) -> Generator[T, None, None]:
    """Yield what `stream` does. Raises `TimeoutError` if it is silent and `is_overdue()`."""
    items: queue.SimpleQueue[T | Exception] = queue.SimpleQueue()

    async def pump() -> None:
        try:
            async with aclosing(stream):
                async for item in stream:
                    items.put(item)
        except Exception as error:
            items.put(error)
        else:
            items.put(StopIteration())

    with cancel.interrupting(lambda: items.put(Stopped())):
        with _STARTING:
            task = asyncio.run_coroutine_threadsafe(pump(), _loop())
        try:
            while True:
                try:
                    item = items.get(timeout=0.25)
                except queue.Empty:
                    if is_overdue():
                        raise TimeoutError from None
                    continue
                cancel.check()
                if isinstance(item, StopIteration):
                    return
                if isinstance(item, Exception):
                    raise item
                yield item
        finally:
            task.cancel()
