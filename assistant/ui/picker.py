"""Changing the model from the page. The old one goes on answering until the new one is ready."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from assistant.models import available_models, lineup, open_model, picked
from assistant.settings import Settings
from tools.runtime.cancel import Cancel, Stopped
from tools.runtime.context import explain
from tools.runtime.loading import Loader, Status
from tools.runtime.model import Model
from tools.runtime.translations import Problem


@dataclass(frozen=True)
class Offered:
    name: str
    model: lineup.Granite
    is_here: bool


def larger_models(settings: Settings, current: Model | None, here: list[str]) -> list[Offered]:
    """Under the names that the backend in use has for them. `here` need no download."""
    if settings.base_url or settings.backend == "none":
        return []
    backend = current.info.backend if current else settings.backend
    named = {it.name_on(backend): it for it in lineup.LARGER}
    return [Offered(name, it, name in here) for name, it in named.items()]


class Picker:
    """`status` is that of the change under way, or of the last one if it failed."""

    def __init__(self, install: Callable[[str, Loader[Model]], None]) -> None:
        self.status: Status | None = None
        self._install = install
        self._cancel = Cancel()
        self._lock = threading.Lock()

    def pick(self, name: str, settings: Settings, current: Model | None) -> None:
        """Only what the page offers: a request must not make Granule open any file or address."""
        offered = {name for it in lineup.LARGER for name in (it.tag, it.repository)}
        if name and (settings.base_url or name not in offered):
            in_use = (settings.model, current and current.info.name)
            if name not in (*in_use, *available_models(settings)):
                raise Problem("page.unknown_model", model=name)
        with self._lock:
            self._cancel.set()
            self._cancel = cancel = Cancel()
            if current and current.info.name == name:
                self.status = None
                picked.remember(name, settings.data_dir)
                return
            self.status = Status("starting", name)
        wanted = settings.model_copy(update={"model": name})
        threading.Thread(target=self._change, args=[wanted, cancel], daemon=True).start()

    def cancel(self) -> None:
        """Give up the change under way, or forget the one that failed."""
        with self._lock:
            self._cancel.set()
            self.status = None

    def _change(self, settings: Settings, cancel: Cancel) -> None:
        def report(status: Status) -> None:
            with self._lock:
                cancel.check()
                self.status = status

        try:
            model = open_model(settings, report)
        except Exception as error:
            if not isinstance(error, Problem | Stopped):
                logging.getLogger(__name__).exception("A model failed to load")
            with suppress(Stopped):
                report(Status("failed", problem=Problem("page.not_switched", why=explain(error))))
        else:
            self._put_in_use(model, settings, cancel)

    def _put_in_use(self, model: Model, settings: Settings, cancel: Cancel) -> None:
        loader: Loader[Model] = Loader(lambda report: model)
        loader.get(Cancel())
        with self._lock:
            if cancel.is_set:
                model.close()
                return
            self._install(settings.model, loader)
            try:
                picked.remember(settings.model, settings.data_dir)
            except Problem as problem:
                self.status = Status("failed", problem=problem)
            else:
                self.status = None
