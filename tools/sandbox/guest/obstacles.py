"""Recognises the errors that come from the sandbox and not from a fault in the program."""

from __future__ import annotations

import errno
import io
import re
import sys
from traceback import walk_tb
from typing import Any, NoReturn

WEBASSEMBLY = sys.platform == "emscripten"
NETWORK = (
    "socket.connect",
    "socket.sendto",
    "socket.getaddrinfo",
    "socket.gethostby",
)
PROCESSES = ("subprocess.Popen", "os.system", "os.fork", "os.exec", "os.posix_spawn", "os.spawn")
POOLS = ("multiprocessing", "concurrent.futures.process")
FILE_ERRORS = (errno.ENOENT, errno.EACCES, errno.EROFS, errno.EPERM, errno.ENOSPC)
# In 32 bits, a size of some gigabytes overflows before anything is allocated.
TOO_BIG = re.compile("index-sized integer|C ssize_t|repeated .* too long")
# Standard modules that only a real operating system has, by what they are for.
STANDS_FOR = {
    "_multiprocessing": "subprocess",
    "_posixsubprocess": "subprocess",
    "_tkinter": "display",
    "tkinter": "display",
    "turtle": "display",
    "curses": "display",
}

# A program that caught one of these has still not done what it was written to do.
refusals: list[str] = []


class Limit(BaseException):
    """Ends a program at a limit, past its `except Exception`."""


def refuse(kind: str, error: Exception) -> NoReturn:
    refusals.append(kind)
    raise error


def audit(event: str, arguments: object) -> None:
    """Only makes refusals clear and prompt: the boundary itself lies outside this interpreter."""
    if event.startswith(NETWORK):
        refuse("network", OSError(errno.ENETUNREACH, "Network is unreachable"))
    if event == "socket.bind":
        # Not noted, since libraries bind a socket on import just to see whether they can.
        raise OSError(errno.EADDRNOTAVAIL, "Cannot assign requested address")
    if WEBASSEMBLY and event.startswith(PROCESSES):
        refuse("subprocess", OSError(errno.ENOTSUP, "Processes are not supported"))


class NoInput(io.RawIOBase):
    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> NoReturn:
        refuse("input", EOFError("EOF when reading a line"))


def obstacle(error: BaseException) -> tuple[str, str]:
    """The kind of obstacle behind an error and the name of what was wanted; empty for a bug."""
    text = str(error.args[0]) if error.args and isinstance(error.args[0], str) else ""
    if isinstance(error, Limit):
        return text, ""
    if isinstance(error, MemoryError):
        return "memory", ""
    if WEBASSEMBLY and isinstance(error, OverflowError) and TOO_BIG.search(text):
        return "memory", ""
    if isinstance(error, ModuleNotFoundError) and error.name:
        return missing_module(error.name)
    if isinstance(error, OSError) and error.errno in FILE_ERRORS and error.filename:
        return "file", str(error.filename)
    if isinstance(error, OSError) and "does not support processes" in str(error):
        return "subprocess", ""
    modules = (frame.f_globals.get("__name__") for frame, _ in walk_tb(error.__traceback__))
    if WEBASSEMBLY and any(str(name).startswith(POOLS) for name in modules):
        return "subprocess", ""
    if isinstance(error, RuntimeError) and "start new thread" in text:
        return "thread", ""
    if isinstance(error, EOFError) and text == "EOF when reading a line":
        return "input", ""
    if type(error).__name__ == "ZoneInfoNotFoundError" and WEBASSEMBLY:
        return "package", "tzdata"
    if type(error).__name__ == "TclError" and "display" in text:
        return "display", ""
    if isinstance(error, OSError) and error.errno == errno.EADDRNOTAVAIL:
        return "network", ""
    return "", ""


def missing_module(name: str) -> tuple[str, str]:
    top, dot, _ = name.partition(".")
    if dot and top in sys.modules:
        return "", ""
    return STANDS_FOR.get(top, "package") if WEBASSEMBLY else "package", top
