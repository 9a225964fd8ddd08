"""Which error and which code a request means."""

import re
from typing import Any

from tools.analysis.expectations import EXPECTED_OUTPUT, states_expectation
from tools.analysis.subject import file_named_by
from tools.diagnosis.find import find_errors
from tools.diagnosis.project import line_in
from tools.diagnosis.report import Traceback
from tools.runtime.languages import SCRIPTS
from tools.runtime.request import Block, Request

TOOL = "analyze_code_error"


def read(request: Request) -> dict[str, Any]:
    focus, error = request.focus, request.error
    block = next(iter(request.blocks), None)
    if error:
        traceback = _leading(error)
        block = (traceback and file_named_by(traceback, request.blocks)) or block
        if not block and focus.block and traceback and belongs(traceback, focus.block):
            block = focus.block
    elif block:
        waiting = focus.tool == TOOL and not focus.arguments.get("code_snippet")
        traceback = _leading(focus.error) if focus.tool == TOOL else None
        if traceback and (belongs(traceback, block) or (waiting and _speaks(traceback, block))):
            error = focus.error
    elif focus.tool == TOOL and not focus.arguments.get("code_snippet"):
        error = focus.error if request.follows_up else ""
    else:
        block = focus.block

    words = request.prose
    if EXPECTED_OUTPUT.search(words) and len(request.blocks) > 1:
        words += f"\nExpected output:\n```\n{request.blocks[-1].code}\n```"
    if block and states_expectation(words, block.language):
        error = f"{words}\n\n{error}".strip()
    arguments = {
        "error_message": error or ("" if block else words),
        "code_snippet": block and block.code,
    }
    return {name: value for name, value in arguments.items() if value}


def belongs(traceback: Traceback, block: Block) -> bool:
    """The error could have come from this code."""
    if not _speaks(traceback, block):
        return False
    frames = [frame for frame in traceback.lead.frames if not frame.library]
    if quoting := [frame for frame in frames if frame.source]:
        return any(line_in(block.code, frame) for frame in quoting)
    words = set(re.findall(r"\w+", block.code))
    named = re.findall(
        r"(?:name|attribute|reading|variable|KeyError:) '(\w+)'|(\w+) is not", traceback.text
    )
    names = {"".join(pair) for pair in named}
    names |= {frame.function.rpartition(".")[2] for frame in frames[-1:]} - {""}
    if names := {name for name in names if name.isidentifier()}:
        return bool(names & words)
    return all((frame.line or 0) <= block.code.count("\n") + 1 for frame in frames[-1:])


def _speaks(traceback: Traceback, block: Block) -> bool:
    spoken = {traceback.language, block.language} - {""}
    return len(spoken) < 2 or spoken in ({*SCRIPTS}, {"c", "cpp"}, {"java", "kotlin"})


def _leading(text: str) -> Traceback | None:
    return next((finding.traceback for finding in find_errors(text)), None)
