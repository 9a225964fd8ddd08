"""The one place where a user's file or piped input becomes text."""

from pathlib import Path

from tools.runtime.translations import Problem

MAX_BYTES = 10_000_000


def check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise Problem("storage.too_large", name=name, limit=MAX_BYTES // 10**6)


def decode(raw: bytes, name: str) -> str:
    """UTF-8, less any byte-order mark. Line ends stay as they are."""
    check_size(len(raw), name)
    try:
        text = raw.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise Problem("storage.not_utf8", name=name, line=line) from error
    if "\0" in text:
        raise Problem("storage.binary", name=name)
    return text


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return decode(file.read(MAX_BYTES + 1), path.name)
    except OSError as error:
        raise Problem("storage.unreadable", name=path.name, error=error.strerror) from error
