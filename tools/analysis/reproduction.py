"""Running the user's code to see the error happen."""

import re
import time
from dataclasses import replace

from tools.analysis.expectations import WORDS, documented_examples, expected_output, testing
from tools.analysis.subject import Subject
from tools.checking.examples import find_examples
from tools.checking.syntax import syntax_error
from tools.diagnosis.report import Frame, Traceback
from tools.repair import can_repair
from tools.repair.bench import SYNTAX_ERRORS, Attempt, Bench
from tools.repair.source import with_line_feeds
from tools.runtime import languages
from tools.runtime.context import Context
from tools.runtime.execution import Crash, Runner
from tools.runtime.languages import RUNNABLE

# Before Python 3.14 a name in an annotation had to exist, so the sandbox is made to look at them.
READ_ANNOTATIONS = """
for _it in [it for it in globals().values() if getattr(it, "__module__", "") == "__main__"]:
    [getattr(it, "__annotations__", 0) for it in (_it, *getattr(_it, "__dict__", {}).values())]
"""


def first_run(
    context: Context,
    runner: Runner | None,
    subject: Subject,
    reported: Traceback | None,
    words: str,
) -> tuple[Bench, Attempt]:
    """The bench that holds the code to what the user expects of it, and how the code fares."""
    code, language = with_line_feeds(subject.code), subject.language
    users_code = context.depth <= 1
    examples = context.focus.examples
    if users_code:
        stated = find_examples(words[:WORDS], language) if language in RUNNABLE else []
        examples = testing(stated, code, language) or testing(examples, code, language)
    blames_syntax = reported is not None and reported.error_type in SYNTAX_ERRORS
    bench = Bench(
        language,
        runner,
        examples,
        expected_output(words),
        users_code,
        subject.path,
        subject.files,
        subject.entry,
        newer_syntax=not blames_syntax and bool(syntax_error(code, language)),
        deadline=time.monotonic() + context.services.budget,
    )
    # Only a fresh run reports JavaScript's variables.
    fresh = runner and language != "python" and users_code
    attempt = (replace(bench, runner=context.run) if fresh else bench).attempt(code)
    if attempt.crash.error_type in SYNTAX_ERRORS:
        bench = replace(bench, newer_syntax=False)
    if attempt.works and reported and reported.error_type == "NameError" and language == "python":
        bench = replace(bench, epilogue=READ_ANNOTATIONS)
        attempt = bench.attempt(code)
    unjudged = attempt.works and users_code and not (examples or reported)
    if unjudged and can_repair(code, language) and (stated := documented_examples(code, language)):
        bench = replace(bench, examples=stated)
        attempt = bench.attempt(code)
    return bench, attempt


def reproduces(attempt: Attempt, reported: Traceback, line: int | None) -> bool:
    """Wording differs between versions, so the type or the line counts, and any missing name."""
    if attempt.works:
        return False
    crash = attempt.crash
    kinds = {_kind(it.error_type) for it in (reported, *reported.causes)}
    if crash.error_type == "Timeout":
        return bool(kinds & {"KeyboardInterrupt", "MemoryError"})
    if missing := re.search(r"([\w$]+)'? is not defined", crash.message):
        return missing[1] in reported.text and bool(kinds & {crash.error_type, ""})
    same_line = line and line == crash.line and crash.error_type not in SYNTAX_ERRORS
    return _kind(crash.error_type) in kinds or not reported.error_type or bool(same_line)


def as_traceback(crash: Crash, subject: Subject) -> Traceback:
    own = subject.path or f"main.{languages.extension(subject.language)}"
    file = crash.file if crash.file in subject.files else own
    lines = subject.files.get(file, subject.code).split("\n")
    source = "".join(lines[crash.line - 1 : crash.line]).strip() if crash.line else ""
    frames = (Frame(file, crash.line, source=source),) if crash.line else ()
    text = f"{crash.error_type}: {crash.message}"
    return Traceback(subject.language, crash.error_type, crash.message, frames, text=text)


def _kind(error_type: str) -> str:
    name = re.split(r"[ \[]", error_type)[0].rpartition(".")[2]
    return "SyntaxError" if name in SYNTAX_ERRORS else name
