"""One answer being written. It outlives the tab that asked, and is stored as it grows."""

import logging
import threading
import time
from collections.abc import Sequence
from dataclasses import replace

from assistant.conversation import Conversation
from assistant.history import History, Turn
from assistant.turn import Assistant
from tools.runtime.cancel import Cancel
from tools.runtime.context import explain
from tools.runtime.events import Done, Event, Shown, ToolCall
from tools.runtime.translations import Locale, Problem
from tools.runtime.views import Text

# Each write waits for the disk, so a stream of words is stored in batches.
STORE_SECONDS = 0.5


class Answer:
    """`stored` turns true once all of it is in the history. `Done` is shown only after that."""

    def __init__(self, turn: Turn, history: History, locale: Locale) -> None:
        self.turn = turn
        self.cancel = Cancel()
        self.finished = threading.Event()
        self.stored = False
        self._history = history
        self._locale = locale

    def write(self, assistant: Assistant, earlier: Sequence["Answer"]) -> None:
        """Answer once the `earlier` answers of the chat have finished."""
        try:
            for answer in earlier:
                answer.finished.wait()
            self._write(assistant)
        except Exception as error:
            if not isinstance(error, Problem):
                logging.getLogger(__name__).exception("An answer failed")
            words = explain(error).render(self._locale)
            self._show(Shown(Text(words, "warning")))
            self._show(Done(words, None, "failed"))
        finally:
            self.finished.set()

    def _write(self, assistant: Assistant) -> None:
        before = self._history.conversation_before(self.turn.id)
        conversation = Conversation.model_validate_json(before) if before else Conversation()
        sent = self.turn.sent
        batch: list[Event] = []
        stored_at = time.monotonic()
        for event in assistant.answer(
            conversation,
            sent.text,
            files=sent.files,
            tool=sent.tool,
            locale=self._locale,
            cancel=self.cancel,
        ):
            batch.append(event)
            if isinstance(event, Done):
                self._history.record(self.turn.id, batch, conversation.model_dump_json())
                self.stored = True
            self._show(event)
            due = isinstance(event, ToolCall) or time.monotonic() - stored_at > STORE_SECONDS
            if due and not self.stored:
                self._history.record(self.turn.id, batch)
                batch, stored_at = [], time.monotonic()

    def _show(self, event: Event) -> None:
        self.turn = replace(self.turn, events=(*self.turn.events, event))
