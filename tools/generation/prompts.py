"""The ways of putting a task to the model. Different ways fail on different tasks."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from tools.checking.examples import SPECIAL, named
from tools.generation.glossary import in_both, in_english
from tools.generation.task import Kind, Task
from tools.runtime.languages import label
from tools.runtime.model import ModelInfo, Prompt, Said
from tools.runtime.translations import Phrase
from tools.runtime.views import fenced

EXPRESSION_TOKENS = 72
FUNCTION_TOKENS = 320
PROGRAM_TOKENS = 700
CHARACTERS_PER_TOKEN = 2.5
EXAMPLES_SHOWN = 3


@dataclass(frozen=True)
class Wording:
    """What is asked, and how the answer starts. `needs_start` means that it is unclear without."""

    asked: str
    start: str = ""
    needs_start: bool = False


def prompts_for(task: Task, info: ModelInfo) -> list[list[Prompt]]:
    """The prompts of each wording, the most promising first."""
    length = len(task.base.code) if task.base else 0
    cap = FUNCTION_TOKENS if task.is_function else PROGRAM_TOKENS
    cap += int(length / CHARACTERS_PER_TOKEN)
    wordings = list(_wordings(task, info.supports_prefill))
    if not info.supports_prefill:
        wordings = [Wording(it.asked) for it in wordings if not it.needs_start]
    fence = f"```{task.language}\n"
    return [
        [
            Prompt([Said("user", it.asked)], prefill=(fence + start).rstrip("\n"), max_tokens=most)
            for start, most in _starts(it.start, cap, task)
        ]
        for it in dict.fromkeys(wordings)
    ]


def _starts(start: str, cap: int, task: Task) -> Iterator[tuple[str, int]]:
    """A body is also begun with `return`, where there are examples to judge what follows.

    One expression takes few tokens, is often right where a loop is not, and needs no new prompt.
    """
    yield start, cap
    if task.examples and start[-1:].isspace():
        yield start + " " * start.endswith(" ") + "return", EXPRESSION_TOKENS


def docstrings_of(task: Task) -> tuple[str, str]:
    """The request as the function's own documentation, which is how a model met most code.

    The first leaves the examples out. That is shorter, and code that meets an example which the
    model never saw is right more often. The second has them as doctests.
    """
    doctests = "".join(
        f"\n>>> {named(it, task.signature.name).call}\n{it.expected}"
        for it in task.examples[:EXAMPLES_SHOWN]
        if not it.expected.startswith(SPECIAL)
    )
    return _docstring(task, task.summary), _docstring(task, task.summary + doctests)


def _docstring(task: Task, words: str) -> str:
    words = words.replace("\\", "\\\\").replace('"""', "'''")
    return textwrap.indent(f'"""{words}\n"""', task.signature.indent)


def _wordings(task: Task, can_start: bool) -> Iterator[Wording]:
    opening, signature = _opening(task), task.signature
    if task.base and (task.kind is not Kind.ANOTHER or not task.requirement):
        code = fenced(task.base.code, task.base.language)
        asked = _say(task.kind, task, code=code, words=in_both(task.instruction))
        yield Wording(asked, opening if task.kind is Kind.TRANSLATION and not task.whole else "")
        if task.kind is not Kind.CHANGE or task.whole or not task.requirement.count("\n"):
            return
    # A space short, because a model's tokens join that space to the next word.
    body = "\n" + signature.indent.removesuffix(" ")
    complete = _say("complete", task, words="")
    bare, tested = docstrings_of(task)
    if signature.stub and can_start:
        completing = _say("complete", task, words=in_both(task.beside_stub))
        yield Wording(completing, signature.stub + body)
        yield Wording(complete, f"{signature.header}\n{bare}{body}")
        yield Wording(_say("write", task, words=in_both(task.prose)), signature.header + body)
        return
    asked = _say("write", task, words=in_both(task.requirement))
    glossed = _say("write", task, words=in_english(task.requirement))
    # A cache or a type hint may need lines above the signature, or a different one.
    is_fixed = bool(opening) and not task.features
    if is_fixed and task.language == "python" and opening.endswith(":"):
        yield Wording(complete, f"{opening}\n{bare}{body}", needs_start=True)
        yield Wording(asked, opening)
        yield Wording(complete, f"{opening}\n{tested}{body}", needs_start=True)
    elif is_fixed:
        yield from (Wording(asked, opening), Wording(asked))
    else:
        yield Wording(asked)
    yield Wording(glossed, opening)


def _opening(task: Task) -> str:
    signature = task.signature
    if not signature.name or task.whole:
        return ""
    if signature.name[0].isupper() and signature.parameters is None:
        return f"class {signature.name}"
    python = task.language == "python"
    start = f"{'def' if python else 'function'} {signature.name}("
    needs_types = task.language == "typescript" and ":" not in (signature.parameters or "")
    if signature.parameters is None or needs_types:
        return start
    return f"{start}{signature.parameters}){signature.returns}" + (":" if python else "")


def _say(key: str, task: Task, **values: str) -> str:
    # English whatever the user's language: it takes a third of the tokens and gives better code.
    phrase = Phrase(f"workflow.ask_{key}", language=label(task.language), **values)
    return phrase.render("en").strip()
