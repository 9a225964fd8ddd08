"""The ways of putting a task to the model. Different ways fail on different tasks."""

import re
import textwrap
from collections.abc import Iterator

from tools.checking.examples import SPECIAL, named
from tools.generation.glossary import in_both, in_english
from tools.generation.task import Kind, Task
from tools.runtime.languages import label
from tools.runtime.model import ModelInfo, Prompt, Said
from tools.runtime.translations import Phrase
from tools.runtime.views import fenced

FUNCTION_TOKENS = 320
PROGRAM_TOKENS = 700
CHARACTERS_PER_TOKEN = 2.5
EXAMPLES_SHOWN = 3


def prompts_for(task: Task, info: ModelInfo) -> list[Prompt]:
    """The most promising first."""
    length = len(task.base.code) if task.base else 0
    is_function = task.signature.name[:1].islower() and not task.whole
    cap = (FUNCTION_TOKENS if is_function else PROGRAM_TOKENS) + int(length / CHARACTERS_PER_TOKEN)
    fence = f"```{task.language}\n"
    shapes = [
        Prompt([Said("user", asked)], prefill=(fence + start).rstrip("\n"), max_tokens=cap)
        for asked, start, stands_alone in _shapes(task)
        if stands_alone or info.supports_prefill
    ]
    return [shape for at, shape in enumerate(shapes) if shape not in shapes[:at]]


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
    return _docstring(task.summary), _docstring(task.summary + doctests)


def _docstring(words: str) -> str:
    words = words.replace("\\", "\\\\").replace('"""', "'''")
    return textwrap.indent(f'"""{words}\n"""', "    ")


def _shapes(task: Task) -> Iterator[tuple[str, str, bool]]:
    """What is asked, how the answer starts, and whether the question is clear without that."""
    opening, stub = _opening(task), task.signature.stub
    if task.base and (task.kind is not Kind.ANOTHER or not task.requirement):
        code = fenced(task.base.code, task.base.language)
        asked = _say(task.kind, task, code=code, words=in_both(task.instruction))
        starts_with_it = task.kind is Kind.TRANSLATION and not task.whole
        yield asked, opening if starts_with_it else "", True
        if task.kind is not Kind.CHANGE or task.whole or not task.requirement.count("\n"):
            return
    if stub:
        indent = re.search(r"\n([ \t]+).*\Z", stub)
        # A space short, because a model's tokens join that space to the next word.
        start = f"{stub}\n{(indent[1] if indent else '    ').removesuffix(' ')}"
        words = in_both(task.requirement.replace(stub, "")).replace("```python", "").strip("`\n ")
        completing = _say("complete", task, words=words)
        yield completing, start, False
        yield completing, f"{start} return", False
        # This has the model read the stub twice, so it comes last.
        yield _say("write", task, words=task.requirement), start, True
        return
    asked = _say("write", task, words=in_both(task.requirement))
    glossed = _say("write", task, words=in_english(task.requirement))
    # A cache or a type hint may need lines above the signature, or a different one.
    is_fixed = bool(opening) and not task.features
    if is_fixed and task.language == "python" and opening.endswith(":"):
        complete = _say("complete", task, words="")
        bare, tested = (f"{opening}\n{it}\n   " for it in docstrings_of(task))
        yield complete, bare, False
        yield asked, opening, True
        yield complete, tested, False
        # One expression takes few tokens, and is often right where a loop is not.
        yield complete, f"{bare} return", False
        yield glossed, opening, True
        return
    if is_fixed:
        yield asked, opening, True
    yield asked, "", True
    yield glossed, opening, True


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
