"""The interactive `granule chat`."""

import sys
from collections.abc import Callable

from assistant.conversation import Conversation
from assistant.terminal.printer import Printer, system_locale
from assistant.turn import Assistant
from tools.runtime.translations import Phrase


def chat(assistant: Assistant) -> int:
    assistant.start()
    conversation, printer, locale = Conversation(), Printer(sys.stdout), system_locale()
    read: Callable[[], str] = input
    if sys.stdin.isatty():
        print(Phrase("cli.welcome").render(locale))
        read = _line_editor()
    while True:
        try:
            text = read()
            numbered = {str(n): choice.label for n, choice in enumerate(conversation.choices, 1)}
            if text.strip():
                text = numbered.get(text.strip(), text)
                printer.draw(assistant.answer(conversation, text, locale=locale))
        except EOFError:
            return 0
        except KeyboardInterrupt:
            if not sys.stdin.isatty():
                raise
            print(Phrase("runtime.stopped").render(locale))


def _line_editor() -> Callable[[], str]:
    """Keeps a pasted block as one message, where `input` would send it line by line."""
    from prompt_toolkit import PromptSession

    session: PromptSession[str] = PromptSession("\n> ")
    return session.prompt
