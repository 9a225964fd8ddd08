"""Parts that take a while to download or start, and load in the background."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from tools.runtime.cancel import Cancel
from tools.runtime.translations import Phrase, Problem

T = TypeVar("T")


@dataclass(frozen=True)
class Status:
    """Where a part stands. `done` and `total` are the bytes of the download named by `subject`."""

    state: Literal["idle", "starting", "downloading", "ready", "failed"]
    subject: str = ""
    done: int = 0
    total: int = 0
    problem: Problem | None = None

    def describe(self) -> Phrase:
        if self.problem:
            return self.problem.phrase
        megabytes = {"done": self.done // 10**6, "total": max(self.total // 10**6, 1)}
        return Phrase(f"loading.{self.state}", subject=self.subject, **megabytes)


Report = Callable[[Status], None]


class Loader(Generic[T]):
    """Loads a part once, on first need. After a failure the next need tries again."""

    def __init__(self, load: Callable[[Report], T], *, wait_for_download: bool = True) -> None:
        self.status = Status("idle")
        self.value: T | None = None
        self._load = load
        self._wait_for_download = wait_for_download
        self._changed = threading.Condition()

    def start(self) -> None:
        with self._changed:
            if self.status.state in ("idle", "failed"):
                self.status = Status("starting")
                threading.Thread(target=self._run, daemon=True).start()

    def get(self, cancel: Cancel, *, patient: bool = False) -> T:
        """Return the part, or raise the `Problem` that stands in its way.

        A `patient` caller always waits for a download.
        """
        waits = patient or self._wait_for_download
        self.start()
        with self._changed:
            while self.value is None:
                cancel.check()
                if self.status.problem:
                    raise self.status.problem
                if self.status.state == "downloading" and not waits:
                    raise Problem("loading.not_yet", progress=self.status.describe())
                self._changed.wait(0.1)
            return self.value

    def _report(self, status: Status) -> None:
        with self._changed:
            self.status = status
            self._changed.notify_all()

    def _run(self) -> None:
        try:
            self.value = self._load(self._report)
        except Problem as problem:
            self._report(Status("failed", problem=problem))
        except Exception as error:
            logging.getLogger(__name__).exception("A part failed to load")
            self._report(Status("failed", problem=Problem("loading.failed", error=error)))
        else:
            self._report(Status("ready"))
