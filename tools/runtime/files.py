"""The one place where a user's file or piped input becomes text."""

from pathlib import Path

from tools.runtime.notebook import Notebook, is_notebook
from tools.runtime.translations import Problem

MAX_BYTES = 10_000_000
SINGLE_BYTE = ("cp1251", "cp1252", "iso8859-1")
# Among many more, a short text would often be taken for a rare one.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs"),
    *("cp932", "cp949", *SINGLE_BYTE),
)
NO_LIKENESS = 0.015


def check_size(size: int, name: str, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise Problem("storage.too_large", name=name, limit=limit // 10**6)


def encoding_of(raw: bytes, name: str) -> str:
    import chardet  # Late, so that commands which read no file start quickly.

    found = chardet.detect(
        raw, max_bytes=len(raw) + 1, include_encodings=ENCODINGS, compat_names=False
    )
    if not found["encoding"]:
        raise Problem("storage.binary", name=name)
    # One stray byte rules UTF-8 out for chardet, and what is left then suits no language at all.
    is_guess = found["confidence"] < NO_LIKENESS and found["encoding"] in SINGLE_BYTE
    return "utf-8" if is_guess else found["encoding"]


def decode(raw: bytes, name: str, limit: int = MAX_BYTES) -> str:
    """The text, less any byte-order mark, or a notebook's code. Line ends stay as they are."""
    check_size(len(raw), name, limit)
    text = raw.decode(encoding_of(raw, name), "replace")
    return Notebook(text, name).code if is_notebook(name) else text


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        check_size(path.stat().st_size, path.name, limit)
        with path.open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise Problem("storage.unreadable", name=path.name, error=error.strerror) from error


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    return decode(read_bytes(path, limit), path.name, limit)


def rewritten(raw: bytes, name: str, code: str) -> bytes:
    """The bytes of a file that `decode` reads as `code`, and that is otherwise as it was."""
    encoding = encoding_of(raw, name)
    text = raw.decode(encoding, "replace")
    changed = Notebook(text, name).with_code(code) if is_notebook(name) else code
    written = changed.encode(encoding, "replace")
    if text.encode(encoding, "replace") != raw or written.decode(encoding) != changed:
        raise Problem("storage.not_rewritable", name=name, encoding=encoding)
    return written
