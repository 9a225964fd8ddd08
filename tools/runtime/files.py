"""The one place where a user's file or piped input becomes text."""

from pathlib import Path

from tools.runtime.translations import Problem

MAX_BYTES = 10_000_000


def check_size(size: int, name: str, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise Problem("storage.too_large", name=name, limit=limit // 10**6)


def decode(raw: bytes, name: str, limit: int = MAX_BYTES) -> str:
    """UTF-8, less any byte-order mark. Line ends stay as they are."""
    check_size(len(raw), name, limit)
    try:
        text = raw.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise Problem("storage.not_utf8", name=name, line=line) from error
    if "\0" in text:
        raise Problem("storage.binary", name=name)
    return text


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    try:
        check_size(path.stat().st_size, path.name, limit)
        with path.open("rb") as file:
            return decode(file.read(limit + 1), path.name, limit)
    except OSError as error:
        raise Problem("storage.unreadable", name=path.name, error=error.strerror) from error
