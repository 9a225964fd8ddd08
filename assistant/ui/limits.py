"""How much the owner, and each visitor of a shared page, may ask for."""

import math
import threading
import time
from collections import deque
from dataclasses import dataclass

from tools.runtime.files import MAX_BYTES
from tools.runtime.translations import Problem


class Refused(Problem):
    """A `Problem` with an HTTP status of its own."""

    def __init__(self, status: int, key: str, /, **values: object) -> None:
        super().__init__(key, **values)
        self.status = status


class Rate:
    """At most `limit` in any minute. `key` is the phrase that refuses one more."""

    def __init__(self, limit: float, key: str = "sharing.too_fast") -> None:
        self._limit = limit
        self._key = key
        self._times: deque[float] = deque()
        self._lock = threading.Lock()

    def spend(self) -> None:
        with self._lock:
            now = time.monotonic()
            while self._times and self._times[0] <= now - 60:
                self._times.popleft()
            if len(self._times) >= self._limit:
                raise Refused(429, self._key, seconds=math.ceil(self._times[0] + 60 - now))
            self._times.append(now)

    def refund(self) -> None:
        with self._lock:
            self._times.pop()


@dataclass(frozen=True)
class Limits:
    requests: Rate
    messages: Rate
    request_bytes: int
    stored_bytes: float = math.inf
    open_answers: float = math.inf

    @classmethod
    def of_owner(cls) -> "Limits":
        # Room for the largest file, which grows by a third as Base64.
        return cls(Rate(math.inf), Rate(math.inf), 2 * MAX_BYTES)

    @classmethod
    def of_visitor(cls) -> "Limits":
        return cls(Rate(600), Rate(20), 2 * 10**6, stored_bytes=50 * 10**6, open_answers=3)
