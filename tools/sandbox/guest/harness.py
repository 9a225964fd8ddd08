"""Runs Python jobs one after another. The protocol is described in ../worker.py."""

from __future__ import annotations

import atexit
import builtins
import contextlib
import importlib
import inspect
import io
import itertools
import linecache
import os
import shutil
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from json import dumps, loads
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from . import crashes
from .obstacles import Limit, NoInput, audit, obstacle, refusals

MAX_VALUE = 20_000
MAX_YIELDS = 20


class Capture(io.StringIO):
    def __init__(self, room: int) -> None:
        super().__init__()
        self.room = room

    def write(self, text: str) -> int:
        if self.tell() + len(text) > self.room:
            raise Limit("output")
        return super().write(text)


class Job:
    def __init__(self, order: dict[str, Any], alarm: Callable[[float], object]) -> None:
        self.order = order
        self.alarm = alarm
        self.main = ModuleType("__main__")
        self.main.__file__ = order["main"]
        self.report: dict[str, Any] = {"probed": []}
        self.lines: set[int] = set()

    def run(self) -> dict[str, Any]:
        refusals.clear()
        with workspace(self.order, self.main) as stderr:
            try:
                self.alarm(max(self.order["seconds"], 0.001))
                try:
                    self.execute()
                    for expression in self.order["probes"]:
                        self.report["probed"].append(self.probe(expression))
                except BaseException as error:
                    sys.settrace(None)
                    stderr.write(self.fail(error))
                finally:
                    sys.settrace(None)
                    self.alarm(0)
            except Limit as limit:
                self.note_obstacle(limit)
        if refusals:
            self.report["obstacle"] = refusals[0]
        return {**self.report, "lines_run": sorted(self.lines)}

    def execute(self) -> None:
        name = self.order["main"]
        code = compile(self.order["files"][name], name, "exec", dont_inherit=True)
        if self.order["trace"]:
            sys.settrace(self.trace)
        try:
            exec(code, vars(self.main))
        except SystemExit as request:
            if request.code not in (0, None):
                raise
        for thread in threading.enumerate():
            # Idle pools wait for the interpreter's exit, and would be waited for in vain.
            idle = thread.daemon or thread.name.startswith("ThreadPoolExecutor")
            if not idle and thread is not threading.current_thread():
                thread.join()
        atexit._run_exitfuncs()

    def trace(self, frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_code.co_filename != self.order["main"]:
            return None
        if event == "line":
            self.lines.add(frame.f_lineno)
        return self.trace

    def probe(self, expression: str) -> dict[str, Any]:
        probed: dict[str, Any] = {"expression": expression}
        with contextlib.redirect_stdout(Capture(self.order["output_limit"])) as output:
            try:
                code = compile(expression.strip(), "<probe>", "eval", dont_inherit=True)
                probed["value"] = written(eval(code, vars(self.main)))
            except Limit:
                raise
            except BaseException as error:
                self.note_obstacle(error)
                probed["crash"] = crashes.describe(error, self.order["files"])
        return {**probed, "stdout": output.getvalue()}

    def fail(self, error: BaseException) -> str:
        """Record the error, and return what Python would print for it."""
        self.note_obstacle(error)
        if isinstance(error, Limit):
            return ""
        self.report.update(exit_code=1, crash=crashes.describe(error, self.order["files"]))
        if not isinstance(error, SystemExit):
            return crashes.printed(error)
        if not isinstance(error.code, int):
            return f"{error.code}\n"
        self.report["exit_code"] = int(error.code) % 256 or 1
        return ""

    def note_obstacle(self, error: BaseException) -> None:
        kind, subject = obstacle(error)
        if kind:
            self.report.update(obstacle=kind, subject=subject)


def written(value: object) -> str:
    """Calling a coroutine or generator function runs none of it, so these are driven here."""
    if inspect.iscoroutine(value):
        value = importlib.import_module("asyncio").run(value)
    if inspect.isgenerator(value):
        items = [repr(item) for item in itertools.islice(value, MAX_YIELDS + 1)]
        text = f"<generator: {', '.join(items[:MAX_YIELDS] + ['...'] * (len(items) > MAX_YIELDS))}>"
    else:
        text = repr(value)
    return text if len(text) <= MAX_VALUE else f"{text[:MAX_VALUE]}..."


def writer(descriptor: int) -> io.TextIOWrapper:
    raw = io.BufferedWriter(io.FileIO(descriptor, "w", closefd=False))
    return io.TextIOWrapper(raw, "utf-8", "backslashreplace", line_buffering=True)


@contextlib.contextmanager
def workspace(order: dict[str, Any], main: ModuleType) -> Iterator[io.TextIOWrapper]:
    """Lay out the job's files and streams, then undo what programs commonly change."""
    folder = Path(crashes.FOLDER)
    os.chdir(folder)
    for name, text in order["files"].items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode(errors="replace"))
    own = {"__main__", *(Path(name).parts[0].partition(".")[0] for name in order["files"])}
    shadowed = {name: sys.modules.pop(name) for name in own if name in sys.modules}
    path, names, depth = sys.path[:], dict(vars(builtins)), sys.getrecursionlimit()
    sys.path[:0] = [str((folder / order["main"]).parent), str(folder)]
    sys.modules["__main__"], sys.argv = main, [order["main"]]
    given = io.BytesIO(order["stdin"].encode()) if order["stdin"] else io.BufferedReader(NoInput())
    sys.stdin = io.TextIOWrapper(given, "utf-8")
    sys.stdout, sys.stderr, _ = streams = writer(1), writer(2), writer(2)
    try:
        yield streams[2]
    finally:
        vars(builtins).update(names)
        sys.setrecursionlimit(depth)
        for stream in (sys.stdout, *streams):
            with contextlib.suppress(Exception):
                stream.flush()
        sys.path[:] = path
        packages = tuple(f"{name}." for name in own)
        for name in [*own, *(name for name in list(sys.modules) if name.startswith(packages))]:
            sys.modules.pop(name, None)
        sys.modules.update(shadowed)
        for cached in [key for key in sys.path_importer_cache if key.startswith(str(folder))]:
            del sys.path_importer_cache[cached]
        linecache.clearcache()
        for entry in folder.iterdir():
            shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()


def serve(alarm_signal: int, alarm: Callable[[float], object]) -> None:
    """`alarm(seconds)` sends `alarm_signal` once after that time; zero calls it off."""

    def expire(number: int, frame: object) -> None:
        # Noted first, since a bare `except` in the program would swallow the exception.
        job.report.update(obstacle="timeout")
        raise Limit("timeout")

    orders, stdout, stderr = (
        os.fdopen(os.dup(n), mode) for n, mode in enumerate(["rb", "wb", "wb"])
    )
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.dont_write_bytecode = True
    sys.addaudithook(audit)
    token = orders.readline().strip()
    report: dict[str, Any] = {}
    while True:
        for pipe, line in ((stderr, ""), (stdout, dumps(report, ensure_ascii=False))):
            pipe.write(token + line.encode(errors="replace") + b"\n")
            pipe.flush()
        if not (order := orders.readline()):
            return
        signal.signal(alarm_signal, expire)
        job = Job(loads(order), alarm)
        report = job.run()
