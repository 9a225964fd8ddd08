"""Describes an uncaught error as `python main.py` would, with no trace of the harness."""

from __future__ import annotations

import inspect
import linecache
import re
import reprlib
import traceback
from collections.abc import Container
from pathlib import Path
from types import FrameType
from typing import Any

FOLDER = "/job/"
HARNESS = str(Path(__file__).parent)
MAX_VARIABLES = 12
MAX_MESSAGE = 2000

brief = reprlib.Repr()
brief.maxstring = brief.maxother = 80
brief.maxlevel = 3
brief.maxlist = brief.maxtuple = brief.maxset = brief.maxdict = 8


def relative(path: str) -> str:
    return path[len(FOLDER) :] if path.startswith(FOLDER) else path


def printed(error: BaseException) -> str:
    report = traceback.TracebackException.from_exception(error)
    pending = [report]
    while pending:
        link = pending.pop()
        link.stack[:] = [frame for frame in link.stack if not frame.filename.startswith(HARNESS)]
        if hasattr(link.stack, "format_frame_summary"):
            draw_each_place_once(link.stack)
        linked = [link.__cause__, link.__context__, *(getattr(link, "exceptions", None) or ())]
        pending += filter(None, linked)
    return "".join(report.format()).replace(f'File "{FOLDER}', 'File "')


def draw_each_place_once(stack: Any) -> None:
    """Python parses the source of each of a runaway recursion's frames, only to fold them away."""
    draw = stack.format_frame_summary
    drawn: dict[object, str] = {}

    def remembered(frame: Any, **options: object) -> str:
        place = frame.filename, frame.name, frame.lineno, frame.colno, frame.end_colno
        if place not in drawn:
            drawn[place] = draw(frame, **options)
        return drawn[place]

    stack.format_frame_summary = remembered


def describe(error: BaseException, own_files: Container[str]) -> dict[str, Any]:
    kind = type(error)
    module = "" if kind.__module__ in ("builtins", "__main__") else f"{kind.__module__}."
    crash: dict[str, Any] = {"error_type": module + kind.__qualname__, "message": message(error)}
    if isinstance(error, SyntaxError) and relative(error.filename or "") in own_files:
        return {**crash, "line": error.lineno, "file": relative(error.filename or "")}
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        file = relative(frame.f_code.co_filename)
        if file in own_files:
            return {**crash, "line": line, "file": file, "variables": variables(frame, line)}
    return crash


def message(error: BaseException) -> str:
    try:
        return str(error.msg if isinstance(error, SyntaxError) else error)[:MAX_MESSAGE]
    except Exception:
        return "<exception str() failed>"


def variables(frame: FrameType, line: int) -> list[dict[str, str]]:
    """Those named on the failing line, then the frame's other locals."""
    visible = {**frame.f_globals, **frame.f_locals}
    named = re.findall(r"\w+", linecache.getline(frame.f_code.co_filename, line or 0))
    names = [
        name
        for name in dict.fromkeys([*named, *frame.f_locals])
        if name in visible and name.isidentifier() and not name.startswith("__")
        if not any(
            test(visible[name]) for test in (inspect.ismodule, inspect.isclass, inspect.isfunction)
        )
    ]
    return [
        {"name": name, "type": type(visible[name]).__name__, "value": short(visible[name])}
        for name in names[:MAX_VARIABLES]
    ]


def short(value: object) -> str:
    try:
        return brief.repr(value)[:200]
    except Exception:
        return f"<{type(value).__name__}>"
