"""Files from the Hugging Face hub, downloaded once.

`huggingface_hub` starts an interrupted download afresh, so it is not used; its cache is read.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from assistant.models.download import connection, digest, download, retried
from tools.runtime.loading import Report, Status
from tools.runtime.translations import Problem

T = TypeVar("T")
Fetch = Callable[[str], Path]
# What parsers raise for a file that was cut short or overwritten.
UNREADABLE = (ValueError, LookupError, RuntimeError)


def fetch(repo: str, filename: str, cache_dir: Path, report: Report) -> Path:
    """The file's local path. The network is touched only if it is not here yet."""
    return cached(repo, filename, cache_dir) or _own_copy(repo, filename, cache_dir, report)


def read(repo: str, cache_dir: Path, report: Report, reader: Callable[[Fetch], T]) -> T:
    """What `reader` makes of the repository's files, which are fetched again if it cannot."""

    def afresh(filename: str) -> Path:
        discard(folder(repo, cache_dir) / filename, cache_dir)
        return _own_copy(repo, filename, cache_dir, report)

    with suppress(*UNREADABLE):
        return reader(lambda filename: fetch(repo, filename, cache_dir, report))
    try:
        return reader(afresh)
    except UNREADABLE as error:
        where = folder(repo, cache_dir)
        raise Problem("models.unusable", repo=repo, folder=where, error=error) from error


def vouch(path: Path, sha256: str) -> None:
    """Record what a good copy of the file is, so that it is never fetched again in vain."""
    _record_of(path).write_text(sha256, "ascii")


def discard(path: Path, cache_dir: Path) -> bool:
    """Delete a file that failed to load, unless it is another program's or known to be whole."""
    if not (path.is_relative_to(cache_dir / "models") and path.is_file()):
        return False
    with writing(path):
        with suppress(FileNotFoundError):
            if _record_of(path).read_bytes() == digest(path).encode():
                return False
        path.unlink(missing_ok=True)
    return True


def folder(repo: str, cache_dir: Path) -> Path:
    return cache_dir / "models" / repo.replace("/", "--")


def cached(repo: str, filename: str, cache_dir: Path) -> Path | None:
    """The file, if Granule or another Hugging Face client has downloaded it."""
    if (path := folder(repo, cache_dir) / filename).is_file():
        return path
    home = os.getenv("HF_HOME") or Path(os.getenv("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    shared = Path(os.getenv("HF_HUB_CACHE") or Path(home, "hub")).expanduser()
    copies = shared.glob(f"models--{repo.replace('/', '--')}/snapshots/*/{filename}")
    return max(filter(Path.is_file, copies), key=os.path.getmtime, default=None)


def files_of(repo: str) -> list[str]:
    with connection(repo) as client:
        listing = retried(lambda: client.get(f"/api/models/{repo}").raise_for_status()).json()
    return [file["rfilename"] for file in listing.get("siblings", [])]


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Keep other processes from making the same file, and explain a full or read-only disk."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{path}.lock"):
            yield
    except OSError as error:
        raise Problem("models.cache_unwritable", path=path.parent, error=error.strerror) from error


def _own_copy(repo: str, filename: str, cache_dir: Path, report: Report) -> Path:
    path = folder(repo, cache_dir) / filename
    with writing(path):
        if not path.exists():
            with connection(repo) as client:
                if sha256 := download(client, repo, path, report):
                    vouch(path, sha256)
    report(Status("starting", repo))
    return path


def _record_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.sha256")
